// What programs call the library's types and functions, whichever of Sotto's files defines them.
//
// All of this runs while the trace is paused, and every text is interned.
#pragma once

#include "interp/object/function.h"

const char *phrase(const char *format, ...) PRINTF_LIKE(1, 2);

// `names` has a space on either side of each.
bool is_among(const char *name, const char *names);

static inline bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

// Lends the text of a string that may have a ref.
const char *peek_text(Value string);

// Call this first, and outside any trace.
void names_start(void);

// Such as "paddle.nn.Linear" or "len". One that no module publishes is named after its definition.
const char *public_name(Value v);
bool is_published(Value v);

// Such as "Tensor.sum", after the most basic public class through which `type` has the function.
// NULL if there is none.
const char *method_name(Type *type, Value function);

// Such as "@paddle.no_grad", if it is what a decorator made of the user's function. Otherwise NULL.
const char *wrapper_name(Value function);

// The first of the type's ancestors that is Sotto's own. It may be the type itself.
Type *library_ancestor(Type *type);

// Whether the type derives from the library's class with this public name.
bool derives_from(Type *type, const char *name);

bool is_user_function(Value v);

static inline const Code *code_of_function(Value function) {
    return as_object(((const Function *)as_object(function))->code);
}
