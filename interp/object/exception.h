// Exception objects and their tracebacks.
#pragma once

#include "interp/base/buffer.h"
#include "interp/object/code.h"
#include "interp/object/error.h"
#include "interp/syntax/diagnostic.h"

// All builtin exception types have this one layout. Read the fields with `field_get`.
typedef struct {
    Object head;
    Value args, traceback, context, cause;
    Value suppress_context, is_unsupported; // True, or null or False
} ExceptionObject;

// A frame that an exception passed through. `next` is the one that it called.
typedef struct {
    Object head;
    Value code, next;
    Value globals; // or null
    uint32_t pc;
} Traceback;

extern Type traceback_type;

static inline bool is_exception(Value v) {
    return is_a(v, &BaseException);
}

#define EXCEPTION_FIELD(exception, field) \
    field_get(as_object(exception), &((ExceptionObject *)as_object(exception))->field)

#define SET_EXCEPTION_FIELD(exception, field, value) \
    field_set(as_object(exception), &((ExceptionObject *)as_object(exception))->field, value)

// Gives particular builtin types the attributes that only they have.
void exception_types_init(void);

// The subclass of OSError that stands for an `errno`, or OSError itself.
Type *type_for_errno(int64_t number);

Value exception_new(Type *type, Value args);
Value unsupported_new(Type *type, Value message);
bool exception_is_unsupported(Value exception);

// Lends what a StopIteration carries.
Value stop_iteration_value(Value exception);

// Records that `exception` was raised while `handled` was being handled, unless that makes a cycle.
void exception_set_context(Value exception, Value handled);

// Lends the new entry.
Traceback *exception_add_frame(Value exception, Code *code, uint32_t pc);

// `tb_frame` (vm/frame_object.c).
Value traceback_frame(Value traceback);

// Raises what the compiler reported about `source`.
Value raise_diagnostic(const Diagnostic *diagnostic, const Source *source);

// Appends the traceback as Python prints it, causes and contexts first, without the library's
// frames.
void exception_format(Buffer *out, Value exception);

// Where in the user's code the exception was raised. The file is NULL if that is not known.
Position exception_position(Value exception);

// Appends a line of `source`, and under it carets that mark `span`, both after `indent`.
void format_excerpt(Buffer *out, const Source *source, Span span, const char *indent);

// Prints and drops the pending exception, if any, where there is no caller to hand it to.
void report_ignored_error(const char *where);
