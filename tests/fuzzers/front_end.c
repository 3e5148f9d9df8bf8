// A libFuzzer target for the lexer, the parser and the compiler. `./dev fuzzers` builds and runs
// it.
#include <assert.h>

#include "interp/compile/compile.h"

static void compile_as(CompileMode mode, const char *source, size_t size) {
    static FILE *nowhere;
    nowhere = nowhere ?: fopen("/dev/null", "w");
    Arena arena = {0};
    Diagnostic diagnostic = {0};
    const Bytecode *bytecode = compile_source(&arena, source, size, mode, &diagnostic);
    assert(!bytecode == diagnosed(&diagnostic));
    if (bytecode)
        bytecode_print(bytecode, nowhere);
    arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    compile_as(COMPILE_MODULE, (const char *)data, size);
    compile_as(COMPILE_EXPRESSION, (const char *)data, size);
    return 0;
}
