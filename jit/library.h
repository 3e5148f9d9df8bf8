// The kernels that one back end has compiled, found by their IR.
//
// The kernels that a graph is first to need are compiled together, as a batch. A batch stays while
// any graph uses a kernel of it, and afterwards until the library has grown large.
#pragma once

#include "jit/emitter.h"

typedef struct Batch Batch;
typedef struct Compiled Compiled;

// All zeroes, but for the emitter, is the empty library.
typedef struct {
    const Emitter *emitter;
    Compiled *by_code[CPU_LEVEL_COUNT][IR_MAX_LANES + 1];
    VEC(Batch *) batches;
    size_t names_given;
} Library;

// The kernels that one graph uses. All zeroes is none.
typedef struct {
    VEC(Compiled *) kernels;
    Batch *fresh; // those that are yet to be compiled
} Loan;

// Takes over the kernel's code, and returns the routine that does the same. It belongs to the
// library, and has machine code once `library_compile` has succeeded.
const Routine *library_borrow(Library *library, Loan *loan, Kernel *kernel);

// Compiles the loan's new kernels, and adds their number to `*count`. Errors are as in `Emitter`.
bool library_compile(Library *library, Loan *loan, size_t *count, char **error);

// The emitter's listing of all the loan's kernels, new or not. The caller frees it.
char *library_list(Library *library, Loan *loan, Listing listing, char **error);

void library_return(Library *library, Loan *loan);
