#include "interp/tensor/bases.h"

#include "interp/base/breaks.h"
#include "interp/tensor/apply.h"
#include "interp/tensor/autograd.h"
#include "interp/tensor/view.h"

// Only in a trace can a base have one of its own: an input that has been given its phantom.
static Tensor *root_of(Tensor *tensor) {
    while (tensor_base(tensor))
        tensor = tensor->base;
    return tensor;
}

static ViewOrigin origin_of(const Tensor *view) {
    return view->origin || !tensor_base(view) ? view->origin : origin_of(view->base);
}

// It names the history of a base, and is 0 while that is out of use.
static uint64_t stamp_of(const Tensor *base) {
    return base->needs_gradient ? base->history->birth + 1 : 0;
}

bool view_is_stale(const Tensor *view) {
    uint64_t stamp = tensor_base(view) ? stamp_of(root_of(view->base)) : 0;
    return stamp && stamp != view->stamp;
}

void view_set_stale(Tensor *view, bool is_stale) {
    if (tensor_base(view))
        view->stamp = is_stale ? UINT64_MAX : stamp_of(root_of(view));
}

// One that was taken with the grad mode off claims a gradient, but hands none on.
void view_follow(Tensor *view, Tensor *source) {
    view->base = tensor_retain(root_of(source));
    view->origin = origin_of(source);
    view->stamp = stamp_of(view->base);
    if (source->needs_gradient && !view->history) {
        view->origin = ORIGIN_UNRECORDED;
        tensor_set_needs_gradient(view, true);
        view->history->step.is_dead_end = true;
    }
}

// The places of a storage from `start` on, as one axis.
typedef struct {
    const Tensor *owner;
    Dim start, count;
} Memory;

static Memory memory_of(const Tensor *owner, const Layout *layout) {
    Memory memory = {owner};
    if (owner->is_phantom || dim_is(layout_count(layout), 0))
        return memory;
    if (layout_looks_dense(layout))
        return (Memory){owner, layout->offset, layout_count(layout)};
    layout_bounds(layout, &memory.start, &memory.count);
    memory.count = dim_add(dim_sub(memory.count, memory.start), dim_of(1));
    return memory;
}

static bool holds(const Memory *outer, const Memory *inner) {
    return dim_is(inner->count, 0) ||
           (!dim_less(inner->start, outer->start) &&
            !dim_less(dim_add(outer->start, outer->count), dim_add(inner->start, inner->count)));
}

static void place_step(HistoryStep *step, const Memory *memory, const Layout *region) {
    step->shape = (Shape){1, {memory->count}};
    step->region = *region;
    step->region.offset = dim_sub(region->offset, memory->start);
}

// Consumes `whole`, which is the history of the memory, or NULL.
static History *step_on(const Memory *memory, StepKind kind, const Layout *region, History *whole,
                        const Tensor *values) {
    const Tensor *owner = memory->owner;
    History *history = history_new(kind);
    history->step.dtype = history->step.result_dtype = owner->dtype;
    place_step(&history->step, memory, region);
    if (owner->is_phantom) {
        history->step.anchor = region == &owner->layout ? ANCHOR_BASE : ANCHOR_VIEW;
        history->step.input = owner->storage->slot - 1;
    }
    history->inputs[0] = whole;
    history->inputs[1] = values && values->needs_gradient ? history_retain(values->history) : NULL;
    return history;
}

static History *history_of_memory(const Memory *memory) {
    const Tensor *owner = memory->owner;
    return owner->needs_gradient ? step_on(memory, STEP_PLACE, &owner->layout, NULL, owner) : NULL;
}

// Consumes `whole`.
static void take_from_memory(Tensor *tensor, const Memory *memory, History *whole) {
    StepKind kind = layout_is_one_to_one(&tensor->layout) ? STEP_SLICE : STEP_STRIDED;
    history_replace(tensor, step_on(memory, kind, &tensor->layout, whole, NULL));
}

