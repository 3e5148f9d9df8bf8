#include "capture/agreement/agreement.h"

#include "capture/agreement/blame.h"
#include "capture/agreement/likeness.h"
#include "capture/capture.h"
#include "capture/deaths.h"
#include "capture/expiry.h"
#include "capture/tracer/translate.h"
#include "interp/object/exception.h"
#include "interp/object/heap.h"
#include "interp/object/tensor_object.h"

Disagreements disagreements;
size_t agreement_runs;

// Interprets as many instructions as the entry's trace did, on a copy of the frame.
typedef struct {
    Watcher watcher;
    int64_t steps_left;
    uint32_t start;
    Frame *root, *innermost;
    uint32_t frame_count;
    const ReasonText *broken_by;
    Value exception;
} Rehearsal;

static bool count_down(Watcher *watcher, Frame *frame) {
    Rehearsal *self = (Rehearsal *)watcher;
    return self->steps_left-- > 0 && !(frame == self->root && ends_segment(frame, self->start));
}

static bool let_run(Watcher *watcher, Frame *frame) {
    return true;
}

static Frame *copy_of(const Frame *real, Journal *journal) {
    Frame *copy = frame_new(real->code);
    copy->caller = real->caller;
    copy->pc = real->pc;
    copy->top = real->top;
    for (uint32_t slot = 0; slot < real->top; slot++) {
        copy->slots[slot] = retain(real->slots[slot]);
        vec_push(&journal->held, retain(real->slots[slot]));
    }
    return copy;
}

// What the entry changes must be compared even where the rehearsal leaves it alone.
static void expect_changes(const Entry *entry, const Value *registers) {
    VEC_EACH (effect, &entry->effects)
        if (effect->target.ref)
            journal_expect(effect->kind, as_object(registers[effect->target.ref]), effect->number);
    VEC_EACH (input, &entry->inputs)
        as_tensor(registers[*input]);
}

static Rehearsal rehearse(const Entry *entry, const Value *registers, Journal *journal) {
    static Watcher nested = {let_run};
    Frame *real = vm.frame;
    unsigned depth = vm.depth;
    Rehearsal rehearsal = {{count_down}, entry->steps, real->pc, copy_of(real, journal)};
    nested_watcher = &nested;
    vm.frame = rehearsal.root;
    journal_begin(journal);
    Value unused;
    bool paused = frame_run_watched(rehearsal.root, &unused, &rehearsal.watcher) == RUN_PAUSED;
    rehearsal.exception = error_take();
    rehearsal.innermost = paused ? vm.frame : rehearsal.root;
    rehearsal.frame_count = paused ? vm.depth - depth + 1 : 1;
    vm.frame = real;
    vm.depth = depth;
    expect_changes(entry, registers);
    rehearsal.broken_by = journal_undo(journal);
    return rehearsal;
}

static void rehearsal_free(Rehearsal *rehearsal) {
    release(rehearsal->exception);
    for (Frame *frame = rehearsal->innermost, *caller; rehearsal->frame_count--; frame = caller) {
        caller = frame->caller;
        frame_free(frame);
    }
}

static Difference compare(const Entry *entry, const Rehearsal *rehearsal,
                          const Outcomes *outcomes) {
    Position here = current_position();
    if (rehearsal->broken_by)
        return (Difference){
            xformat("only the interpreter finds that %s", rehearsal->broken_by->meaning), here};
    if (!is_null(rehearsal->exception)) {
        Position raised = exception_position(rehearsal->exception);
        return (Difference){
            xformat("%s is raised only when eager", type_name(rehearsal->exception)),
            raised.file ? raised : here};
    }
    if (rehearsal->frame_count != entry->frames_entered + 1)
        return (Difference){xstrdup("the function takes another path when captured"), here};
    return find_difference(outcomes);
}

static void record(Entry *entry, const Witness *witness, Difference difference) {
    if (!difference.message)
        return;
    bool is_miscompiled = false;
    const Node *node =
        difference.elements ? witness_blame(witness, difference.elements, &is_miscompiled) : NULL;
    Disagreement found = {difference.position, difference.message};
    if (node && node->kind == NODE_OP) {
        found.position = node->position;
        found.message = xformat(is_miscompiled ? "the first op that differs is %s (%s): %s"
                                               : "the graph is wrong up to the op %s (%s): %s",
                                op_info[node->op].name, node->api, difference.message);
        free(difference.message);
    }
    vec_push(&disagreements, found);
    events.mismatches++;
    entry->has_disagreed = true;
}

static EntryOutcome run_after_rehearsal(Entry *entry, const Value *registers, Measurements *known) {
    if (entry_would_finalize(entry, registers)) // once the journal holds things, none would die
        return ENTRY_WOULD_FINALIZE;
    Journal journal = {0};
    uint64_t first_birth = history_births + 1;
    Attempt attempt = attempt_begin();
    Rehearsal rehearsal = rehearse(entry, registers, &journal);
    attempt_end(attempt, false);
    Witness witness;
    witness_begin(&witness, entry->program);
    // The interpreter will run out of memory again, and tell the program.
    bool lacks_memory = !is_null(rehearsal.exception) && is_a(rehearsal.exception, &MemoryError);
    EntryOutcome outcome = lacks_memory ? ENTRY_FAULTED : entry_run(entry, known);
    if (outcome == ENTRY_RAN && rehearsal.broken_by != &break_reasons[BREAK_INTERRUPT]) {
        Outcomes outcomes = {&entry->tape, registers,           &journal,
                             vm.frame,     rehearsal.innermost, rehearsal.frame_count,
                             first_birth};
        agreement_runs++;
        record(entry, &witness, compare(entry, &rehearsal, &outcomes));
    }
    witness_end(&witness);
    rehearsal_free(&rehearsal);
    journal_free(&journal);
    return outcome;
}

EntryOutcome entry_run_checked(Entry *entry, Measurements *known) {
    if (entry->has_disagreed || entry_has_expired(entry))
        return entry_run(entry, known);
    Value *registers = xcalloc(entry->tape.code.count, sizeof(Value));
    EntryOutcome outcome = tape_run(&entry->tape, vm.frame, registers)
                               ? ENTRY_MISSED
                               : run_after_rehearsal(entry, registers, known);
    free(registers);
    return outcome;
}

void note_late_finalizer(Entry *entry) {
    if (!entry->has_disagreed)
        record(entry, NULL,
               (Difference){xformat("the clean-up of a %s runs only after this point when "
                                    "captured, but before it when eager",
                                    latest_noticed_death),
                            current_position()});
}

void note_unequal_exchange(const char *name) {
    static bool has_noted;
    if (has_noted)
        return;
    has_noted = true;
    vec_push(&disagreements,
             (Disagreement){
                 current_position(),
                 xformat("what this rank gives to %s differs between captured and eager", name)});
    events.mismatches++;
}

bool backward_run_checked(Entry *entry, Tensor *const *inputs, const Number *arguments,
                          Tensor **results, Tensor *const *expected) {
    Witness witness;
    witness_begin(&witness, entry->program);
    bool done = program_run(entry->program, inputs, arguments, results);
    agreement_runs += done;
    for (uint32_t i = 0; done && !entry->has_disagreed && i < entry->program->result_count; i++) {
        char *how = describe_tensor_difference(results[i], expected[i]);
        record(entry, &witness,
               (Difference){how ? xformat("a gradient %s", how) : NULL, current_position(),
                            results[i]->storage->data});
        free(how);
    }
    witness_end(&witness);
    return done;
}
