#include "capture/marks.h"

#include "interp/object/list.h"
#include "interp/object/tensor_object.h"
#include "interp/object/tuple.h"

ArgumentMarks argument_marks;

// The specification is the user's, and need not be nested as the argument is.
static unsigned axes_within(Value argument, Value axes, const Object *tensor) {
    if (axes.tag == TAG_INT)
        return is_object(argument) && as_object(argument) == tensor ? (unsigned)axes.raw.i : 0;
    unsigned found = 0;
    if (is_dict(axes) && is_dict(argument)) {
        Value key, part;
        for (size_t at = 0; dict_next(as_object(axes), &at, &key, &part);)
            found |= axes_within(dict_get(as_object(argument), key), part, tensor);
    } else if (is_tuple(axes) && (is_tuple(argument) || is_list(argument))) {
        size_t count =
            is_list(argument) ? list_length(as_object(argument)) : as_tuple(argument)->length;
        for (size_t i = 0; i < count && i < as_tuple(axes)->length; i++) {
            Value item = is_list(argument) ? list_item(as_object(argument), i)
                                           : as_tuple(argument)->items[i];
            found |= axes_within(item, as_tuple(axes)->items[i], tensor);
        }
    }
    return found;
}

unsigned marked_axes(const Object *tensor, const Frame *frame) {
    unsigned axes = ((const TensorObject *)tensor)->marked_axes;
    if (frame != argument_marks.frame || !is_dict(argument_marks.axes))
        return axes;
    TracePause pause = trace_pause();
    for (uint32_t i = 0; i < frame->code->bytecode->variable_count; i++) {
        Value marks = dict_get(as_object(argument_marks.axes), frame->code->parameters.names[i]);
        axes |= axes_within(frame->slots[FIRST_VARIABLE + i], marks, tensor);
    }
    trace_continue(pause);
    return axes;
}
