// The tracer says when each instruction begins. What an instruction did is therefore whatever the
// tape, the graph and the stack have gained by the time that the next one begins.
//
// A frame of the library has no steps of its own: its work goes to the instruction that called it.
#include "src/trace/steps.h"

#include "capture/tracer/inspect.h"
#include "interp/object/function.h"
#include "interp/object/native.h"
#include "interp/object/str.h"
#include "interp/tensor/tensor.h"
#include "src/trace/words.h"

// One trace.
typedef struct {
    VEC(TraceStep) steps;
    VEC(Note) notes;
    VEC(ShownInput) inputs;
    size_t instructions; // in hidden frames too
    Ref refs_seen;
    NodeId nodes_seen;
} Attempt;

static Attempt now, before;

// What is known so far of the last step, which is still open.
static struct {
    bool is_in_library, has_called_library;
    VEC(Change) changes;  // whose values can be read once the instruction has made them
    VEC(size_t) entering; // for each depth, the step whose call is in progress
} pending;

static void attempt_free(Attempt *attempt) {
    vec_free(&attempt->steps);
    vec_free(&attempt->notes);
    vec_free(&attempt->inputs);
    *attempt = (Attempt){0};
}

static void forget_changes(void) {
    VEC_EACH (change, &pending.changes) {
        release(change->key);
        release(change->value);
    }
    pending.changes.count = 0;
}

void steps_free(void) {
    attempt_free(&now);
    attempt_free(&before);
    vec_free(&pending.changes);
    vec_free(&pending.entering);
}

// Notes

static void add_note(Note note) {
    if (now.steps.count)
        note.place = story_place(vec_last(&now.steps).code, vec_last(&now.steps).pc);
    vec_push(&now.notes, note);
}

// Until the entry is complete, a guard may get stricter and any load may turn out to be a symbol.
// So these notes get their text only then, and `is_routine` says meanwhile where they were made.
static void note_tape(const Tape *tape) {
    for (; now.refs_seen < tape->code.count; now.refs_seen++) {
        TapeOp op = tape->code.items[now.refs_seen].op;
        add_note((Note){op < TAPE_GUARD_TYPE ? NOTE_SYMBOL : NOTE_GUARD, now.refs_seen,
                        pending.is_in_library});
    }
}

static void note_input(uint32_t index) {
    Buffer name = {0};
    const Tensor *input = traced_input(index, &name);
    ShownInput shown = {story_keep(&name), input->layout};
    for (int axis = 0; axis < shown.layout.rank; axis++)
        shown.layout.shape[axis].ref = traced_symbol(shown.layout.shape[axis].ref);
    vec_push(&now.inputs, shown);
}

static void note_graph(const Graph *graph) {
    bool may_have_written = false;
    for (; now.nodes_seen < graph->nodes.count; now.nodes_seen++) {
        const Node *node = &graph->nodes.items[now.nodes_seen];
        if (node->kind == NODE_INPUT)
            note_input(node->input);
        may_have_written |= node->kind == NODE_OP && (node->op == OP_WRITE || node->op == OP_CAST);
        add_note((Note){NOTE_NODE, now.nodes_seen});
    }
    for (uint32_t i = 0; may_have_written && i < now.inputs.count; i++) {
        const Storage *storage = traced_input(i, NULL)->storage;
        ShownInput *input = &now.inputs.items[i];
        if (storage->version != input->version)
            add_note((Note){NOTE_WRITE, .text = story_format("%s ← %%%u, in place", input->name,
                                                             storage->node)});
        input->version = storage->version;
    }
}

static void note_change(const Change *change) {
    Buffer text = {0};
    Value value = change->kind == EFFECT_FIELD ? *change->field : change->value;
    bool deletes = is_null(value) && change->kind != EFFECT_REWRITE;
    buffer_add_text(&text, deletes ? "del " : "");
    traced_place(change, &text);
    if (change->kind == EFFECT_REWRITE)
        buffer_add_text(&text, " gets new contents");
    else if (!deletes)
        buffer_printf(&text, change->kind == EFFECT_APPEND ? ".append(%s)" : " = %s",
                      show_traced(value)->text);
    add_note((Note){NOTE_WRITE, .text = story_keep(&text)});
}

// An appended item is still in its list when the next change is announced.
static void read_appended_item(void) {
    Change *last = pending.changes.count ? &vec_last(&pending.changes) : NULL;
    if (last && last->kind == EFFECT_APPEND && is_null(last->value))
        last->value = retain(vec_last(&((List *)last->object)->private_items));
}

static void on_change(const Change *change) {
    read_appended_item();
    const Change *last = pending.changes.count ? &vec_last(&pending.changes) : NULL;
    if (last && change->kind == EFFECT_REWRITE && last->kind == EFFECT_REWRITE &&
        last->object == change->object)
        return;
    retain(change->key);
    retain(change->value);
    vec_push(&pending.changes, *change);
}

static void catch_up(void) {
    note_tape(traced_tape());
    note_graph(traced_graph());
    read_appended_item();
    VEC_EACH (change, &pending.changes)
        note_change(change);
    forget_changes();
}

