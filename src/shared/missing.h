// Everything of Paddle and NumPy that the program's files name and Sotto lacks, all at once.
#pragma once

#include "interp/object/value.h"

// If a gap is what led to this exception, prints the list to stderr and adds it to the report.
void list_missing_names(Value exception);
