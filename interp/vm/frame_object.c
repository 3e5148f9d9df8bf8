// Frames as a program sees them.
//
// A frame gets its object when it is first asked for, and holds it from then on. An object that
// outlives its frame keeps what the frame had at the end. A trace runs on copies of frames, so it
// makes no such object, and reads from one only what cannot change.
#include "interp/object/exception.h"
#include "interp/object/native.h"
#include "interp/object/protocol.h"
#include "interp/vm/steps.h"

typedef struct {
    Object head;
    Value code, globals;
    Value back, locals; // once the frame has ended; null if they are not known
    Frame *frame;       // until then
    uint32_t pc;
} FrameObject;

// The objects whose frames have not ended. A frame's `object_number` counts from 1 into this.
static VEC(FrameObject *) attached;

static FrameObject *frame_object_new(Value code, Value globals) {
    FrameObject *self = object_new(&frame_type, 0);
    self->code = retain(code);
    self->globals = retain(globals);
    return self;
}

Value frame_object(Frame *frame) {
    if (!frame)
        return NONE;
    if (!frame->object_number) {
        vec_push(&attached, frame_object_new(value_of(frame->code), frame_globals(frame)));
        vec_last(&attached)->frame = frame;
        frame->object_number = (uint32_t)attached.count;
    }
    return retain(value_of(attached.items[frame->object_number - 1]));
}

static bool may_be_read(const Frame *frame) {
    return !frame || frame->code->source->role != ROLE_BRIDGE || running_role() != ROLE_USER ||
           !is_null(raise_unsupported(&NotImplementedError,
                                      "reading the frame of a hosted caller is not supported"));
}

Value frame_object_for_reader(Frame *frame) {
    return may_be_read(frame) ? frame_object(frame) : NULL_VALUE;
}

void frame_detach(Frame *frame) {
    FrameObject *self = attached.items[frame->object_number - 1];
    FrameObject *last = attached.items[--attached.count];
    attached.items[frame->object_number - 1] = last;
    last->frame->object_number = frame->object_number;
    frame->object_number = 0;

    OWNED Value held = value_of(self);
    self->frame = NULL;
    self->pc = frame->pc;
    if (self->head.refs == 1 || is_tracing())
        return;
    self->locals = frame->has_lost_variables ? NULL_VALUE : frame_locals(frame);
    self->back = frame->code->bytecode->flags & CODE_GENERATOR ? NONE : frame_object(vm.frame);
}

// A traceback does not hold its frame, but the one that is handling its exception can be found.
Value traceback_frame(Value traceback) {
    if (trace_breaks(BREAK_INTROSPECTION, "tb_frame"))
        return NULL_VALUE;
    const Traceback *entry = as_object(traceback);
    for (Frame *frame = vm.frame; frame; frame = frame->caller) {
        Value handled = frame->slots[SLOT_HANDLED];
        if (is_given(handled) && frame->code == as_object(entry->code) &&
            value_same(EXCEPTION_FIELD(handled, traceback), traceback))
            return frame_object(frame);
    }
    OWNED Value globals = is_null(entry->globals) ? dict_new() : retain(entry->globals);
    FrameObject *self = frame_object_new(entry->code, globals);
    self->pc = entry->pc;
    return value_of(self);
}

static Value known(Value v, const char *attribute) {
    return is_null(v) ? raise_unsupported(&NotImplementedError,
                                          "%s of a frame that an exception has left, or that "
                                          "ended in a captured call, is not supported",
                                          attribute)
                      : retain(v);
}

// A suspended generator has no caller.
static Value get_back(Value value) {
    const FrameObject *self = as_object(value);
    if (trace_breaks(BREAK_INTROSPECTION, "f_back"))
        return NULL_VALUE;
    if (!self->frame)
        return known(self->back, "f_back");
    const Frame *running = vm.frame;
    while (running && running != self->frame)
        running = running->caller;
    return running ? frame_object_for_reader(running->caller) : NONE;
}

static Value get_locals(Value value) {
    const FrameObject *self = as_object(value);
    if (trace_breaks(BREAK_INTROSPECTION, "f_locals"))
        return NULL_VALUE;
    if (!self->frame)
        return known(self->locals, "f_locals");
    return may_be_read(self->frame) ? frame_locals(self->frame) : NULL_VALUE;
}

static Value get_builtins(Value value) {
    const FrameObject *self = as_object(value);
    Value choice = dict_get(as_object(field_get(self, &self->globals)), NAME("__builtins__"));
    Value builtins = is_null(choice) ? vm.builtins : builtins_chosen_by(choice);
    return is_null(builtins) ? dict_new() : retain(builtins);
}

static uint32_t pc_of(const FrameObject *self) {
    return self->frame ? self->frame->pc : self->pc;
}

static Position position_of(const FrameObject *self) {
    return code_position(as_object(self->code), pc_of(self));
}

static Value get_line(Value self) {
    return trace_breaks(BREAK_INTROSPECTION, "f_lineno")
               ? NULL_VALUE
               : int_of(position_of(as_object(self)).span.line);
}

static Value get_last_instruction(Value self) {
    return trace_breaks(BREAK_INTROSPECTION, "f_lasti") ? NULL_VALUE
                                                        : int_of(pc_of(as_object(self)));
}

// There is no `sys.settrace`.
static Value get_trace_function(Value self) {
    return NONE;
}

static Value frame_repr(Value self) {
    if (trace_breaks(BREAK_INTROSPECTION, "repr"))
        return NULL_VALUE;
    Position at = position_of(as_object(self));
    return str_printf("<frame at %p, file '%s', line %u, code %s>", as_object(self), at.file,
                      at.span.line, at.function);
}

Type frame_type = {
    NATIVE_TYPE("frame", FrameObject),
    .flags = TYPE_PARTIAL,
    .guard = GUARD_TYPE,
    .field_count = 4,
    .repr = frame_repr,
    .properties =
        (const PropertyDef[]){
            {FIELD_PROPERTY("f_code", FrameObject, code)},
            {FIELD_PROPERTY("f_globals", FrameObject, globals)},
            {"f_back", get_back},
            {"f_locals", get_locals},
            {"f_builtins", get_builtins},
            {"f_lineno", get_line},
            {"f_lasti", get_last_instruction},
            {"f_trace", get_trace_function},
            {0},
        },
};
