// Sotto with one fault planted in it: the one that SOTTO_FAULT names. With no such variable, it
// lists them. The linker sends calls of a few functions here, and a fault spoils what they pass on.
#include <unistd.h>

#include "capture/deaths.h"
#include "capture/expiry.h"
#include "capture/graph/program.h"
#include "capture/tracer/translate.h"
#include "planted.h"
#include "src/sotto.h"

static const char *planted;

bool is_planted(const char *fault) {
    return strcmp(planted, fault) == 0;
}

static const char *const faults[] = {
    "dropped-value-guard",   // a number, string or bool may have changed
    "dropped-compare-guard", // a branch on a symbolic number may go the other way
    "dropped-keys-guard",    // a dict may have other keys
    "dropped-alias-guard",   // two objects may have become one, or one two
    "lost-append",           // to a list from outside
    "lost-delete",           // of a key or an attribute
    "lost-cell-write",       // or that of any other field
    "lost-tensor-write",     // in place, to an input
    "lost-variable",         // at a break, the last variable that was assigned
    "late-finalizer",        // an entry runs although it drops an object that has one
    "kept-alive",            // the cache holds the objects that it names
    "unnoticed-renaming",    // of a class
    "shared-inputs",         // an input that is written may share its memory with another
    "frozen-scalar",         // a symbolic number keeps the value that it was traced with
    "wrong-vector-tail",     // the last, partial vector of a row is loaded from the row's start
    "unmasked-reduction",    // lanes past the end of a row join its reduction
    "fused-multiply-add",    // a product and a sum are rounded once
    "unnoticed-nan",         // a test for NaN never holds
    "crash",                 // in any graph with a matrix product
    "hang",                  // likewise
};

static bool drops_guard(TapeOp op) {
    return (op == TAPE_GUARD_VALUE && is_planted("dropped-value-guard")) ||
           (op == TAPE_GUARD_COMPARE && is_planted("dropped-compare-guard")) ||
           (op == TAPE_GUARD_KEYS && is_planted("dropped-keys-guard")) ||
           ((op == TAPE_GUARD_ALIAS || op == TAPE_GUARD_APART) &&
            is_planted("dropped-alias-guard"));
}

static bool loses_effect(const EntryEffect *effect) {
    return (effect->kind == EFFECT_APPEND && is_planted("lost-append")) ||
           (effect->kind == EFFECT_KEY && is_null(effect->value) && is_planted("lost-delete")) ||
           (effect->kind == EFFECT_FIELD && is_planted("lost-cell-write"));
}

static void lose_variable(Entry *entry, const Frame *frame) {
    EntryEffect *last = NULL;
    for (EntryEffect *it = entry->effects.items; it->kind == EFFECT_SLOT; it++)
        if (it->number >= FIRST_VARIABLE && it->number < stack_base(frame->code) &&
            frame->code->bytecode->variables[it->number - FIRST_VARIABLE].kind == VARIABLE_LOCAL)
            last = it;
    if (last)
        replace(&last->value, NULL_VALUE);
}

static void spoil_entry(Entry *entry) {
    VEC_EACH (instruction, &entry->tape.code)
        if (drops_guard(instruction->op))
            instruction->op = TAPE_CONSTANT;
    size_t kept = 0;
    VEC_EACH (effect, &entry->effects)
        if (loses_effect(effect)) {
            release(effect->key);
            release(effect->sought);
            release(effect->value);
        } else {
            entry->effects.items[kept++] = *effect;
        }
    entry->effects.count = kept;
}

static void spoil_program(Program *program) {
    Graph *graph = &program->graph;
    for (NodeId id = 0; id < graph->nodes.count; id++) {
        Node *node = &graph->nodes.items[id];
        uint32_t output =
            node->kind == NODE_INPUT ? program->storages.items[node->input].output : 0;
        if (output && is_planted("lost-tensor-write"))
            graph->outputs.items[output - 1] = id;
        if (node->kind == NODE_OP && node->op == OP_FILL && is_planted("frozen-scalar"))
            node->numbers[0].ref = 0;
        if (node->kind == NODE_OP && node->op == OP_MATMUL && is_planted("crash"))
            abort();
        while (node->kind == NODE_OP && node->op == OP_MATMUL && is_planted("hang"))
            pause();
    }
    if (is_planted("shared-inputs"))
        program->writes_inputs = false;
}

// NOLINTBEGIN(bugprone-reserved-identifier)
__typeof__(translate) __real_translate, __wrap_translate;
__typeof__(program_compile) __real_program_compile, __wrap_program_compile;
__typeof__(entry_would_finalize) __real_entry_would_finalize, __wrap_entry_would_finalize;
__typeof__(entry_hold_weakly) __real_entry_hold_weakly, __wrap_entry_hold_weakly;
__typeof__(entry_redefined_class) __real_entry_redefined_class, __wrap_entry_redefined_class;

bool __wrap_entry_would_finalize(const Entry *entry, const Value *registers) {
    return !is_planted("late-finalizer") && __real_entry_would_finalize(entry, registers);
}

void __wrap_entry_hold_weakly(Entry *entry) {
    if (!is_planted("kept-alive"))
        __real_entry_hold_weakly(entry);
}

const Type *__wrap_entry_redefined_class(const Entry *entry) {
    return is_planted("unnoticed-renaming") ? NULL : __real_entry_redefined_class(entry);
}

Entry *__wrap_translate(Frame *frame) {
    Entry *entry = __real_translate(frame);
    spoil_entry(entry);
    if (entry->breaks && is_planted("lost-variable"))
        lose_variable(entry, frame);
    return entry;
}

bool __wrap_program_compile(Program *program, Backend *backend, char **error) {
    spoil_program(program);
    return __real_program_compile(program, backend, error);
}
// NOLINTEND(bugprone-reserved-identifier)

int main(int argc, char **argv) {
    planted = getenv("SOTTO_FAULT");
    for (size_t i = 0; !planted && i < COUNT_OF(faults); i++)
        puts(faults[i]);
    ExitCode code = EXIT_PASSED;
    const Options *options = planted ? options_parse(argc, argv, &code) : NULL;
    if (!options)
        return code;
    Backend *backend = find_backend(options->backend ?: "orc");
    return backend ? run_with_backend(options, backend) : EXIT_NO_VERDICT;
}
