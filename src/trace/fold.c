// Folding: one step takes the place of many, and keeps all their notes.
#include "src/trace/steps.h"

enum { ROUNDS_SHOWN = 2 };

typedef struct {
    const TraceStep *steps;
    size_t count;
    const char **folds; // by step: what to say of the fold that begins there, or NULL
    size_t *ends;       // and where it ends
} Folding;

static void add_fold(Folding *folding, size_t first, size_t end, const char *text) {
    if (!folding->folds[first] || folding->ends[first] < end) {
        folding->folds[first] = text;
        folding->ends[first] = end;
    }
}

// The last instruction of what repeats from `head`: a loop, or a function that native code calls
// again and again. It is `head` itself if nothing does.
static uint32_t end_of_round(const Bytecode *code, uint32_t head) {
    uint32_t pc = code->instruction_count - 1;
    while (head && pc > head &&
           (code->instructions[pc].opcode != OPCODE_JUMP_BACKWARD ||
            code->instructions[pc].argument != head))
        pc--;
    return pc;
}

static bool begins_round(const TraceStep *step, const TraceStep *head) {
    return step->depth == head->depth && step->pc == head->pc && step->kind != STEP_CONTINUES;
}

static void fold_rounds(Folding *folding, size_t first) {
    const TraceStep *head = &folding->steps[first];
    uint32_t last_pc = end_of_round(head->code->bytecode, head->pc);
    size_t rounds = 0, fold_from = 0, end = first;
    for (; last_pc != head->pc && end < folding->count; end++) {
        const TraceStep *step = &folding->steps[end];
        if (step->depth < head->depth || step->kind == STEP_ABANDONED ||
            (step->depth == head->depth &&
             (step->code != head->code || step->pc < head->pc || step->pc > last_pc)))
            break;
        if (begins_round(step, head) && rounds++ == ROUNDS_SHOWN)
            fold_from = end;
    }
    // A `for` comes to its head once more, to find that there is nothing left.
    if (rounds && head->pc && folding->steps[end - 1].pc == head->pc &&
        folding->steps[end - 1].depth == head->depth)
        rounds--;
    if (rounds <= ROUNDS_SHOWN + 1)
        return;
    rounds -= ROUNDS_SHOWN;
    add_fold(folding, fold_from, end,
             head->pc ? story_format("%zu more rounds of the loop", rounds)
                      : story_format("%zu more calls of %s", rounds, head->code->bytecode->name));
}

static void fold_recursion(Folding *folding, size_t first) {
    const TraceStep *head = &folding->steps[first];
    size_t active = 0, end = first;
    for (size_t i = first, depth = head->depth; depth && i-- > 0;) {
        if (folding->steps[i].depth < depth) {
            depth = folding->steps[i].depth;
            active += folding->steps[i].code == head->code;
        }
    }
    while (active >= ROUNDS_SHOWN && end < folding->count &&
           folding->steps[end].depth >= head->depth && folding->steps[end].kind != STEP_ABANDONED)
        end++;
    if (end > first)
        add_fold(folding, first, end,
                 story_format("deeper recursion in %s", head->code->bytecode->name));
}

static void find_folds(Folding *folding, size_t first) {
    const TraceStep *step = &folding->steps[first];
    size_t end = first;
    while (end < folding->count && !folding->steps[end].is_in_focus)
        end++;
    if (end > first) {
        add_fold(folding, first, end, story_format("outside %s", story.options.function));
    } else if (!story.options.shows_all && step->kind != STEP_CONTINUES && !folding->folds[first]) {
        if (!step->pc)
            fold_recursion(folding, first);
        fold_rounds(folding, first);
    }
}

void fold_steps(Translation *translation) {
    TraceStep *steps = translation->steps.items;
    size_t count = translation->steps.count;
    Folding folding = {steps, count, xcalloc(count, sizeof(char *)),
                       xcalloc(count, sizeof(size_t))};
    for (size_t i = 0; i < count; i = folding.folds[i] ? folding.ends[i] : i + 1)
        find_folds(&folding, i);

    translation->steps.count = 0;
    for (size_t i = 0; i < count; i = folding.folds[i] ? folding.ends[i] : i + 1) {
        TraceStep step = steps[i];
        if (folding.folds[i]) {
            const TraceStep *last = &steps[folding.ends[i] - 1];
            step.kind = STEP_FOLDED;
            step.text = folding.folds[i];
            step.end_note = last->end_note;
            if (last->code == step.code) {
                step.stack = last->stack;
                step.variables = last->variables;
            }
        }
        steps[translation->steps.count++] = step;
    }
    free(folding.folds);
    free(folding.ends);
}
