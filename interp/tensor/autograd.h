// Reverse-mode differentiation over the histories that ops leave.
//
// A pass visits histories from the youngest to the oldest, and sums gradients in that order. So the
// histories that a captured program rebuilds give the same bits, and are visited in one stretch
// (see stretch.h). Under a trace, a pass may end in leaves from outside, but to go through any
// other history from outside is a break.
#pragma once

#include "interp/tensor/tensor.h"

// A tensor that has no history becomes a leaf. One that has keeps it, out of use, while
// `needs_gradient` is false.
void tensor_set_needs_gradient(Tensor *tensor, bool needs_gradient);
bool tensor_is_leaf(const Tensor *tensor);

// `*grad` is a new reference to the accumulated gradient, or NULL if there is none. It is the very
// tensor that the history keeps, so its own autograd state lasts.
bool tensor_get_grad(const Tensor *tensor, Tensor **grad);

// Makes `grad` the accumulated gradient, or unless `conventions.keeps_grads`, copies it over that,
// in place if there is one. NULL drops it.
bool tensor_set_grad(Tensor *tensor, Tensor *grad);

// Fills the accumulated gradient with zeros, if there is one. The next pass starts another.
bool tensor_clear_grad(Tensor *tensor);

// Gives a leaf these values as its gradient, from outside any pass. The next pass adds to them.
bool tensor_supply_grad(Tensor *tensor, const Tensor *values);

// The elements of `data`, to take the place of `tensor` with its history. A history suits one dtype
// and shape, so if those differ the result is a new leaf, and only the hook moves over. Not for
// stand-ins.
Tensor *tensor_with_elements(Tensor *tensor, const Tensor *data);

// Makes it a leaf that needs no gradient.
void tensor_drop_history(Tensor *tensor);

// The same elements, with a history at which a pass fails if `watched` has had more than `writes`
// loud writes since, or if another pass has gone through. It needs no element of `watched`.
Tensor *tensor_watching(Tensor *tensor, const Tensor *watched, uint64_t writes);

// Has backward passes keep the gradient of a tensor that is no leaf.
bool tensor_retain_grad(Tensor *tensor);

// Call this before touching the hook of a tensor's history. It returns false if the trace breaks
// instead, as it does unless it made that history itself.
bool tensor_open_hook(const Tensor *tensor);

typedef struct {
    Tensor *const *outputs;
    Tensor *const *seeds; // the gradient of each output; NULL stands for ones
    size_t output_count;
    // Without inputs, gradients accumulate in the leaves. With them, only in those inputs, and
    // only if it `accumulates`.
    Tensor *const *inputs;
    size_t input_count;
    bool retains_graph; // keep the saved tensors for another pass
    bool creates_graph; // give the gradients histories of their own
    bool accumulates;
    bool refuses_nan; // in a gradient that it stores or returns
} BackwardPass;

// Hooks may start passes of their own. Puts a new reference in `gradients` for each input, or NULL
// for one that no output depends on.
bool tensor_backward(const BackwardPass *pass, Tensor **gradients);
