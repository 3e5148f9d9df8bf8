// Writes that are refused: from memory that partly overlaps the target, which PyTorch refuses too;
// and to either of a complex tensor and its conjugate, which there share their elements.
#include "interp/tensor/bases.h"
#include "src/frameworks/torch/dialect.h"

// False if the elements leave gaps or repeat, since PyTorch then does not look further.
static bool find_span(const Layout *layout, Dim *lowest, Dim *highest) {
    Dim count = layout_count(layout);
    if (dim_is(count, 0) || !layout_is_one_to_one(layout))
        return false;
    layout_bounds(layout, lowest, highest);
    return dim_equal(dim_sub(*highest, *lowest), dim_sub(count, dim_of(1)));
}

static bool are_apart(const Layout *a, const Layout *b) {
    Dim a_lowest, a_highest, b_lowest, b_highest;
    if (!find_span(a, &a_lowest, &a_highest) || !find_span(b, &b_lowest, &b_highest) ||
        dim_less(a_highest, b_lowest) || dim_less(b_highest, a_lowest))
        return true;
    bool is_same = dim_equal(a_lowest, b_lowest) && dim_equal(a_highest, b_highest);
    for (int axis = 0; is_same && a->rank == b->rank && axis < a->rank; axis++)
        is_same = dim_equal(a->strides[axis], b->strides[axis]) || dim_is_one(a->shape[axis]);
    return is_same || fail(&RuntimeError, "the source of a write partly overlaps its target; "
                                          "clone the source first");
}

Value torch_check_apart(const Value *args) {
    if (!is_tensor(args[0]) || !is_tensor(args[1]))
        return NONE;
    const Tensor *target = as_tensor(args[0]), *source = as_tensor(args[1]);
    return target->storage != source->storage || are_apart(&target->layout, &source->layout)
               ? NONE
               : NULL_VALUE;
}

// It owns both, so a storage that has one reference is of no more use to the program.
typedef struct {
    Storage *source, *conjugate;
    bool is_pending; // PyTorch would not have computed it yet; not so if that undoes another
} Conjugation;

static VEC(Conjugation) conjugations;

// A later one may hold the conjugate of an earlier one, so they go from the last.
static void forget_unused(void) {
    for (size_t i = conjugations.count; i-- > 0;) {
        Conjugation each = conjugations.items[i];
        if (each.conjugate->refcount > 1)
            continue;
        conjugations.count--;
        memmove(&conjugations.items[i], &conjugations.items[i + 1],
                (conjugations.count - i) * sizeof(Conjugation));
        each.source->is_watched = each.conjugate->is_watched = false;
        storage_release(each.source);
        storage_release(each.conjugate);
    }
    VEC_EACH (it, &conjugations)
        it->source->is_watched = it->conjugate->is_watched = true;
}

static bool is_pending(Value v) {
    if (is_tensor(v) && is_complex_tensor(v))
        VEC_EACH (it, &conjugations)
            if (it->conjugate == as_tensor(v)->storage)
                return it->is_pending;
    return false;
}

Value torch_is_conjugate(const Value *args) {
    return bool_of(is_pending(args[0]));
}

Value torch_note_conjugate(const Value *args) {
    if (!is_tensor(args[0]) || !is_tensor(args[1]))
        return raise_error(&TypeError, "note_conjugate: expected tensors");
    forget_unused();
    Conjugation made = {storage_retain(as_tensor(args[1])->storage),
                        storage_retain(as_tensor(args[0])->storage), !is_pending(args[1])};
    vec_push(&conjugations, made);
    made.source->is_watched = made.conjugate->is_watched = true;
    return retain(args[0]);
}

bool torch_may_write(const Tensor *target, const Layout *region, const Tensor *values) {
    forget_unused();
    VEC_EACH (it, &conjugations)
        if (it->source == target->storage ||
            (it->conjugate == target->storage && it->source->refcount > 1))
            return !is_null(raise_unsupported(
                &NotImplementedError, "a write to a complex tensor or to its conjugate, while both "
                                      "exist, is not supported; use conj_physical"));
    return values->storage != target->storage || !is_on_users_behalf() ||
           are_apart(region, &values->layout);
}
