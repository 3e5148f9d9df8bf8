#include "interp/object/barrier.h"

const Barriers *barriers;

TracePause trace_pause(void) {
    TracePause pause = {barriers, break_hook};
    barriers = NULL;
    break_hook = NULL;
    return pause;
}

void trace_continue(TracePause pause) {
    barriers = pause.barriers;
    break_hook = pause.break_hook;
}

bool advancing_breaks(Value iterator) {
    const Object *object = as_object(iterator);
    if (is_in_eager_call() && !(object->flags & OBJECT_CLONED) &&
        (object->flags & OBJECT_STAMP) != eager_call.stamp)
        return trace_breaks(BREAK_ITERATOR, type_name(iterator));
    if (!is_outside(object))
        return false;
    bool left_by_a_trace = object->flags & OBJECT_CLONED;
    return trace_breaks(left_by_a_trace ? BREAK_SUSPENDED : BREAK_ITERATOR, type_name(iterator));
}
