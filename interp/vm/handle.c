// Raising exceptions and finding their handlers.
#include "interp/object/exception.h"
#include "interp/object/function.h"
#include "interp/object/hooks.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"
#include "interp/vm/steps.h"

static bool is_exception_class(Value v) {
    return is_type(v) && is_subtype(as_object(v), &BaseException);
}

Value exception_to_raise(Value class_or_instance) {
    OWNED Value exception = is_exception_class(class_or_instance) ? call(class_or_instance, NO_ARGS)
                                                                  : retain(class_or_instance);
    if (is_null(exception) || is_exception(exception))
        return take(&exception);
    return raise_error(&TypeError, "exceptions must derive from BaseException");
}

void raise_statement(const Value *operands, uint32_t count) {
    Value handled = handled_exception();
    if (count == 0) {
        if (is_none(handled))
            fail(&RuntimeError, "No active exception to reraise");
        else
            raise_exception(handled);
        return;
    }
    OWNED Value exception = exception_to_raise(operands[0]);
    if (is_null(exception))
        return;
    if (count == 2) {
        OWNED Value cause = is_none(operands[1]) ? NONE : exception_to_raise(operands[1]);
        if (is_null(cause))
            return;
        SET_EXCEPTION_FIELD(exception, cause, cause);
        SET_EXCEPTION_FIELD(exception, suppress_context, bool_of(true));
    }
    exception_set_context(exception, handled_exception());
    raise_exception(exception);
}

int exception_matches(Value exception, Value classes) {
    size_t count = is_tuple(classes) ? as_tuple(classes)->length : 1;
    const Value *candidates = is_tuple(classes) ? as_tuple(classes)->items : &classes;
    bool matches = false;
    for (size_t i = 0; i < count; i++) {
        if (!is_exception_class(candidates[i])) {
            fail(&TypeError,
                 "catching classes that do not inherit from BaseException is not allowed");
            return -1;
        }
        matches |= is_a(exception, as_object(candidates[i]));
    }
    return matches;
}

bool enter_context(Value manager, Value *exit, Value *entered) {
    Type *type = type_of(manager);
    Value exit_method = type_lookup(type, NAME("__exit__"));
    if (is_null(exit_method) || is_null(type_lookup(type, NAME("__enter__"))))
        return fail(&TypeError, "'%s' object does not support the context manager protocol",
                    type->name);
    OWNED Value bound = descriptor_get(exit_method, manager, value_of(type));
    *entered = is_null(bound) ? NULL_VALUE : call_special(manager, NAME("__enter__"), NO_ARGS);
    if (!is_null(*entered))
        *exit = take(&bound);
    return !is_null(*entered);
}

Value exit_context(Value exit, Value exception) {
    OWNED Value traceback = retain(EXCEPTION_FIELD(exception, traceback));
    return call(
        exit, ARGS(value_of(type_of(exception)), exception, is_null(traceback) ? NONE : traceback));
}

// An exception that C code has just made gets its context here, where a frame first meets it.
static void note_passing(Value exception, Frame *frame) {
    if (is_null(EXCEPTION_FIELD(exception, traceback)) &&
        is_null(EXCEPTION_FIELD(exception, context)))
        exception_set_context(exception, handled_exception());
    if (frame->code->source->role != ROLE_BRIDGE || getenv("SOTTO_LIBRARY_FRAMES"))
        exception_add_frame(exception, frame->code, frame->pc)->globals =
            retain(frame_globals(frame));
}

static void cut_stack(Frame *frame, uint32_t depth) {
    while (frame->top > stack_base(frame->code) + depth)
        release(frame->slots[--frame->top]);
}

bool unwind(Frame *base, bool is_reraise) {
    if (!error_pending())
        fail(&SystemError, "an operation failed without raising an exception");
    Value exception = error_take(); // null when a trace is being abandoned
    for (;; is_reraise = false) {
        Frame *frame = vm.frame;
        if (!is_null(exception) && !is_reraise)
            note_passing(exception, frame);
        const Handler *handler =
            is_null(exception) ? NULL : bytecode_handler(frame->code->bytecode, frame->pc);
        if (handler) {
            if (program_hooks.catching)
                program_hooks.catching(exception);
            cut_stack(frame, handler->depth);
            frame->slots[frame->top++] = exception;
            frame->pc = handler->target;
            return true;
        }
        frame_pop();
        if (frame == base)
            break;
        frame_free(frame);
    }
    error_restore(exception);
    return false;
}
