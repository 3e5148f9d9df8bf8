// The Python face of a tensor. Its type is defined with the bindings, in modules/tensor.
//
// The type's policy is GUARD_TYPE, and a clone shares the tensor. A cache hit clones the object
// with `private_tensor` NULL, and then stores one of the program's results there.
#pragma once

#include "interp/object/barrier.h"

typedef struct {
    Object head;
    Tensor *private_tensor; // owned
    unsigned marked_axes;   // as bits: those whose sizes the program says will vary
    Value shown_grad;       // the object that last stood for its gradient, or null
} TensorObject;

extern Type tensor_type;

static inline bool is_tensor(Value v) {
    return is_a(v, &tensor_type);
}

// Lends the tensor. One from outside a trace becomes an input of the graph, and this is its
// stand-in.
static inline Tensor *as_tensor(Value v) {
    TensorObject *object = as_object(v);
    return is_outside(object) ? barriers->open_tensor(&object->head) : object->private_tensor;
}

// Consumes `tensor`.
Value tensor_object_new(Tensor *tensor);

// Lends the object that stands for the gradient of `owner`, which is made at need, or returns null
// if there is no gradient. It passes no barrier.
Value tensor_shown_grad(TensorObject *owner);
