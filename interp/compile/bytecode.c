// Questions that the interpreter and the tracer ask about finished code.
#include "interp/compile/bytecode.h"

#include "interp/base/memory.h"
#include "interp/compile/flow.h"

#define X(name, argument, effect) #name,
const char *const opcode_names[OPCODE_COUNT] = {OPCODES(X)};
#undef X

const Handler *bytecode_handler(const Bytecode *code, uint32_t pc) {
    for (uint32_t low = 0, high = code->handler_count; low < high;) {
        uint32_t middle = (low + high) / 2;
        const Handler *handler = &code->handlers[middle];
        if (pc < handler->start)
            high = middle;
        else if (pc >= handler->end)
            low = middle + 1;
        else
            return handler;
    }
    return NULL;
}

// Liveness

// `model.eval()` is no call of the builtin, so those names count only when loaded as globals.
static bool reaches_frame(const Bytecode *code, Instruction instruction) {
    static const struct {
        const char *name;
        bool is_builtin;
    } ways[] = {{"locals", true},     {"vars", true},      {"dir", true},
                {"eval", true},       {"exec", true},      {"super", true},
                {"_getframe", false}, {"f_locals", false}, {"currentframe", false}};
    if (opcode_arguments[instruction.opcode] != ARG_NAME)
        return false;
    bool is_global =
        instruction.opcode == OPCODE_LOAD_GLOBAL || instruction.opcode == OPCODE_LOAD_NAME;
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        if ((is_global || !ways[i].is_builtin) &&
            strcmp(code->names[instruction.argument], ways[i].name) == 0)
            return true;
    return false;
}

// A set of variables: bit i stands for the variable `first + i`.
typedef uint64_t VariableSet;
enum { SET_CAPACITY = 64 };

// The variables live before instruction `pc`, given those live before each of the others.
static VariableSet live_before(const Bytecode *code, uint32_t pc, const VariableSet *sets,
                               uint32_t first) {
    Instruction at = code->instructions[pc];
    VariableSet live = (opcode_falls_through(at.opcode) ? sets[pc + 1] : 0) |
                       (opcode_jumps(at.opcode) ? sets[at.argument] : 0);
    if (opcode_arguments[at.opcode] == ARG_SLOT && at.argument - first < SET_CAPACITY) {
        // Even a deletion reads its variable, to see that it is bound; and a store to a cell does.
        VariableSet variable = (VariableSet)1 << (at.argument - first);
        live = at.opcode == OPCODE_STORE_FAST ? live & ~variable : live | variable;
    }
    const Handler *handler = bytecode_handler(code, pc);
    return handler ? live | sets[handler->target] : live;
}

static void solve_liveness(const Bytecode *code, VariableSet *sets, uint32_t first) {
    memset(sets, 0, code->instruction_count * sizeof *sets);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t pc = code->instruction_count; pc-- > 0;) {
            VariableSet live = live_before(code, pc, sets, first);
            changed |= live != sets[pc];
            sets[pc] = live;
        }
    }
}

void bytecode_live_variables(const Bytecode *code, uint32_t pc, bool *live) {
    bool keeps_all = false;
    for (uint32_t i = 0; i < code->instruction_count && !keeps_all; i++)
        keeps_all = reaches_frame(code, code->instructions[i]);
    VariableSet *sets = xcalloc(code->instruction_count + 1, sizeof *sets);
    for (uint32_t variable = 0; variable < code->variable_count; variable++) {
        if (!keeps_all && variable % SET_CAPACITY == 0)
            solve_liveness(code, sets, variable);
        live[variable] = keeps_all || (sets[pc] >> variable % SET_CAPACITY & 1);
    }
    free(sets);
}