// Outside a trace, a view may have been taken before its base was given other elements.
static bool can_follow(const Tensor *view, const Tensor *base) {
    if (base->is_phantom)
        return true;
    if (!layout_is_one_to_one(&base->layout))
        return false;
    if (!view->storage->data)
        return true;
    Memory outer = memory_of(base, &base->layout), inner = memory_of(view, &view->layout);
    return holds(&outer, &inner);
}

// Returns `view` itself if it is none.
static Tensor *true_base_of(Tensor *view) {
    if (recorder_hooks)
        recorder_hooks->find_base(root_of(view));
    Tensor *base = root_of(view);
    if (base != view)
        tensor_revealed_layout(view);
    return base;
}

typedef enum { BAR_NONE, BAR_UNRECORDED, BAR_SEALED, BAR_EARLY, BAR_LAYOUT } Bar;

static void *fail_for(Bar bar) {
    if (bar == BAR_UNRECORDED || bar == BAR_SEALED)
        return tensor_fail(TENSOR_AUTOGRAD_ERROR,
                           "a view that %s cannot be changed in place while a gradient is needed, "
                           "nor used once its base has been; clone it first",
                           bar == BAR_SEALED ? "came from a split or a custom function"
                                             : "was taken with the grad mode off");
    return tensor_fail(TENSOR_UNSUPPORTED, "a gradient through a view %s",
                       bar == BAR_EARLY ? "that was taken before its base needed one"
                                        : "of a written tensor that overlaps itself or does not "
                                          "hold the view");
}

void *fail_at_barred_step(const HistoryStep *step) {
    return fail_for((Bar)step->input);
}

static Bar bar_between(const Tensor *view, const Tensor *base) {
    ViewOrigin origin = origin_of(view);
    return origin == ORIGIN_UNRECORDED ? BAR_UNRECORDED
           : origin == ORIGIN_SEALED   ? BAR_SEALED
           : can_follow(view, base)    ? BAR_NONE
                                       : BAR_LAYOUT;
}

void view_renew(Tensor *view) {
    Tensor *base = true_base_of(view);
    if (!view_is_stale(view))
        return;
    Bar bar = tensor_is_leaf(base) ? BAR_EARLY : bar_between(view, base);
    if (bar) {
        History *history = history_new(STEP_BARRED);
        history->step.input = bar;
        history->inputs[0] = history_retain(base->history);
        history_replace(view, history);
    } else {
        Memory memory = memory_of(base, &base->layout);
        take_from_memory(view, &memory, history_of_memory(&memory));
    }
    view->stamp = stamp_of(base);
}

bool base_to_rewrite(Tensor *target, Tensor **base) {
    Tensor *found = true_base_of(target);
    *base = found == target ? NULL : found;
    Bar bar = *base ? bar_between(target, found) : BAR_NONE;
    if (bar)
        return fail_for(bar);
    if (*base && found->needs_gradient && tensor_is_leaf(found))
        return tensor_fail(TENSOR_AUTOGRAD_ERROR, "write: a view of a leaf tensor that needs a "
                                                  "gradient cannot be changed in place");
    return true;
}

void base_rewrite(Tensor *view, Tensor *base, const Layout *region, const Tensor *values) {
    Memory memory = memory_of(base, &base->layout);
    History *written = step_on(&memory, STEP_ASSIGN, region, history_of_memory(&memory), values);
    history_replace(base, step_on(&memory, STEP_SLICE, &base->layout, written, NULL));
    view_renew(view);
}

// A trace has only as much of a storage as its tensor spans.
static bool reach_beyond(Memory *memory, const Memory *window) {
    const Tensor *owner = memory->owner;
    if (trace_breaks(BREAK_NATIVE_CALL, "as_strided beyond the elements of its tensor"))
        return false;
    *memory = (Memory){
        owner, .count = dim_of((int64_t)(owner->storage->bytes / dtype_size(owner->dtype)))};
    return holds(memory, window) ||
           tensor_fail(TENSOR_VALUE_ERROR, "as_strided: the window reaches outside the storage");
}

