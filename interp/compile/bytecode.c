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
