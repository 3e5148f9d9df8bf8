// Views that follow their base, where `conventions.follows_bases` holds.
//
// A write through a view extends the history of its base, and every view of that base then takes
// its history from the new one when it is next used. Both go by way of the base's memory, as one
// axis, so they need only the two layouts, and not the steps that led from one to the other.
//
// A trace does not know the base of an input until it needs to. It then gets a *phantom*, which has
// the state of the real one but not its layout. Steps on a phantom's memory are *anchored*: each
// run completes them from the base that it finds.
#pragma once

#include "interp/tensor/history.h"

// The tensor that `tensor` is a view of, or NULL.
static inline Tensor *tensor_base(const Tensor *tensor) {
    return tensor->base && tensor->base->storage == tensor->storage ? tensor->base : NULL;
}

// Makes `view`, which is new, a view of what `source` is one of, or else of `source`.
void view_follow(Tensor *view, Tensor *source);

// Whether the base has got another history since the view got its own.
bool view_is_stale(const Tensor *view);
void view_set_stale(Tensor *view, bool is_stale);

void view_renew(Tensor *view);

// Call this before looking at the history or the flag of a tensor that a program may hold.
static inline Tensor *tensor_caught_up(Tensor *tensor) {
    if (tensor && UNLIKELY(tensor->base) && view_is_stale(tensor))
        view_renew(tensor);
    return tensor;
}

// Is asked before each write of `values` at `region` of the storage, and raises to refuse it.
extern bool (*write_rule_hook)(const Tensor *target, const Layout *region, const Tensor *values);

// For a write that a gradient will pass through. Sets `*base` to that of `target`, or to NULL.
bool base_to_rewrite(Tensor *target, Tensor **base);

// Tells the histories of `view` and of its base that `values` are now at `region` of the storage.
void base_rewrite(Tensor *view, Tensor *base, const Layout *region, const Tensor *values);

// For a new `view` that a program is to hold in place of `old`. It retains its gradient if that
// did.
void view_supersede(Tensor *view, Tensor *old);

// Any window on the storage, whose offset counts from that of `tensor`. Only the elements of
// `tensor` get a gradient from it.
Tensor *tensor_window(Tensor *tensor, const Layout *window);

// Fails as a backward pass does when it comes to a STEP_BARRED.
void *fail_at_barred_step(const HistoryStep *step);

// All that the functions above ask of a tensor from outside a trace, as bits.
enum {
    KIN_IS_VIEW = 1 << 0,
    KIN_BASE_NEEDS_GRADIENT = 1 << 1,
    KIN_BASE_IS_LEAF = 1 << 2,
    KIN_IS_UNRECORDED = 1 << 3,
    KIN_IS_SEALED = 1 << 4,
    KIN_IS_UNUSUAL = 1 << 5, // a gradient is retained, or the base cannot be followed
};
unsigned tensor_kinship(const Tensor *tensor);

// Gives the stand-in for `real` a phantom, if `real` is a view. It must not be unusual.
void stand_in_find_base(Tensor *stand_in, const Tensor *real, uint32_t input);

// Completes an anchored step, whose offset is that in the storage of the real `view`.
void step_anchor(HistoryStep *step, const Tensor *view);
