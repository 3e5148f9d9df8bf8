#include "interp/vm/generator.h"

#include "interp/object/exception.h"
#include "interp/object/native.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/vm/steps.h"

typedef struct {
    Object head;
    Value code;
    Frame *frame; // NULL once it has finished
    bool is_running;
} Generator;

Value generator_new(Frame *frame) {
    Generator *generator = object_new(&generator_type, 0);
    generator->code = retain(value_of(frame->code));
    generator->frame = frame;
    return value_of(generator);
}

static bool has_started(const Generator *self) {
    return self->frame->pc > 0;
}

static void finish(Generator *self) {
    Frame *frame = self->frame;
    self->frame = NULL;
    frame_free(frame);
}

static inline bool check_can_resume(Generator *self) {
    if (breaks_are_heard() && advancing_breaks(value_of(self)))
        return false;
    return !self->is_running || fail(&ValueError, "generator already executing");
}

// StopIteration would look like the end of the generator, and so hide the fault.
static void refuse_stop_iteration(void) {
    OWNED Value cause = error_take();
    fail(&RuntimeError, "generator raised StopIteration");
    Value error = error_take();
    if (!is_null(error)) {
        SET_EXCEPTION_FIELD(error, cause, cause);
        SET_EXCEPTION_FIELD(error, context, cause);
    }
    error_restore(error);
}

// Runs the frame from where it stands. A pending exception is raised there.
ALWAYS_INLINE RunStatus run(Generator *self, Value *result) {
    self->is_running = true;
    bool has_room = check_stack() && frame_push(self->frame);
    RunStatus status = has_room ? frame_run(self->frame, result) : RUN_FAILED;
    self->is_running = false;
    if (status != RUN_YIELDED)
        finish(self);
    if (status == RUN_FAILED && error_matches(&StopIteration))
        refuse_stop_iteration();
    return status;
}

ALWAYS_INLINE RunStatus send(Generator *self, Value sent, Value *result) {
    *result = NULL_VALUE;
    if (!check_can_resume(self))
        return RUN_FAILED;
    Frame *frame = self->frame;
    if (!frame) {
        *result = NONE;
        return RUN_RETURNED;
    }
    if (has_started(self)) {
        frame->slots[frame->top++] = retain(sent);
        frame->pc += current_instruction(frame).opcode == OPCODE_YIELD_VALUE;
    } else if (!is_none(sent)) {
        fail(&TypeError, "can't send non-None value to a just-started generator");
        return RUN_FAILED;
    }
    return run(self, result);
}

// What a call of `send`, `throw` or `__next__` on any iterator amounts to.
static RunStatus status_of_call(Value returned, Value *result) {
    *result = returned;
    if (!is_null(returned))
        return RUN_YIELDED;
    if (!error_matches(&StopIteration))
        return RUN_FAILED;
    OWNED Value stop = error_take();
    *result = retain(stop_iteration_value(stop));
    return RUN_RETURNED;
}

RunStatus delegate_send(Value iterator, Value sent, Value *result) {
    if (is_exactly(iterator, &generator_type))
        return send(as_object(iterator), sent, result);
    return status_of_call(is_none(sent) ? call_method(iterator, NAME("__next__"), NO_ARGS)
                                        : call_method(iterator, NAME("send"), ARGS(sent)),
                          result);
}

// Lends the iterator that a suspended `yield from` is running, or returns null.
static Value delegate_of(const Generator *self) {
    const Frame *frame = self->frame;
    bool delegating = frame && current_instruction(frame).opcode == OPCODE_YIELD_FROM;
    return delegating && !self->is_running ? frame->slots[frame->top - 1] : NULL_VALUE;
}

// Offers the exception to the delegate. On RUN_FAILED, something is pending for `self` to raise.
static RunStatus throw_into_delegate(Generator *self, Value exception, Value *result) {
    OWNED Value delegate = retain(delegate_of(self));
    bool closing = is_a(exception, &GeneratorExit);
    OWNED Value method = is_null(delegate)
                             ? NULL_VALUE
                             : find_attr(delegate, closing ? NAME("close") : NAME("throw"));
    if (!is_null(method)) {
        self->is_running = true;
        Value returned = closing ? call(method, NO_ARGS) : call(method, ARGS(exception));
        self->is_running = false;
        if (!closing)
            return status_of_call(returned, result);
        release(returned);
    }
    if (!error_pending())
        raise_exception(exception);
    return RUN_FAILED;
}

static RunStatus throw(Generator * self, Value exception, Value *result) {
    *result = NULL_VALUE;
    if (!check_can_resume(self))
        return RUN_FAILED;
    RunStatus status = throw_into_delegate(self, exception, result);
    Frame *frame = self->frame;
    if (status == RUN_YIELDED || !frame)
        return status;
    if (status == RUN_RETURNED) {
        replace(&frame->slots[frame->top - 1], take(result));
        frame->pc++;
    }
    return run(self, result);
}

