#include "interp/base/memory.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "interp/base/exit_code.h"

// It is never touched, so it costs only address space.
static _Atomic(void *) reserve;
static atomic_bool is_reserve_spent;
static MemoryHooks hooks;

bool memory_has_room(size_t bytes) {
    void *block = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return block != MAP_FAILED && munmap(block, bytes) == 0;
}

// It waits until there is room to spare, or it would take back what it has just given.
static void refill_reserve(void) {
    void *twice = malloc((size_t)2 * RESERVE_BYTES);
    if (twice && atomic_exchange(&is_reserve_spent, false))
        reserve = realloc(twice, RESERVE_BYTES) ?: twice;
    else
        free(twice);
}

void memory_keep_reserve(MemoryHooks given) {
    hooks = given;
    reserve = malloc(RESERVE_BYTES);
}

static void spend_reserve(void) {
    void *block = atomic_exchange(&reserve, NULL);
    if (block)
        is_reserve_spent = true;
    free(block);
    if (hooks.ran_low)
        hooks.ran_low();
}

void memory_ran_out(void) {
    fflush(stdout);
    fputs("sotto: ", stderr);
    MemoryHooks last = hooks;
    hooks = (MemoryHooks){0}; // in case this runs out too
    if (last.print_place)
        last.print_place();
    fputs("MemoryError: out of memory, with too little left to go on\n", stderr);
    _exit(EXIT_NO_VERDICT);
}

// Evaluates `attempt`, which gives NULL on failure, once or twice.
#define INSIST(attempt)                               \
    ({                                                \
        if (UNLIKELY(is_reserve_spent))               \
            refill_reserve();                         \
        void *got = (attempt);                        \
        if (UNLIKELY(!got))                           \
            spend_reserve();                          \
        got ?: (attempt) ?: (memory_ran_out(), NULL); \
    })

void *xmalloc(size_t size) {
    return INSIST(malloc(size ? size : 1));
}

void *xcalloc(size_t count, size_t size) {
    return INSIST(calloc(count ? count : 1, size ? size : 1));
}

void *xrealloc(void *block, size_t size) {
    return INSIST(realloc(block, size ? size : 1));
}

void *xmemdup(const void *block, size_t size) {
    void *copy = xmalloc(size);
    return size ? memcpy(copy, block, size) : copy;
}

char *xstrdup(const char *text) {
    return xmemdup(text, strlen(text) + 1);
}

PRINTF_LIKE(1, 0) static char *try_format(const char *format, va_list given) {
    va_list arguments;
    va_copy(arguments, given);
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return length < 0 ? NULL : text;
}

char *xformat(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = INSIST(try_format(format, arguments));
    va_end(arguments);
    return text;
}

// Where doubling would not fit, a large array takes small steps, and gives notice before the last.
static size_t bytes_to_add(size_t bytes) {
    enum { SMALL_STEP = RESERVE_BYTES / 4 };
    if (bytes <= SMALL_STEP || memory_has_room(bytes + RESERVE_BYTES))
        return bytes;
    if (!memory_has_room(RESERVE_BYTES))
        spend_reserve();
    return SMALL_STEP;
}

void *vec_grow(void *items, size_t *capacity, size_t needed, size_t element_size) {
    size_t step = *capacity ? bytes_to_add(*capacity * element_size) / element_size : 4;
    *capacity = needed > *capacity + step ? needed : *capacity + step;
    return xrealloc(items, *capacity * element_size);
}

SpareBlock *pool_spare_blocks[POOL_CLASSES];

void *pool_take_fresh(size_t size) {
    enum { SLAB_BYTES = 1 << 16 };
    static char *unused;
    static size_t unused_bytes;

    if (!pool_recycles(size))
        return xmalloc(size);
    size_t rounded = (pool_class(size) + 1) * POOL_STEP;
    if (unused_bytes < rounded) {
        unused = xmalloc(SLAB_BYTES);
        unused_bytes = SLAB_BYTES;
    }
    unused_bytes -= rounded;
    unused += rounded;
    return unused - rounded;
}