static void on_native_call(const char *title, const NativeDef *def) {
    if (pending.is_in_library || !now.steps.count)
        return;
    for (size_t i = vec_last(&now.steps).first_note; i < now.notes.count; i++)
        if (now.notes.items[i].kind == NOTE_RULE && strcmp(now.notes.items[i].text, title) == 0)
            return;
    note_tape(traced_tape());
    add_note((Note){NOTE_RULE, def->effect, .text = story_format("%s", title)});
}

static const char *rule_text(Effect effect, bool added_nodes, bool was_abandoned) {
    if (effect == BREAKS)
        return "has effects that a trace cannot defer, so it breaks the graph";
    if (effect == GRAPH_OP)
        return was_abandoned ? "is a graph op, but it cannot finish in a trace"
                             : "is a graph op, so it records its work";
    return was_abandoned ? "is pure, so it runs, but it cannot finish in a trace"
           : added_nodes ? "is pure, so it runs now; the tensor ops that it reaches are recorded"
                         : "is pure, so it runs now";
}

// Steps

static ShownList show_slots(const Value *slots, size_t count, bool are_variables) {
    ShownList list = {arena_alloc(&story.arena, count * sizeof(Shown *)), count};
    for (size_t i = 0; i < count; i++)
        if (!are_variables || (!is_null(slots[i]) && slots[i].tag != TAG_HOLE))
            list.items[i] = show_traced(slots[i]);
    return list;
}

static void look_at(const Frame *frame, TraceStep *step) {
    uint32_t base = stack_base(frame->code);
    step->stack = show_slots(frame->slots + base, frame->top - base, false);
    if (story.options.is_for_page)
        step->variables = show_slots(frame->slots + FIRST_VARIABLE, base - FIRST_VARIABLE, true);
}

static void open_step(TraceStep step) {
    step.first_note = now.steps.count ? now.notes.count : 0;
    vec_push(&now.steps, step);
    pending.has_called_library = false;
}

static void close_step(void) {
    TraceStep *step = &vec_last(&now.steps);
    step->end_note = now.notes.count;
    bool added_nodes = false;
    for (size_t i = step->end_note; i-- > step->first_note;) {
        Note *note = &now.notes.items[i];
        added_nodes |= note->kind == NOTE_NODE;
        if (note->kind == NOTE_RULE)
            note->text =
                story_format("%s %s", note->text,
                             rule_text(note->id, added_nodes, step->kind == STEP_ABANDONED));
    }
}

static bool is_visible(const Frame *frame) {
    return !is_library(frame->code) || frame->begins_trace || story.options.shows_library ||
           story_names(frame->code);
}

// All layers share one `__call__`, so it goes by the class of the one that is called.
static void note_library_call(const Frame *frame) {
    if (pending.has_called_library)
        return;
    pending.has_called_library = true;
    const Bytecode *code = frame->code->bytecode;
    bool calls_instance = code->positional_count && strcmp(code->name, "__call__") == 0;
    const char *name = calls_instance
                           ? story_format("%s.__call__", type_name(frame->slots[FIRST_VARIABLE]))
                           : code->qualified_name;
    add_note((Note){NOTE_LIBRARY, .text = story_format("%s, from the library", name)});
}

// A step for the instruction that `frame` is about to run.
static TraceStep step_at(const Frame *frame) {
    Opcode opcode = current_instruction(frame).opcode;
    bool leaves = opcode == OPCODE_RETURN_VALUE || opcode == OPCODE_YIELD_VALUE;
    TraceStep step = {leaves ? STEP_LEAVES : STEP_RUNS, frame->code, frame->pc,
                      .is_in_focus = !story.options.function};
    for (const Frame *callee = frame; !callee->begins_trace; callee = callee->caller)
        step.depth += is_visible(callee);
    for (const Frame *caller = frame; caller && !step.is_in_focus; caller = caller->caller)
        step.is_in_focus = story_names(caller->code);
    look_at(frame, &step);
    return step;
}

// The calls above `depth` have ended, so the instruction that made them goes on.
static void continue_caller(uint32_t depth) {
    close_step();
    TraceStep call = now.steps.items[pending.entering.items[depth]];
    call.kind = STEP_CONTINUES;
    open_step(call);
    pending.has_called_library = true;
}

// Library code that only passes from one call to the next, as `Sequential` does, needs no step.
static bool is_idle(const TraceStep *step) {
    bool has_worked = step->kind != STEP_CONTINUES;
    for (size_t i = step->first_note; i < now.notes.count; i++)
        has_worked |= now.notes.items[i].kind == NOTE_NODE || now.notes.items[i].kind == NOTE_WRITE;
    return !has_worked;
}

