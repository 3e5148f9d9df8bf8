// Tensors from outside the trace become inputs of its graph, the first time that an op needs them.
#include "capture/tracer/trace.h"
#include "interp/object/tensor_object.h"
#include "interp/tensor/tensor.h"

// Sizes 0 and 1 change how tensors broadcast and which ops have anything to do, so they stay fixed.
enum { SMALLEST_SYMBOLIC_SIZE = 2 };

static Ref load_size(Ref tensor, int axis, int64_t size) {
    Ref ref = trace_emit((TapeInstruction){TAPE_DIM, tensor, .number = axis}, int_of(size), NULL);
    fact(ref)->varies = true;
    number_compare(COMPARE_GE, (Number){.ref = ref, .unguarded.i = size},
                   number_of_int(SMALLEST_SYMBOLIC_SIZE));
    return ref;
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

    Dim shape[LIMIT_TENSOR_RANK];
    for (int axis = 0; axis < real->layout.rank; axis++) {
        int64_t size = real->layout.shape[axis].unguarded;
        uint64_t source = source_within(fact(spec_guard)->source, (uint64_t)axis);
        bool is_symbolic = source_varies(source, size) && size >= SMALLEST_SYMBOLIC_SIZE;
        expected->sizes[axis] = is_symbolic ? ANY_SIZE : size;
        shape[axis] = (Dim){size, is_symbolic ? load_size(record->ref, axis, size) : 0};
    }

    InputSpec *spec = NULL;
    record->stand_in = recorder_input(trace.recorder, real, shape, &spec);
    trace.entry->tape.code.items[spec_guard].details = spec;
    vec_push(&trace.entry->inputs, record->ref);
    return record->stand_in;
}
