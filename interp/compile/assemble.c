// From emitted instructions to final ones: resolves labels, follows every path to find the depth of
// the stack, drops what no path reaches, and gathers the handlers into ranges.
#include <assert.h>

#include "interp/compile/flow.h"
#include "interp/compile/shortcuts.h"
#include "interp/compile/unit.h"

enum { UNREACHED = -1 };

static bool keeps_condition(Opcode opcode) {
    return opcode == OPCODE_JUMP_IF_FALSE_OR_POP || opcode == OPCODE_JUMP_IF_TRUE_OR_POP;
}

static bool jumps_if_true(Opcode opcode) {
    return opcode == OPCODE_POP_JUMP_IF_TRUE || opcode == OPCODE_JUMP_IF_TRUE_OR_POP;
}

// In `a and b or c`, a false `a` jumps to a second test of `a`. Go straight to where that leads, so
// that `__bool__` runs once, as in CPython, and a tensor condition breaks the graph once.
static void skip_repeated_test(Emitted *jump, const Emitted *target) {
    if (!keeps_condition(target->opcode) && target->opcode != OPCODE_POP_JUMP_IF_FALSE &&
        target->opcode != OPCODE_POP_JUMP_IF_TRUE)
        return;
    bool if_true = jumps_if_true(jump->opcode);
    if (if_true == jumps_if_true(target->opcode)) {
        jump->opcode = target->opcode;
        jump->argument = target->argument;
    } else {
        jump->opcode = if_true ? OPCODE_POP_JUMP_IF_TRUE : OPCODE_POP_JUMP_IF_FALSE;
        jump->argument++;
    }
}

// Goes backward, so that a forward jump finds its target resolved.
static void resolve_labels(Unit *unit) {
    for (size_t pc = unit->code.count; pc-- > 0;) {
        Emitted *emitted = &unit->code.items[pc];
        if (opcode_jumps(emitted->opcode))
            emitted->argument = unit->labels.items[emitted->argument].pc;
        if (keeps_condition(emitted->opcode))
            skip_repeated_test(emitted, &unit->code.items[emitted->argument]);
    }
}

typedef struct {
    int *depths; // before each instruction, or UNREACHED
    int deepest;
    VEC(uint32_t) pending;
} Paths;

static void reach(Paths *paths, uint32_t pc, int depth) {
    assert(depth >= 0 && (paths->depths[pc] == UNREACHED || paths->depths[pc] == depth));
    if (paths->depths[pc] == UNREACHED)
        vec_push(&paths->pending, pc);
    paths->depths[pc] = depth;
    if (depth > paths->deepest)
        paths->deepest = depth;
}

static Paths follow_paths(const Unit *unit) {
    Paths paths = {arena_alloc(unit->scratch, unit->code.count * sizeof(int))};
    for (size_t pc = 0; pc < unit->code.count; pc++)
        paths.depths[pc] = UNREACHED;
    reach(&paths, 0, 0);
    while (paths.pending.count > 0) {
        uint32_t pc = paths.pending.items[--paths.pending.count];
        Emitted at = unit->code.items[pc];
        int depth = paths.depths[pc];
        if (at.handler) {
            LabelSite handler = unit->labels.items[at.handler];
            assert(depth >= (int)handler.depth);
            reach(&paths, handler.pc, handler.depth + 1);
        }
        if (opcode_jumps(at.opcode))
            reach(&paths, at.argument, depth + stack_effect(at.opcode, at.argument, true));
        if (opcode_falls_through(at.opcode))
            reach(&paths, pc + 1, depth + stack_effect(at.opcode, at.argument, false));
        assert(at.opcode != OPCODE_RETURN_VALUE || depth == 1);
    }
    vec_free(&paths.pending);
    return paths;
}

// Returns each instruction's final index, and then their number. One that is dropped, being out of
// reach or a jump to the next, shares the index of the next one kept.
static uint32_t *renumber(const Unit *unit, const int *depths) {
    size_t count = unit->code.count;
    uint32_t *indices = arena_alloc(unit->scratch, (count + 1) * sizeof *indices);
    // First count, for each instruction, those that are kept from there on.
    for (size_t pc = count; pc-- > 0;) {
        Emitted at = unit->code.items[pc];
        bool is_idle = at.opcode == OPCODE_JUMP_FORWARD && indices[at.argument] == indices[pc + 1];
        indices[pc] = indices[pc + 1] + (depths[pc] != UNREACHED && !is_idle);
    }
    uint32_t kept = indices[0];
    for (size_t pc = 0; pc <= count; pc++)
        indices[pc] = kept - indices[pc];
    return indices;
}

void assemble(Unit *unit, Bytecode *code) {
    resolve_labels(unit);
    Paths paths = follow_paths(unit);
    const uint32_t *indices = renumber(unit, paths.depths);
    uint32_t count = indices[unit->code.count];
    Instruction *instructions = arena_alloc(unit->result, count * sizeof *instructions);
    Span *spans = arena_alloc(unit->result, count * sizeof *spans);
    VEC(Handler) handlers = {0};

    for (size_t old = 0; old < unit->code.count; old++) {
        uint32_t pc = indices[old];
        if (pc == indices[old + 1])
            continue;
        Emitted at = unit->code.items[old];
        uint32_t argument = opcode_jumps(at.opcode) ? indices[at.argument] : at.argument;
        instructions[pc] = (Instruction){at.opcode, .argument = argument, .pc = pc};
        spans[pc] = at.span;
        if (!at.handler)
            continue;
        LabelSite site = unit->labels.items[at.handler];
        Handler *last = handlers.count > 0 ? &vec_last(&handlers) : NULL;
        if (last && last->end == pc && last->target == indices[site.pc])
            last->end++;
        else
            vec_push(&handlers, (Handler){pc, pc + 1, indices[site.pc], site.depth});
    }

    mark_shortcuts(instructions, count);
    code->stack_size = paths.deepest;
    code->instruction_count = count;
    code->instructions = instructions;
    code->spans = spans;
    code->handler_count = handlers.count;
    code->handlers = arena_copy(unit->result, handlers.items, handlers.count * sizeof(Handler));
    vec_free(&handlers);
}
