#include "jit/library.h"

#include <uthash.h>

// Each batch holds some memory mappings, of which a process may have only so many.
enum { MOST_BATCHES = 1024 };

struct Batch {
    CpuLevel level;
    VEC(Compiled *) kernels;
    void *compiled;
    size_t loans;
};

struct Compiled {
    Kernel kernel;
    Routine routine;
    Batch *batch;
    char name[32];
    bool is_listed;
    UT_hash_handle hh;
};

static size_t key_bytes(const Kernel *kernel) {
    return kernel->code.count * sizeof(Instruction);
}

static Compiled *add_kernel(Library *library, Batch *batch, const Kernel *kernel) {
    Compiled *compiled = xcalloc(1, sizeof *compiled);
    compiled->kernel = *kernel;
    compiled->routine = (Routine){&compiled->kernel, compiled->name};
    compiled->batch = batch;
    snprintf(compiled->name, sizeof compiled->name, "kernel_%zu", library->names_given++);
    HASH_ADD_KEYPTR(hh, library->by_code[batch->level][kernel->lanes], kernel->code.items,
                    key_bytes(kernel), compiled);
    vec_push(&batch->kernels, compiled);
    return compiled;
}

const Routine *library_borrow(Library *library, Loan *loan, Kernel *kernel) {
    Compiled *compiled;
    HASH_FIND(hh, library->by_code[cpu_level()][kernel->lanes], kernel->code.items,
              key_bytes(kernel), compiled);
    if (compiled) {
        vec_free(&kernel->code);
    } else {
        if (!loan->fresh)
            loan->fresh = xmemdup(&(Batch){cpu_level()}, sizeof(Batch));
        compiled = add_kernel(library, loan->fresh, kernel);
    }
    compiled->batch->loans++;
    vec_push(&loan->kernels, compiled);
    return &compiled->routine;
}

static void batch_free(Library *library, Batch *batch) {
    VEC_EACH (compiled, &batch->kernels) {
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the table holds each of these.
        HASH_DELETE(hh, library->by_code[batch->level][(*compiled)->kernel.lanes], *compiled);
        vec_free(&(*compiled)->kernel.code);
        free(*compiled);
    }
    if (batch->compiled)
        library->emitter->release(batch->compiled);
    vec_free(&batch->kernels);
    free(batch);
}

static void drop_unused_batches(Library *library) {
    size_t kept = 0;
    VEC_EACH (batch, &library->batches)
        if ((*batch)->loans)
            library->batches.items[kept++] = *batch;
        else
            batch_free(library, *batch);
    library->batches.count = kept;
}

// The kernels' routines, each once. The caller frees `routines`.
static Unit unit_of(Compiled *const *kernels, size_t count) {
    Unit unit = {xcalloc(count, sizeof(Routine)), 0, cpu_level(), cpu_level_name(cpu_level())};
    for (size_t i = 0; i < count; i++) {
        if (!kernels[i]->is_listed)
            unit.routines[unit.count++] = kernels[i]->routine;
        kernels[i]->is_listed = true;
    }
    for (size_t i = 0; i < count; i++)
        kernels[i]->is_listed = false;
    return unit;
}

bool library_compile(Library *library, Loan *loan, size_t *count, char **error) {
    Batch *batch = loan->fresh;
    if (!batch)
        return true;
    Unit unit = unit_of(batch->kernels.items, batch->kernels.count);
    batch->compiled = library->emitter->compile(&unit, error);
    for (size_t i = 0; i < unit.count; i++)
        batch->kernels.items[i]->routine.code = unit.routines[i].code;
    free(unit.routines);
    if (!batch->compiled)
        return false;
    if (library->batches.count >= MOST_BATCHES)
        drop_unused_batches(library);
    vec_push(&library->batches, batch);
    loan->fresh = NULL;
    *count += unit.count;
    return true;
}

char *library_list(Library *library, Loan *loan, Listing listing, char **error) {
    Unit unit = unit_of(loan->kernels.items, loan->kernels.count);
    char *text = unit.count ? library->emitter->list(&unit, listing, error) : xstrdup("");
    free(unit.routines);
    return text;
}

void library_return(Library *library, Loan *loan) {
    VEC_EACH (compiled, &loan->kernels)
        (*compiled)->batch->loans--;
    vec_free(&loan->kernels);
    if (loan->fresh)
        batch_free(library, loan->fresh);
    loan->fresh = NULL;
}