// Ends the open step, now that `next` is known to follow it in `frame`.
static void arrive(const Frame *frame, const TraceStep *next) {
    if (next->depth > vec_last(&now.steps).depth && is_idle(&vec_last(&now.steps)))
        now.steps.count--;
    TraceStep *last = &vec_last(&now.steps);
    if (next->depth > last->depth) {
        last->kind = STEP_ENTERS;
        last->text = next->code->bytecode->qualified_name;
        pending.entering.count = last->depth;
        while (pending.entering.count < next->depth)
            vec_push(&pending.entering, now.steps.count - 1);
    } else if (next->depth < last->depth) {
        continue_caller(next->depth);
        last = &vec_last(&now.steps);
    }
    catch_up();
    if (last->kind == STEP_RUNS || last->kind == STEP_CONTINUES) {
        last->stack = next->stack;
        last->variables = next->variables;
    }
    if (current_instruction(frame).opcode == OPCODE_PUSH_EXC_INFO)
        add_note(
            (Note){NOTE_EXCEPTION, .text = story_format("%s is raised, and goes to a handler",
                                                        type_name(frame->slots[frame->top - 1]))});
    close_step();
}

static void on_instruction(const Frame *frame) {
    TracePause pause = trace_pause();
    now.instructions++;
    if (is_visible(frame)) {
        TraceStep next = step_at(frame);
        if (now.steps.count)
            arrive(frame, &next);
        open_step(next);
        pending.is_in_library = false;
    } else {
        if (vec_last(&now.steps).kind == STEP_LEAVES)
            continue_caller(vec_last(&now.steps).depth - 1);
        pending.is_in_library = true;
        note_library_call(frame);
        catch_up();
    }
    trace_continue(pause);
}

static void on_trace_began(const Frame *real) {
    attempt_free(&before);
    before = now;
    now = (Attempt){.refs_seen = 1};
    pending.is_in_library = false;
}

static void on_trace_stopped(void) {
    TracePause pause = trace_pause();
    if (now.steps.count && is_visible(vm.frame)) {
        TraceStep next = step_at(vm.frame);
        arrive(vm.frame, &next);
    } else {
        catch_up();
        if (now.steps.count)
            close_step();
    }
    trace_continue(pause);
}

// The entry will keep the guards of the last instruction, but not its nodes or its changes.
static void on_trace_abandoned(const BreakEvent *event) {
    forget_changes();
    note_tape(traced_tape());
    if (now.steps.count) {
        vec_last(&now.steps).kind = STEP_ABANDONED;
        close_step();
    }
}

Observer step_observer = {
    .trace_began = on_trace_began,
    .tracing = on_instruction,
    .trace_stopped = on_trace_stopped,
    .trace_abandoned = on_trace_abandoned,
    .calling_native = on_native_call,
    .changing = on_change,
};

// The finished translation

// The abandoned trace got further than the one that made the entry, and shows why that stops. So
// its steps are the ones to tell, without what it did after the other's end.
static void prefer_abandoned_trace(void) {
    size_t writes = 0;
    VEC_EACH (note, &now.notes)
        writes += note->kind == NOTE_WRITE;
    VEC_EACH (note, &before.notes) {
        if (note->kind == NOTE_WRITE && !writes)
            note->text = NULL;
        else if (note->kind == NOTE_WRITE)
            writes--;
    }
    Attempt stopped = now;
    now = before;
    before = stopped;
}

static void word_tape_notes(Translation *translation, const Tape *tape) {
    VEC_EACH (note, &translation->notes) {
        if (note->kind == NOTE_SYMBOL && note->id < tape->code.count) {
            note->text = symbol_text(tape, note->id);
            note->is_routine = false;
        } else if (note->kind == NOTE_GUARD && note->id < tape->code.count) {
            Buffer text = {0};
            tape_describe_guard(tape, note->id, &text);
            note->text = story_keep(&text);
            note->is_routine = is_routine_guard(tape, note->id, note->is_routine);
        }
    }
}

// The last step also gets what was added as the entry was completed.
static void drop_wordless_notes(Translation *translation) {
    size_t kept = 0, next = 0;
    VEC_EACH (step, &translation->steps) {
        bool is_last = step == &vec_last(&translation->steps);
        size_t end = is_last ? translation->notes.count : step->end_note;
        for (step->first_note = kept; next < end; next++)
            if (translation->notes.items[next].text)
                translation->notes.items[kept++] = translation->notes.items[next];
        step->end_note = kept;
    }
    translation->notes.count = kept;
}

void steps_finish(Translation *translation, const Entry *entry) {
    if (before.instructions > now.instructions)
        prefer_abandoned_trace();
    note_tape(&entry->tape);
    if (!now.steps.count)
        vec_push(&now.steps, (TraceStep){STEP_ABANDONED, translation->code, translation->pc,
                                         .is_in_focus = !story.options.function});
    VEC_EACH (step, &now.steps)
        vec_push(&translation->steps, *step);
    VEC_EACH (note, &now.notes)
        vec_push(&translation->notes, *note);
    describe_nodes(translation, entry, now.inputs.items);
    word_tape_notes(translation, &entry->tape);
    drop_wordless_notes(translation);
    attempt_free(&now);
    attempt_free(&before);
    words_forget_symbols();
}
