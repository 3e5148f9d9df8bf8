#include "interp/base/operators.h"

#define X(name, symbol, stem) symbol,
const char *const binary_symbols[] = {BINARY_OPS(X) "min", "max"};
const char *const unary_symbols[] = {UNARY_OPS(X)};
const char *const compare_symbols[] = {COMPARE_OPS(X)};
#undef X