Tensor *tensor_window(Tensor *tensor, const Layout *window) {
    Shape shape = layout_shape(window);
    if (!shape_validate("as_strided", &shape))
        return NULL;
    Layout layout = *window;
    for (int axis = 0; axis < shape.rank; axis++) {
        layout.shape[axis] = shape.sizes[axis];
        if (dim_less(layout.strides[axis], dim_of(0)))
            return tensor_fail(TENSOR_VALUE_ERROR, "as_strided: a stride is negative");
    }
    layout.offset = dim_add(tensor_revealed_layout(tensor)->offset, window->offset);
    Memory memory = memory_of(tensor, &tensor->layout), seen = memory_of(tensor, &layout);
    if (dim_is(memory.count, 0) && !dim_is(seen.count, 0)) // its offset is not kept
        return tensor_fail(TENSOR_UNSUPPORTED, "as_strided beyond an empty tensor");
    if (!holds(&memory, &seen) && !reach_beyond(&memory, &seen))
        return NULL;
    bool is_tracked = tensor_is_tracked(tensor);
    if (is_tracked && !layout_is_one_to_one(&tensor->layout))
        return tensor_fail(TENSOR_UNSUPPORTED, "a gradient through as_strided of a tensor that "
                                               "overlaps itself");
    Tensor *view = tensor_detach(tensor);
    view->layout = layout;
    if (is_tracked)
        take_from_memory(view, &memory, history_of_memory(&memory));
    view_follow(view, tensor);
    return view;
}

static bool retains_grad(const Tensor *tensor) {
    return tensor->history && tensor->history->step.retention;
}

void view_supersede(Tensor *view, Tensor *old) {
    if (!old->needs_gradient || tensor_is_leaf(old) || tensor_is_leaf(view))
        return;
    if (recorder_hooks)
        recorder_hooks->find_base(old);
    if (retains_grad(old)) {
        old->history->step.retention = RETAINS_NOTHING;
        view->history->step.retention = RETAINS_AFTER_HOOK;
    }
}

unsigned tensor_kinship(const Tensor *tensor) {
    const Tensor *base = tensor_base(tensor);
    if (!base)
        return retains_grad(tensor) ? KIN_IS_UNUSUAL : 0;
    bool is_unusual = retains_grad(tensor) || retains_grad(base) || !can_follow(tensor, base);
    return KIN_IS_VIEW | (base->needs_gradient ? KIN_BASE_NEEDS_GRADIENT : 0) |
           (tensor_is_leaf(base) ? KIN_BASE_IS_LEAF : 0) |
           (tensor->origin == ORIGIN_UNRECORDED ? KIN_IS_UNRECORDED : 0) |
           (tensor->origin == ORIGIN_SEALED ? KIN_IS_SEALED : 0) |
           (is_unusual ? KIN_IS_UNUSUAL : 0);
}

void stand_in_find_base(Tensor *stand_in, const Tensor *real, uint32_t input) {
    const Tensor *base = tensor_base(real);
    if (!base)
        return;
    Tensor *phantom = stand_in->base = tensor_detach(stand_in);
    phantom->is_phantom = true;
    if (base->needs_gradient) {
        history_replace(phantom, history_new(STEP_OUTSIDE));
        phantom->history->step.input = input;
        phantom->history->step.anchor = ANCHOR_BASE;
        phantom->history->step.is_leaf = tensor_is_leaf(base);
    }
    stand_in->origin = real->origin;
    view_set_stale(stand_in, view_is_stale(real));
}

void step_anchor(HistoryStep *step, const Tensor *view) {
    const Tensor *base = view->base;
    Memory memory = memory_of(base, &base->layout);
    Layout region = step->anchor == ANCHOR_BASE ? base->layout : step->region;
    place_step(step, &memory, &region);
    step->anchor = ANCHOR_NONE;
    step->input = 0;
}
