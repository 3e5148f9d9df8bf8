#include "capture/entry.h"

#include "capture/deaths.h"
#include "capture/expiry.h"
#include "interp/object/dict.h"
#include "interp/object/heap.h"
#include "interp/object/tensor_object.h"
#include "interp/tensor/exchange.h"

void entry_release(Entry *entry) {
    if (--entry->users)
        return;
    entry_forget_weak_places(entry);
    VEC_EACH (effect, &entry->effects) {
        release(effect->target);
        release(effect->sought);
        release(effect->key);
        release(effect->value);
    }
    VEC_EACH (code, &entry->broken_codes)
        release(*code);
    template_free(&entry->template);
    if (entry->program)
        program_free(entry->program);
    tape_free(&entry->tape);
    vec_free(&entry->effects);
    vec_free(&entry->broken_codes);
    vec_free(&entry->inputs);
    free(entry);
}

// The working memory of one run, carved from one block.
typedef struct {
    Value *registers, *clones, *operands;
    Number *arguments;
    Tensor **inputs, **results;
} Scratch;

enum { OPERANDS_PER_EFFECT = 3 };

static size_t argument_count(const Entry *entry) {
    size_t count;
    program_arguments(entry->program, &count);
    return count;
}

static size_t scratch_size(const Entry *entry) {
    size_t values = entry->tape.code.count + entry->template.patterns.count +
                    OPERANDS_PER_EFFECT * entry->effects.count;
    return values * sizeof(Value) + argument_count(entry) * sizeof(Number) +
           (entry->inputs.count + entry->template.result_count) * sizeof(Tensor *);
}

static Scratch carve(const Entry *entry, void *block) {
    Scratch scratch = {.registers = block};
    scratch.clones = scratch.registers + entry->tape.code.count;
    scratch.operands = scratch.clones + entry->template.patterns.count;
    scratch.arguments = (Number *)(scratch.operands + OPERANDS_PER_EFFECT * entry->effects.count);
    scratch.inputs = (Tensor **)(scratch.arguments + argument_count(entry));
    scratch.results = scratch.inputs + entry->inputs.count;
    return scratch;
}

static void exchange(Value *a, Value *b) {
    Value held = *a;
    *a = *b;
    *b = held;
}

// Whatever an effect displaces ends up among its operands, to be released once all are applied: a
// finalizer must not see the program half way through.
static void apply(const EntryEffect *effect, Value target, Value key, Value *value) {
    Frame *frame = vm.frame;
    switch (effect->kind) {
    case EFFECT_SLOT:
        if (effect->number >= frame->top)
            frame->slots[effect->number] = NULL_VALUE;
        exchange(&frame->slots[effect->number], value);
        break;
    case EFFECT_ADVANCE:
        frame->pc = (uint32_t)effect->number;
        frame->top = effect->top;
        frame->has_lost_variables |= effect->loses_variables;
        break;
    case EFFECT_ENTER: frame_push(frame_new(as_object(target))); break;
    case EFFECT_FIELD:
        exchange((Value *)((char *)as_object(target) + effect->number), value);
        break;
    case EFFECT_APPEND: list_append(as_object(target), *value); break;
    case EFFECT_KEY: {
        Value displaced = retain(dict_get(as_object(target), key));
        if (is_null(*value))
            dict_delete(as_object(target), key);
        else
            dict_set(as_object(target), key, *value);
        replace(value, displaced);
        break;
    }
    case EFFECT_REWRITE: object_swap(as_object(target), as_object(*value)); break;
    }
}

static void commit(const Entry *entry, const Scratch *scratch) {
    Filling filling = {&entry->template, scratch->registers, scratch->clones};
    template_instantiate(&filling, scratch->results);
    for (size_t i = 0; i < entry->template.hooks.count; i++) {
        Value callable = template_value(&filling, entry->template.hooks.items[i]);
        program_attach_hook(entry->program, i, as_object(retain(callable)));
    }

    // The registers only borrow, so every operand is retained before anything changes.
    Value *operand = scratch->operands;
    VEC_EACH (effect, &entry->effects) {
        *operand++ = retain(template_value(&filling, effect->target));
        *operand++ = retain(template_value(&filling, effect->key));
        *operand++ = retain(template_value(&filling, effect->value));
    }
    operand = scratch->operands;
    VEC_EACH (effect, &entry->effects) {
        apply(effect, operand[0], operand[1], &operand[2]);
        operand += OPERANDS_PER_EFFECT;
    }
    for (const Value *owned = scratch->clones; owned < operand; owned++)
        release(*owned);
}

