// The kinds of value that Paddle's translator tells apart, in the words that the rules use.
//
// Everything here runs between `trace_pause` and `trace_continue`, and takes values that may still
// have refs. Every text that it returns is interned, and so lives as long as the process.
#pragma once

#include "interp/object/list.h"
#include "src/frameworks/common/judging/names.h"
#include "src/frameworks/common/judging/peek.h"

// Such as "number", "Tensor", "dataclass" or "collections.deque".
const char *kind_of(Value v);

// The same, but "list of Tensor" and the like for a container of anything but constants.
const char *full_kind_of(Value v);

// The same, but "object with __add__" if the user's code defines that method. Otherwise NULL.
const char *kind_with_method(Value v, Value method_name);

const char *kind_for_iteration(Value v);

// What instances of the type are called.
const char *kind_of_instances(Type *type);

// Whether Paddle has a symbol for this number (sizes.h).
bool is_symbolic(Value v);

// Lends the value if it is symbolic, or else such a member of it, or null.
Value symbol_in(Value v);

// Whether it is a tensor, or a constant of the sort that ops take.
bool is_plain(Value v);

// Paddle asks each value that it meets for attributes of its own, and expects an AttributeError.
// This is whether `__getattr__` would only look the name up as a key.
bool raises_key_error(Value v);

#define RAISES_KEY_ERROR "an object whose __getattr__ raises KeyError"

// Whether `add_members` looks into it.
bool is_container(Value v);

// Adds the first few of the items of a list or tuple, the values of a dict or the bounds of a
// slice. They are lent.
void add_members(Value container, Values *members);
