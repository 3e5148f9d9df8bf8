#include "src/shared/failure.h"

#include "interp/object/exception.h"
#include "interp/object/int.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"

char *exception_summary(Value exception) {
    OWNED Value message = to_str(exception);
    release(error_take());
    const char *text = is_null(message) ? "" : str_text(message);
    return xformat("%s%s%s", type_name(exception), *text ? ": " : "", text);
}

static uint32_t number_in(Value exception, Value name) {
    OWNED Value number = find_attr(exception, name);
    bool fits = number.tag == TAG_INT && int_value(number) > 0 && int_value(number) <= INT32_MAX;
    return fits ? (uint32_t)int_value(number) : 0;
}

Position exception_place(Value exception, const char *file) {
    Position at = exception_position(exception);
    if (is_a(exception, &SyntaxError)) {
        OWNED Value name = find_attr(exception, NAME("filename"));
        uint32_t line = number_in(exception, NAME("lineno"));
        uint32_t column = number_in(exception, NAME("offset")) ?: 1;
        release(error_take());
        if (is_str(name) && line)
            at = (Position){
                str_text(str_intern(str_text(name))), "", {line, column - 1, line, column}};
    }
    return at.file ? at : (Position){str_text(str_intern(file)), ""};
}
