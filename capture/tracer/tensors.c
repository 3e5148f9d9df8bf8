// Tensors from outside the trace become inputs of its graph, the first time that an op needs them.
#include "capture/capture.h"
#include "capture/marks.h"
#include "capture/tracer/trace.h"
#include "interp/object/tensor_object.h"
#include "interp/tensor/tensor.h"

// A size of 0 changes which ops have anything to do, so it stays fixed.
enum { SMALLEST_SYMBOLIC_SIZE = 1 };

static Ref load_size(Ref tensor, int axis, int64_t size, bool is_marked) {
    Ref ref = trace_emit((TapeInstruction){TAPE_DIM, tensor, .number = axis}, int_of(size), NULL);
    fact(ref)->varies = true;
    note(ref)->is_marked = is_marked;
    Ref least = operand_ref(number_of_int(SMALLEST_SYMBOLIC_SIZE));
    trace_guard((TapeInstruction){TAPE_GUARD_COMPARE, ref, least, true, COMPARE_GE});
    return ref;
}

// Strides come from whatever the tensor is a view of, so they are symbolic from the start.
static Dim load_stride(Ref tensor, int axis, Dim stride) {
    TapeInstruction load = {TAPE_STRIDE, tensor, .number = axis};
    stride.ref = trace_emit(load, int_of(stride.unguarded), NULL);
    fact(stride.ref)->varies = true;
    return stride;
}

Tensor *open_tensor(Object *object) {
    Outside *record = outside_record(object);
    if (record->is_rewritten)
        return ((TensorObject *)object)->private_tensor;
    if (record->stand_in)
        return record->stand_in;
    Tensor *real = ((TensorObject *)object)->private_tensor;

    // The guard of the rank has to come before the loads of the sizes, but is known only after
    // them.
    Ref spec_guard =
        trace_emit((TapeInstruction){TAPE_GUARD_TENSOR, record->ref}, NULL_VALUE, NULL);
    ExpectedShape *expected = xcalloc(1, sizeof *expected);
    expected->rank = real->layout.rank;
    trace_guard((TapeInstruction){TAPE_GUARD_SHAPE, record->ref, .details = expected});

    Layout layout = real->layout;
    unsigned marked = marked_axes(object, trace.real);
    bool strides_vary = capture_options.generalizes && !layout_is_dense(&layout);
    for (int axis = 0; axis < real->layout.rank; axis++) {
        int64_t size = real->layout.shape[axis].unguarded;
        bool is_marked = marked >> axis & 1;
        bool is_symbolic =
            (source_varies(record->ref, axis, size) || is_marked) && size >= SMALLEST_SYMBOLIC_SIZE;
        expected->sizes[axis] = is_symbolic ? ANY_SIZE : size;
        layout.shape[axis].ref = is_symbolic ? load_size(record->ref, axis, size, is_marked) : 0;
        if (strides_vary && !dim_is(layout.shape[axis], 1))
            layout.strides[axis] = load_stride(record->ref, axis, layout.strides[axis]);
    }

    InputSpec *spec = NULL;
    record->stand_in = recorder_input(trace.recorder, real, &layout, &spec);
    trace.entry->tape.code.items[spec_guard].details = spec;
    vec_push(&trace.entry->inputs, record->ref);
    return record->stand_in;
}
