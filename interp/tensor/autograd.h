// Reverse-mode differentiation over the histories that ops leave.
//
// Gradients are summed in an order that depends only on how the histories are linked, so a history
// rebuilt by a captured program gives the same bits. Under a trace, reaching the history of a
// tensor from outside is a break.
#pragma once

#include "interp/tensor/tensor.h"

// A tensor that has no history becomes a leaf. One that has keeps it, out of use, while
// `needs_gradient` is false.
void tensor_set_needs_gradient(Tensor *tensor, bool needs_gradient);
bool tensor_is_leaf(const Tensor *tensor);

// `*grad` is a new reference to the accumulated gradient, or NULL if there is none.
bool tensor_get_grad(const Tensor *tensor, Tensor **grad);

// `grad` may be NULL.
bool tensor_set_grad(Tensor *tensor, const Tensor *grad);

// Has backward passes keep the gradient of a tensor that is no leaf.
bool tensor_retain_grad(Tensor *tensor);

typedef struct {
    Tensor *const *outputs;
    Tensor *const *seeds; // the gradient of each output; NULL stands for ones
    size_t output_count;
    // Without inputs, gradients accumulate in the leaves. With them, nothing accumulates.
    Tensor *const *inputs;
    size_t input_count;
    bool retains_graph; // keep the saved tensors for another pass
    bool creates_graph; // give the gradients histories of their own
} BackwardPass;

// Puts a new reference in `gradients` for each input, or NULL for one that no output depends on.
bool tensor_backward(const BackwardPass *pass, Tensor **gradients);
