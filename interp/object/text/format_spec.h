// The format-spec mini-language, and the layout that it asks for:
//
//     [[fill]align][sign][z][#][0][width][grouping][.precision][type]
//
// A type's `__format__` parses the spec, rejects the options that mean nothing to it, makes the
// bare text, and leaves signs, grouping and padding to this module.
#pragma once

#include "interp/object/str.h"

// An option that was left out is 0, except where noted.
typedef struct {
    int32_t fill;          // a space by default, or '0' after the `0` option
    char align;            // one of "<>^="
    char sign;             // one of "+- "
    bool no_negative_zero; // `z`
    bool alternate;        // `#`
    bool zero_pad;         // `0`
    size_t width;          // within LIMIT_SEQUENCE_ITEMS
    char grouping;         // ',' or '_'; the parser has checked that `type` allows it
    int precision;         // -1 if it was left out
    int32_t type;
} FormatSpec;

// `text` is the argument of `__format__`, and is checked to be a string. `subject` is the value
// being formatted, for messages.
bool format_spec_parse(Value text, Value subject, FormatSpec *spec);

// Raises ValueError: `subject` has no such presentation type.
Value raise_unknown_format(const FormatSpec *spec, Value subject);

// Pads `text` to the width. `default_align` applies if the spec has none.
Value format_padded(const FormatSpec *spec, char default_align, const char *text, size_t size);

// Lays out a number: sign, `prefix` (such as "0x", or ""), then `magnitude`, which is ASCII with no
// sign: "1234", "ff", "1.5e+10", "50.0%" or "inf". Its leading digits are grouped.
Value format_number(const FormatSpec *spec, bool negative, const char *prefix,
                    const char *magnitude);

// Moves past a width, a precision or an index in decimal. With no digits, leaves `*count` as it is.
bool read_count(const char **cursor, int *count);
