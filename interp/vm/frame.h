// Frames, and running them.
//
// A frame is plain data: code, a program counter and an array of values. Python calls push frames
// without recursing in C, so a whole stack of calls can be paused between any two instructions,
// copied, and picked up again. Graph breaks rest on that.
#pragma once

#include "interp/object/barrier.h"
#include "interp/object/function.h"
#include "interp/vm/vm.h"

enum {
    SLOT_FUNCTION,
    SLOT_NAMESPACE,   // where module and class code keep their names; or a function's `locals()`
    SLOT_CONSTRUCTED, // in a call of `__init__`, the instance that the caller gets
    SLOT_HANDLED,     // the exception that an `except` block of this frame is handling
    FIRST_VARIABLE,   // the variables, and after them the stack
};

struct Frame {
    Frame *caller;
    Code *code;
    uint32_t pc;       // the instruction being run, which in a caller is the call
    uint32_t top;      // how many slots are in use; stale while an instruction runs
    bool begins_trace; // a copy of a real frame, whose slots are holes until they are first used
    bool is_eager;     // it asked not to be captured from here on
    bool has_lost_variables; // an entry left them out, as it is about to return
    uint32_t object_number;  // 0 until the program looks at it (frame_object.c)
    Value slots[];
};

static inline uint32_t stack_base(const Code *code) {
    return FIRST_VARIABLE + code->variable_count;
}

static inline size_t frame_size(const Code *code) {
    return sizeof(Frame) + (FIRST_VARIABLE + 1 + (size_t)code->value_count) * sizeof(Value);
}

// A frame at instruction 0 of code that has had one before. The caller fills its first `given`
// variables; the other slots below the stack are null.
ALWAYS_INLINE Frame *frame_awaiting(Code *code, uint32_t given) {
    Frame *frame = pool_take(frame_size(code));
    *frame = (Frame){.code = as_object(retain(value_of(code))), .top = stack_base(code)};
    for (uint32_t i = 0; i < FIRST_VARIABLE; i++)
        frame->slots[i] = NULL_VALUE;
    for (uint32_t i = given; i < code->variable_count; i++) // not worth a call of `memset`
        *(volatile Value *)&frame->slots[FIRST_VARIABLE + i] = NULL_VALUE;
    return frame;
}

static inline Frame *frame_new(Code *code) {
    if (UNLIKELY(!code->name_caches))
        code_prepare(code);
    return frame_awaiting(code, 0);
}

extern Type frame_type;

// What the program sees of a frame, or None for NULL. No trace may be running.
Value frame_object(Frame *frame);

// The same, for the running code. It refuses the program a frame that is there in place of the
// host's.
Value frame_object_for_reader(Frame *frame);

// Leaves that object on its own, when the frame has been popped for the last time.
void frame_detach(Frame *frame);

ALWAYS_INLINE void frame_free(Frame *frame) {
    Code *code = frame->code;
    if (UNLIKELY(frame->object_number))
        frame_detach(frame);
#pragma GCC unroll 4
    for (uint32_t i = 0; i < FIRST_VARIABLE; i++)
        release(frame->slots[i]);
    for (size_t i = FIRST_VARIABLE; i < frame->top; i++)
        release(frame->slots[i]);
    pool_free(frame, frame_size(code));
    release(value_of(code));
}

static inline Instruction current_instruction(const Frame *frame) {
    return frame->code->instructions[frame->pc];
}

// Lends a slot below the stack.
static inline Value frame_slot(Frame *frame, uint32_t slot) {
    if (UNLIKELY(frame->slots[slot].tag == TAG_HOLE))
        frame->slots[slot] = retain(barriers->load_slot(slot));
    return frame->slots[slot];
}

// Lends the exception that `frame` or one of its callers is handling, or None.
Value exception_handled_by(Frame *frame);

// Lends the globals.
static inline Value frame_globals(Frame *frame) {
    const Function *function = as_object(frame_slot(frame, SLOT_FUNCTION));
    return field_get(function, &function->globals);
}

// What `locals()` returns in the frame.
Value frame_locals(Frame *frame);

// Raises RecursionError, or breaks a trace, and returns false.
bool fail_too_many_frames(void);

// Makes `frame` the innermost one, unless there are too many.
static inline bool frame_push(Frame *frame) {
    if (UNLIKELY(vm.depth >= vm.depth_limit))
        return fail_too_many_frames();
    frame->caller = vm.frame;
    vm.frame = frame;
    vm.depth++;
    return true;
}

// Takes the innermost frame off the stack, without freeing it.
static inline void frame_pop(void) {
    vm.frame = vm.frame->caller;
    vm.depth--;
}

// Starts a call. If that needs Python code to run, sets `*entered` to its frame, not yet pushed,
// and returns None. Otherwise returns the call's result.
Value call_enter(Value callable, Args args, Frame **entered);

// Spreads a tuple and a dict, which may be null, into the arguments of `call_enter`.
Value call_enter_unpacked(Value callable, Value positional, Value keywords, Frame **entered);

// Pushes the frame, runs it to its end and frees it.
Value frame_complete(Frame *frame);

typedef enum { RUN_RETURNED, RUN_YIELDED, RUN_FAILED, RUN_PAUSED } RunStatus;

// Sees each instruction before it runs, and returns false to pause there.
typedef struct Watcher Watcher;
struct Watcher {
    bool (*proceed)(Watcher *self, Frame *frame);
};

// While a trace runs, this watches the frames that run under C code. It cannot pause them.
extern Watcher *nested_watcher;

// Runs from the innermost frame, which is `base` or was called from it, until `base` returns,
// yields or fails; `base` is then popped but not freed. A pending exception is raised at the start.
// A pause leaves all the frames on the stack.
RunStatus frame_run(Frame *base, Value *result);
RunStatus frame_run_watched(Frame *base, Value *result, Watcher *watcher);

// Runs module-like code. A null namespace means the globals.
Value run_code(Value code, Value globals, Value namespace);
