#include "interp/object/error.h"

#include <errno.h>

#include "interp/base/limits.h"
#include "interp/object/exception.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"

static Value pending;
static bool aborting;

Value raise_exception(Value exception) {
    if (!aborting)
        replace(&pending, retain(exception));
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

bool check_sequence_size(uint64_t count) {
    return count <= LIMIT_SEQUENCE_ITEMS ||
           fail(&MemoryError, "a sequence may have at most %d items", LIMIT_SEQUENCE_ITEMS);
}

bool error_pending(void) {
    return aborting || !is_null(pending);
}

bool error_matches(const Type *type) {
    return !is_null(pending) && is_a(pending, type);
}

bool error_catch(const Type *type) {
    if (!error_matches(type))
        return false;
    release(error_take());
    return true;
}

Value error_take(void) {
    return take(&pending);
}

void error_restore(Value exception) {
    if (!is_null(exception))
        raise_exception(exception);
    release(exception);
}

void error_begin_abort(void) {
    aborting = true;
    release(error_take());
}

void error_end_abort(void) {
    aborting = false;
}

bool error_is_abort(void) {
    return aborting;
}
