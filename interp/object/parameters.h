// Matching arguments to parameters, for Python and native functions alike.
#pragma once

#include "interp/object/tuple.h"

enum { NO_PARAMETER = -1 };

// Parameters are numbered by the slots that they fill. The positional ones come first.
typedef struct {
    const char *function; // for messages
    uint32_t hidden;      // leading parameters that messages do not count
    uint32_t defaulted;   // positional parameters that messages call optional
    const Value *names;
    uint32_t positional_only, positional; // the second count includes the first
    uint32_t keyword_only_from, keyword_only;
    int varargs, varkeywords;
} Parameters;

// Fills `slots`, which start null, with values that the caller owns even on failure. Parameters
// that got no argument stay null.
bool bind_arguments(const Parameters *parameters, Args args, Value *slots);

// Raises TypeError naming the parameters that are still null, if any are. Bit i of `optional`
// excuses parameter i.
bool check_none_missing(const Parameters *parameters, const Value *slots, uint64_t optional);

// How many values `args` holds, keywords included.
static inline size_t args_total(Args args) {
    return args.count + (is_null(args.names) ? 0 : as_tuple(args.names)->length);
}
