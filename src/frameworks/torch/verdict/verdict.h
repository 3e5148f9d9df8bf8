// What the rest of PyTorch's folder needs of Dynamo's verdict.
#pragma once

#include "interp/object/value.h"

// Of `_dynamo`, through which the rules and `torch.compile` reach the judge.
void dynamo_module_init(Value module);
