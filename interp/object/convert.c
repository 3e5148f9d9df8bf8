// Turning any value into text or a number.
#include "interp/object/class.h"
#include "interp/object/float.h"
#include "interp/object/int.h"
#include "interp/object/list.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"

static Value text_from_method(Value v, Value method, Args args) {
    OWNED Value text = call_special(v, method, args);
    if (is_null(text) || is_str(text))
        return take(&text);
    return raise_error(&TypeError, "%s returned non-string (type %s)", str_text(method),
                       type_name(text));
}

Value to_repr(Value v) {
    const Type *type = type_of(v);
    if (!check_stack())
        return NULL_VALUE;
    return is_open(type) ? text_from_method(v, NAME("__repr__"), NO_ARGS)
                         : (type->repr ?: default_repr)(v);
}

Value to_str(Value v) {
    const Type *type = type_of(v);
    if (type == &str_type)
        return retain(v);
    if (!check_stack())
        return NULL_VALUE;
    return is_open(type) ? text_from_method(v, NAME("__str__"), NO_ARGS)
                         : (type->str ?: to_repr)(v);
}

Value format_value(Value v, Value spec) {
    if (is_null(spec) && (!is_object(v) || is_exactly(v, &str_type)))
        return to_str(v);
    return text_from_method(v, NAME("__format__"), ARGS(is_null(spec) ? NAME("") : spec));
}

bool buffer_add_repr(Buffer *buffer, Value v) {
    OWNED Value text = to_repr(v);
    if (!is_null(text))
        buffer_add(buffer, str_text(text), as_str(text)->size);
    return !is_null(text);
}

static Values being_printed;

bool repr_enter(Value container) {
    VEC_EACH (outer, &being_printed)
        if (identical(*outer, container))
            return false;
    vec_push(&being_printed, container);
    return true;
}

void repr_leave(void) {
    being_printed.count--;
}

Value to_index(Value v) {
    if (v.tag == TAG_INT)
        return v;
    if (is_int(v))
        return int_exact(v);
    OWNED Value index = call_special(v, NAME("__index__"), NO_ARGS);
    if (is_int(index))
        return int_exact(index);
    if (!is_null(index))
        return raise_error(&TypeError, "__index__ returned non-int (type %s)", type_name(index));
    if (!error_pending())
        fail(&TypeError, "'%s' object cannot be interpreted as an integer", type_name(v));
    return NULL_VALUE;
}

bool to_int64(Value v, int64_t *out) {
    OWNED Value index = to_index(v);
    if (index.tag != TAG_INT)
        return !is_null(index) && fail(&OverflowError, "Python int too large to convert to C long");
    *out = int_value(index);
    return true;
}

bool to_double(Value v, double *out) {
    if (is_float(v)) {
        *out = float_value(v);
        return true;
    }
    if (is_number(v))
        return int_to_double(v, out);
    OWNED Value converted = call_special(v, NAME("__float__"), NO_ARGS);
    if (!is_null(converted))
        return is_float(converted) ? to_double(converted, out)
                                   : fail(&TypeError, "%s.__float__ returned non-float (type %s)",
                                          type_name(v), type_name(converted));
    if (error_pending())
        return false;
    if (is_null(type_lookup(type_of(v), NAME("__index__"))))
        return fail(&TypeError, "must be real number, not %s", type_name(v));
    converted = to_index(v);
    return !is_null(converted) && int_to_double(converted, out);
}
