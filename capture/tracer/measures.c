#include "capture/tracer/measures.h"

#include "capture/graph/preview.h"
#include "capture/tracer/trace.h"
#include "interp/object/str.h"
#include "interp/tensor/hollow.h"

enum { SMALLEST_ORDINARY = 2 };

static Measuring measuring;
static Measurements found;    // by the last trace that measured afresh
static VEC(const char *) ops; // of this trace's measurements; interned

void measures_begin(Measuring how) {
    measuring = how;
    ops.count = 0;
    if (how == MEASURE_AFRESH)
        found.count = 0;
}

static bool is_small(Number n) {
    return !n.is_float && n.unguarded.i < SMALLEST_ORDINARY;
}

bool measured_any(void) {
    return found.count;
}

bool measured_any_small(void) {
    VEC_EACH (number, &found)
        if (is_small(*number))
            return true;
    return false;
}

// The guards make the entry right whatever this is. Where the graph fails, so will the entry.
static Number value_to_trace(NodeId id) {
    bool is_float = dtype_is_float(trace.recorder->graph.nodes.items[id].dtype);
    Number usual = is_float ? number_of_float(SMALLEST_ORDINARY) : number_of_int(SMALLEST_ORDINARY);
    Number value = usual;
    if (measuring == MEASURE_AFRESH) {
        preview_element(trace.recorder, id, &value);
        vec_push(&found, value);
    } else if (ops.count < found.count && found.items[ops.count].is_float == is_float) {
        value = found.items[ops.count];
    }
    return measuring == MEASURE_LARGE && is_small(value) ? usual : value;
}

// With hollow tensors, it is left to the interpreter to find whether there is data to measure.
bool measure_node(const char *op, NodeId id, Number *element) {
    if (hollow_read_hook)
        return !trace_breaks(BREAK_TENSOR_SHAPE, op);
    *element = value_to_trace(id);
    vec_push(&ops, str_text(str_intern(op)));
    TapeInstruction measure = {TAPE_MEASURE, .number = (int64_t)ops.count,
                               .phase = (uint32_t)ops.count};
    element->ref = trace_emit(measure, value_of_number(*element), NULL);
    fact(element->ref)->varies = true;
    return true;
}

bool is_measured(Ref ref) {
    return phase_of(ref);
}

void need_number(Ref ref) {
    if (is_measured(ref) && running_role() != ROLE_FRAMEWORK)
        trace_breaks(BREAK_TENSOR_SHAPE, ops.items[phase_of(ref) - 1]);
}
