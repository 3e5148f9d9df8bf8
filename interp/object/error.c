#include "interp/object/error.h"

#include <errno.h>

#include "interp/object/exception.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"

struct ErrorState private_error;

Value raise_exception(Value exception) {
    if (!private_error.aborting)
        replace(&private_error.pending, retain(exception));
    return NULL_VALUE;
}

static Value raise_new(Type *type, Value owned_args) {
    OWNED Value args = owned_args;
    OWNED Value exception = exception_new(type, args);
    return raise_exception(exception);
}

Value raise_with(Type *type, Value argument) {
    return raise_new(type, tuple_new(&argument, !is_null(argument)));
}

PRINTF_LIKE(1, 0) static Value format_message(const char *format, va_list arguments) {
    Buffer text = {0};
    buffer_vprintf(&text, format, arguments);
    Value message = str_from_system(buffer_text(&text));
    vec_free(&text);
    return message;
}

// Declares `message`, made from the arguments that follow `format`.
#define FORMAT_MESSAGE(format)                               \
    va_list arguments;                                       \
    va_start(arguments, format);                             \
    OWNED Value message = format_message(format, arguments); \
    va_end(arguments)

Value raise_error(Type *type, const char *format, ...) {
    FORMAT_MESSAGE(format);
    return raise_with(type, message);
}

bool fail(Type *type, const char *format, ...) {
    FORMAT_MESSAGE(format);
    raise_with(type, message);
    return false;
}

Value raise_unsupported(Type *type, const char *format, ...) {
    FORMAT_MESSAGE(format);
    OWNED Value exception = unsupported_new(type, message);
    return raise_exception(exception);
}

Type *type_for_errno(int64_t number) {
    switch (number) {
    case ENOENT: return &FileNotFoundError;
    case EEXIST: return &FileExistsError;
    case EISDIR: return &IsADirectoryError;
    case ENOTDIR: return &NotADirectoryError;
    case EACCES:
    case EPERM: return &PermissionError;
    case EPIPE: return &BrokenPipeError;
    case ETIMEDOUT: return &TimeoutError;
    default: return &OSError;
    }
}

Value raise_from_errno(const char *path) {
    int number = errno;
    OWNED Value text = str_from_system(strerror(number));
    OWNED Value file = path ? str_from_system(path) : NULL_VALUE;
    const Value args[] = {int_of(number), text, file};
    return raise_new(type_for_errno(number), tuple_new(args, path ? 3 : 2));
}

bool error_matches(const Type *type) {
    return !is_null(private_error.pending) && is_a(private_error.pending, type);
}

bool error_catch(const Type *type) {
    if (!error_matches(type))
        return false;
    release(error_take());
    return true;
}

Value error_take(void) {
    return take(&private_error.pending);
}

void error_restore(Value exception) {
    if (!is_null(exception))
        raise_exception(exception);
    release(exception);
}

void error_begin_abort(void) {
    private_error.aborting = true;
    release(error_take());
}

void error_end_abort(void) {
    private_error.aborting = false;
}
