// The views of a dict, and their iterators.
#pragma once

#include "interp/object/dict.h"

typedef enum { DICT_KEYS, DICT_VALUES, DICT_ITEMS } DictPart;

Value dict_view_new(Value dict, DictPart part);
Value dict_iterator_new(Value dict, DictPart part, bool backwards);
