#include "capture/tracer/inspect.h"

#include "capture/graph/program.h"
#include "capture/tracer/trace.h"
#include "interp/object/tensor_object.h"

const Tape *traced_tape(void) {
    return &trace.entry->tape;
}

const Graph *traced_graph(void) {
    return &trace.recorder->graph;
}

Ref traced_ref(const Object *object) {
    const Outside *record = find_outside(object);
    return record ? record->ref : 0;
}

Ref traced_symbol(Ref ref) {
    ref = ref ? canonical_ref(ref) : 0;
    return ref && fact(ref)->varies ? ref : 0;
}

const Tensor *traced_tensor(const Object *object) {
    const Outside *record = find_outside(object);
    return record && record->stand_in && !record->is_rewritten
               ? record->stand_in
               : ((const TensorObject *)object)->private_tensor;
}

const Tensor *traced_input(uint32_t index, Buffer *name) {
    const RecordedInput *input = &trace.recorder->inputs.items[index];
    if (name) {
        tape_describe(traced_tape(), trace.entry->inputs.items[input->plan.given], name);
        buffer_add_text(name, input->plan.is_grad ? ".grad" : "");
    }
    return input->stand_in;
}

void traced_place(const Change *change, Buffer *out) {
    Ref ref = traced_ref(change->object);
    if (change->kind == EFFECT_KEY) {
        Value key = change->key;
        key.ref = 0; // so that reading its text passes no barrier
        tape_describe_key(traced_tape(), ref, key, out);
        return;
    }
    tape_describe(traced_tape(), ref, out);
    const char *attribute =
        change->kind == EFFECT_FIELD ? field_note(change->object, change->field).attribute : NULL;
    if (attribute)
        buffer_printf(out, ".%s", attribute);
}
