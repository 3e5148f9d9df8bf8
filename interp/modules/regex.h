// The module `_re`: patterns and matches, on PCRE2. stdlib/re/_translate.py writes what it
// compiles.
//
// Neither object changes once it is made, and a search depends only on its arguments, so a trace
// simply runs it. PCRE2 reads a str's own UTF-8 unchecked, which lets surrogates through. Its JIT
// is not used, since that of 10.42 misses matches, as of `(a|)\n*a|` in "baba".
#pragma once

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "interp/object/text/text.h"
#include "interp/object/tuple.h"

typedef struct {
    Object head;
    Value source, flags;
    Value names; // a tuple with the name of each group or None, from group 0
    bool
        folds_references; // a back reference ignores case, which PCRE2 does as Python only in ASCII
    pcre2_code *code;
} Pattern;

// A place in a text. The index is -1 for a group that took no part in a match.
typedef struct {
    size_t offset;
    int64_t index;
} Place;

typedef struct {
    Object head;
    Value pattern, string;
    int64_t pos, endpos;
    size_t last_group; // 0 for none
    Place spans[][2];
} Match;

extern Type pattern_type, match_type;

// Group 0 included.
static inline size_t group_count(const Pattern *pattern) {
    return as_tuple(pattern->names)->length;
}

// A part of the text as a str or a bytes. A bytearray may have shrunk, so the offsets are clipped.
Text part_of(Value string, size_t start, size_t end);

// The parts of a replacement: a tuple of texts and group numbers.
Value read_template(Value pattern, Value template);

// Adds a text, which must be of the same kind as `string`.
bool add_replacement(Buffer *out, Value string, Value text);

// Adds what the parts of a template come to for a match.
bool add_expansion(Buffer *out, Value parts, Value match);

// The texts of the groups from 1 on, as a tuple. `absent` is for those that took no part.
Value match_groups(Value match, Value absent);
