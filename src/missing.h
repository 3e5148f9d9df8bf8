// Everything of Paddle and NumPy that the program's files name and Sotto lacks, all at once.
#pragma once

#include "interp/object/value.h"

// Prints the list to stderr and adds it to the report, marking what raised this exception.
void list_missing_names(Value exception);
