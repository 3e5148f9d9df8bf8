// Floats. They are unboxed, unless their type is a subclass.
#pragma once

#include "interp/base/buffer.h"
#include "interp/object/barrier.h"

static inline bool is_float(Value v) {
    return v.tag == TAG_FLOAT || (is_object(v) && is_a(v, &float_type));
}

// The guarded value of any float.
double float_value(Value v);

// Appends the shortest text that reads back as `f`, as `repr` does.
void buffer_add_float(Buffer *buffer, double f);

// An unboxed number as a float, symbolic if it was.
Value float_from_number(Value v);
