// Sotto with one allocation that fails: the nth that its own code makes, where n is SOTTO_FAIL_AT.
// With n = 0, it prints how many there are. The linker sends the allocator's callers here.
#include "src/sotto.h"

static uint64_t made, doomed;

static bool fails(void) {
    return __atomic_add_fetch(&made, 1, __ATOMIC_RELAXED) == doomed;
}

// NOLINTBEGIN(bugprone-reserved-identifier)
#define WRAP(type, name, parameters, arguments, failure)      \
    type __real_##name parameters;                            \
    type __wrap_##name parameters;                            \
    type __wrap_##name parameters {                           \
        return fails() ? (failure) : __real_##name arguments; \
    }

WRAP(void *, malloc, (size_t size), (size), NULL)
WRAP(void *, calloc, (size_t count, size_t size), (count, size), NULL)
WRAP(void *, realloc, (void *block, size_t size), (block, size), NULL)
WRAP(void *, elements_alloc, (size_t size), (size), NULL)
// NOLINTEND(bugprone-reserved-identifier)

int main(int argc, char **argv) {
    doomed = strtoull(getenv("SOTTO_FAIL_AT") ?: "0", NULL, 10);
    ExitCode code = EXIT_NO_VERDICT;
    const Options *options = options_parse(argc, argv, &code);
    int ending =
        options ? run_with_backend(options, find_backend(options->backend ?: "orc")) : (int)code;
    if (!doomed)
        fprintf(stderr, "%lu\n", (unsigned long)made);
    return ending;
}
