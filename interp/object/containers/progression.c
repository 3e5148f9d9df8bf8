#include "interp/object/containers/progression.h"

void progression_free(const Progression *progression) {
    release(progression->start);
    release(progression->stop);
    release(progression->step);
    release(progression->length);
}

// `*place op= operand`.
static bool update(Value *place, BinaryOp op, Value operand) {
    replace(place, binary_op(op, *place, operand));
    return !is_null(*place);
}

bool progression_measure(Progression *progression) {
    // The ceiling of (stop - start) / step, which is minus the floor of its negation.
    OWNED Value floor = retain(progression->start);
    if (!update(&floor, BINARY_SUBTRACT, progression->stop) ||
        !update(&floor, BINARY_FLOOR_DIVIDE, progression->step))
        return false;
    replace(&progression->length,
            is_negative(floor) ? binary_op(BINARY_SUBTRACT, int_of(0), floor) : int_of(0));
    return !is_null(progression->length);
}

Value progression_term(const Progression *progression, Value index) {
    OWNED Value offset = binary_op(BINARY_MULTIPLY, index, progression->step);
    return is_null(offset) ? offset : binary_op(BINARY_ADD, progression->start, offset);
}

static bool clip(Value *bound, Value omitted, Value length, Value lowest, Value highest) {
    if (is_none(*bound)) {
        *bound = retain(omitted);
    } else if (is_negative(*bound)) {
        if (!update(bound, BINARY_ADD, length))
            return false;
        if (is_negative(*bound))
            replace(bound, retain(lowest));
    } else if (compare_bool(COMPARE_GT, *bound, highest) > 0) {
        replace(bound, retain(highest));
    }
    return true;
}

bool progression_clip(Progression *progression, Value length) {
    bool backwards = is_negative(progression->step);
    Value lowest = int_of(backwards ? -1 : 0);
    OWNED Value highest = backwards ? binary_op(BINARY_ADD, length, lowest) : retain(length);
    return !is_null(highest) &&
           clip(&progression->start, backwards ? highest : lowest, length, lowest, highest) &&
           clip(&progression->stop, backwards ? lowest : highest, length, lowest, highest) &&
           progression_measure(progression);
}
