// Adding to the tape. Loads read the state from before the trace, so a repeated one is left out.
#include "capture/capture.h"
#include "capture/tracer/trace.h"
#include "interp/object/protocol.h"

struct Emitted {
    struct EmittedKey {
        uint32_t op, a, b, outcome;
        int64_t number;
        uint64_t operand;
    } key;
    Ref ref;
    UT_hash_handle hh;
};

static struct EmittedKey key_of(const TapeInstruction *it) {
    struct EmittedKey key = {it->op, it->a, it->b, it->outcome, it->number};
    if (it->op == TAPE_CONSTANT) {
        key.number = it->constant.tag;
        key.operand = (uint64_t)it->constant.raw.i;
    } else if (it->op == TAPE_APPLY) {
        key.operand = (uintptr_t)it->function;
    } else if (it->op == TAPE_GUARD_APART) {
        key.operand = (uintptr_t)it->details;
    }
    return key;
}

uint64_t source_within(uint64_t parent, uint64_t step) {
    uint64_t mixed = (parent ^ (parent >> 29) ^ step) * 0x9E3779B97F4A7C15U;
    return mixed ^ (mixed >> 32);
}

static uint64_t source_of(struct EmittedKey key) {
    uint64_t source = source_within(source_within(key.op, (uint64_t)key.number), key.operand);
    return source_within(source_within(source, key.a ? fact(key.a)->source : 0),
                         key.b ? fact(key.b)->source : 0);
}

bool source_varies(Ref load, int axis, int64_t bits) {
    if (trace.dry)
        return trace.dry->varies(load, axis, bits);
    uint64_t source = source_within(fact(load)->source, (uint64_t)axis);
    return cache_source_varies(trace.line, source, bits) && capture_options.generalizes;
}

Ref trace_emit(TapeInstruction instruction, Value result, bool *is_new) {
    Tape *tape = &trace.entry->tape;
    struct EmittedKey key = key_of(&instruction);
    Emitted *known = NULL;
    // Keys with the same hash are told apart by comparing them.
    for (;; key.operand++) {
        HASH_FIND(hh, trace.emitted, &key, sizeof key, known);
        if (!known || instruction.op != TAPE_KEY ||
            value_same(tape->code.items[known->ref].constant, instruction.constant))
            break;
    }
    if (is_new)
        *is_new = !known;
    if (known) {
        release(instruction.constant);
        return known->ref;
    }

    known = arena_alloc(&trace.arena, sizeof *known);
    *known = (Emitted){key, (Ref)tape->code.count};
    HASH_ADD(hh, trace.emitted, key, sizeof key, known);
    result.ref = 0;
    if (instruction.op != TAPE_MEASURE)
        instruction.phase = phase_of(
            phase_of(instruction.a) > phase_of(instruction.b) ? instruction.a : instruction.b);
    vec_push(&trace.facts,
             (Fact){retain(result), source_of(key), .is_pinned = instruction.op == TAPE_CONSTANT});
    vec_push(&tape->code, instruction);
    vec_push(&tape->notes,
             (TapeNote){current_position(), .traced = is_number(result) ? result : NULL_VALUE});
    return known->ref;
}

void trace_guard(TapeInstruction guard) {
    trace_emit(guard, NULL_VALUE, NULL);
}

void trace_forget_facts(void) {
    HASH_CLEAR(hh, trace.emitted);
    VEC_EACH (known, &trace.facts) {
        release(known->value);
        if (known->opened)
            release(value_of(known->opened));
    }
    vec_free(&trace.facts);
}
