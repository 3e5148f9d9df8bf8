// Complex numbers. They are always objects, and a trace guards one from outside by its value.
#pragma once

#include "interp/object/barrier.h"

typedef struct {
    double real, imag;
} Complex;

extern Type complex_type;

static inline bool is_complex(Value v) {
    return is_object(v) && is_a(v, &complex_type);
}

Value complex_new(Complex z);

// The value of any complex.
Complex complex_value(Value v);