static bool gather_inputs(const Entry *entry, const Scratch *scratch) {
    for (size_t i = 0; i < entry->inputs.count; i++)
        scratch->inputs[i] = as_tensor(scratch->registers[entry->inputs.items[i]]);
    return program_admits_aliasing(entry->program, scratch->inputs);
}

static void gather_arguments(const Entry *entry, const Scratch *scratch) {
    size_t count;
    const Ref *arguments = program_arguments(entry->program, &count);
    for (size_t i = 0; i < count; i++)
        scratch->arguments[i] = as_number(scratch->registers[arguments[i]]);
}

// Runs all but the last phase of the program, and the late instructions between them.
static EntryOutcome measure(const Entry *entry, const Scratch *scratch, Measurements *known) {
    const Tape *tape = &entry->tape;
    for (size_t i = 0, next = 0; i < known->count && next < tape->late.count; i++)
        if (!tape_run_late(tape, &next, known->items[i], vm.frame, scratch->registers))
            return ENTRY_DIVERGED;
    known->count = 0;
    for (size_t next = 0; next < tape->late.count;) {
        Number measured;
        gather_arguments(entry, scratch);
        if (!program_measure(entry->program, known->count, scratch->inputs, scratch->arguments,
                             &measured))
            return ENTRY_FAULTED;
        vec_push(known, measured);
        if (!tape_run_late(tape, &next, measured, vm.frame, scratch->registers))
            return ENTRY_DIVERGED;
    }
    return ENTRY_RAN;
}

static EntryOutcome run_in(const Entry *entry, const Scratch *scratch, Measurements *known) {
    if (tape_run(&entry->tape, vm.frame, scratch->registers) || !gather_inputs(entry, scratch))
        return ENTRY_MISSED;
    if (entry_would_finalize(entry, scratch->registers))
        return ENTRY_WOULD_FINALIZE;
    EntryOutcome outcome = entry->tape.late.count ? measure(entry, scratch, known) : ENTRY_RAN;
    if (outcome != ENTRY_RAN)
        return outcome;
    gather_arguments(entry, scratch);
    if (vm.depth + entry->frames_entered > vm.depth_limit ||
        !program_run(entry->program, scratch->inputs, scratch->arguments, scratch->results))
        return ENTRY_FAULTED;
    commit(entry, scratch);
    return ENTRY_RAN;
}

EntryOutcome entry_run(Entry *entry, Measurements *known) {
    if (entry_has_expired(entry))
        return ENTRY_MISSED;
    Value local[512];
    size_t size = scratch_size(entry);
    void *block = size <= sizeof local ? local : xmalloc(size);
    Scratch scratch = carve(entry, block);
    Attempt attempt = attempt_begin();
    EntryOutcome outcome = run_in(entry, &scratch, known);
    attempt_end(attempt, outcome == ENTRY_RAN);
    if (outcome != ENTRY_RAN)
        program_give_up(entry->program);
    if (block != local)
        free(block);
    return outcome;
}

// The miss of an entry whose guards all hold.
static Miss explain_unguarded(const Entry *entry) {
    const Type *class = entry_redefined_class(entry);
    if (class)
        return (Miss){xformat("the name or metaclass of %s", class->name), xstrdup("as traced"),
                      xstrdup("changed"), current_position(), MISS_TYPE};
    if (entry->has_lost_object)
        return (Miss){xstrdup("an object that was used by its identity"), xstrdup("alive"),
                      xstrdup("gone"), current_position(), MISS_IDENTITY};
    return (Miss){xstrdup("a tensor that is changed in place or differentiated"),
                  xstrdup("separate"), xstrdup("shared"), current_position(), MISS_ALIAS};
}

// Nothing can be loaded from an object that is gone, so the tape is run only as far as that.
static Tape usable_part(const Tape *tape) {
    Tape part = *tape;
    for (size_t i = part.code.count; i-- > 0;)
        if (tape->code.items[i].op == TAPE_CONSTANT &&
            is_exactly(tape->code.items[i].constant, lost_object.type))
            part.code.count = i;
    return part;
}

Miss entry_explain_miss(const Entry *entry) {
    Value *registers = xcalloc(entry->tape.code.count, sizeof(Value));
    Tape usable = usable_part(&entry->tape);
    Ref failed = tape_run(&usable, vm.frame, registers);
    Miss miss = failed ? tape_explain(&entry->tape, failed, registers) : explain_unguarded(entry);
    miss.entry = entry;
    miss.progress = failed ?: (Ref)usable.code.count;
    free(registers);
    return miss;
}