static inline Value as_call_result(RunStatus status, Value result) {
    if (status != RUN_RETURNED)
        return result;
    OWNED Value returned = result;
    return raise_with(&StopIteration, is_none(returned) ? NULL_VALUE : returned);
}

static Value generator_next(Value self) {
    Value result;
    RunStatus status = send(as_object(self), NONE, &result);
    return status == RUN_RETURNED && is_none(result) ? NULL_VALUE : as_call_result(status, result);
}

static Value generator_send(const Value *args) {
    Value result;
    RunStatus status = send(as_object(args[0]), args[1], &result);
    return as_call_result(status, result);
}

static Value generator_throw(const Value *args) {
    bool needs_making = is_type(args[1]) && is_given(args[2]) && !is_exception(args[2]);
    OWNED Value made = needs_making
                           ? call(args[1], ARGS(args[2]))
                           : retain(is_type(args[1]) && is_given(args[2]) ? args[2] : args[1]);
    OWNED Value exception = is_null(made) ? NULL_VALUE : exception_to_raise(made);
    if (is_null(exception) ||
        (is_given(args[3]) && !set_attr(exception, NAME("__traceback__"), args[3])))
        return NULL_VALUE;
    Value result;
    RunStatus status = throw(as_object(args[0]), exception, &result);
    return as_call_result(status, result);
}

static Value generator_close(const Value *args) {
    OWNED Value exit = call(value_of(&GeneratorExit), NO_ARGS);
    OWNED Value result = NULL_VALUE;
    RunStatus status = is_null(exit) ? RUN_FAILED : throw(as_object(args[0]), exit, &result);
    if (status == RUN_YIELDED)
        return raise_error(&RuntimeError, "generator ignored GeneratorExit");
    return none_if(status == RUN_RETURNED || error_catch(&GeneratorExit));
}

// Only a generator that stands inside `try`, `with` or `yield from` could notice being closed.
static bool generator_needs_finalizing(const Object *object) {
    const Generator *self = (const Generator *)object;
    return self->frame && (bytecode_handler(self->frame->code->bytecode, self->frame->pc) ||
                           !is_null(delegate_of(self)));
}

static void generator_finalize(Value self) {
    release(generator_close(&self));
}

// A running frame's slots count as held from outside the heap, like any other frame's.
static void generator_visit(Object *object, Visit *visit, void *context) {
    const Generator *self = (Generator *)object;
    for (uint32_t i = 0; self->frame && !self->is_running && i < self->frame->top; i++)
        visit(&self->frame->slots[i], context);
}

static void generator_destroy(Object *object) {
    if (((Generator *)object)->frame)
        finish((Generator *)object);
}

static void generator_copy(Object *copy) {
    Generator *self = (Generator *)copy;
    const Frame *original = self->frame;
    if (!original)
        return;
    self->frame = frame_new(original->code);
    self->frame->pc = original->pc;
    self->frame->top = original->top;
    memcpy(self->frame->slots, original->slots, original->top * sizeof(Value));
}

static const Code *code_of(Value generator) {
    const Generator *self = as_object(generator);
    return as_object(field_get(self, &self->code));
}

static Value get_name(Value self) {
    return retain(code_of(self)->name);
}

static Value get_qualified_name(Value self) {
    return retain(code_of(self)->qualified_name);
}

static Value get_running(Value self) {
    return advancing_breaks(self) ? NULL_VALUE
                                  : bool_of(((Generator *)as_object(self))->is_running);
}

static Value get_frame(Value self) {
    return trace_breaks(BREAK_INTROSPECTION, "gi_frame")
               ? NULL_VALUE
               : frame_object(((Generator *)as_object(self))->frame);
}

static Value generator_repr(Value self) {
    if (!address_is_usable(self))
        return NULL_VALUE;
    return str_printf("<generator object %s at %p>", str_text(code_of(self)->qualified_name),
                      as_object(self));
}

Type generator_type = {
    NATIVE_TYPE("generator", Generator),
    .flags = TYPE_WEAKREFABLE,
    .field_count = 1,
    .visit = generator_visit,
    .destroy = generator_destroy,
    .copy = generator_copy,
    .finalize = generator_finalize,
    .needs_finalizing = generator_needs_finalizing,
    .repr = generator_repr,
    .next = generator_next,
    .methods =
        (const NativeDef[]){
            {"send", generator_send, "self, value, /", PURE},
            {"throw", generator_throw, "self, exception, value=, traceback=, /", PURE},
            {"close", generator_close, "self, /", PURE},
            {0},
        },
    .properties =
        (const PropertyDef[]){
            {"__name__", get_name},
            {"__qualname__", get_qualified_name},
            {"gi_frame", get_frame},
            {"gi_running", get_running},
            {FIELD_PROPERTY("gi_code", Generator, code)},
            {0},
        },
};
