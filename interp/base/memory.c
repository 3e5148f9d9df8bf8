#include "interp/base/memory.h"

#include <stdarg.h>
#include <stdio.h>

#include "interp/base/exit_code.h"

static void *checked(void *block) {
    if (!block) {
        fputs("sotto: out of memory\n", stderr);
        exit(EXIT_NO_VERDICT);
    }
    return block;
}

void *xmalloc(size_t size) {
    return checked(malloc(size ? size : 1));
}

void *xcalloc(size_t count, size_t size) {
    return checked(calloc(count ? count : 1, size ? size : 1));
}

void *xrealloc(void *block, size_t size) {
    return checked(realloc(block, size ? size : 1));
}

void *xmemdup(const void *block, size_t size) {
    void *copy = xmalloc(size);
    return size ? memcpy(copy, block, size) : copy;
}

char *xstrdup(const char *text) {
    return checked(strdup(text));
}

char *xformat(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return checked(length < 0 ? NULL : text);
}

void *vec_grow(void *items, size_t *capacity, size_t needed, size_t element_size) {
    size_t doubled = *capacity ? *capacity * 2 : 4;
    *capacity = needed > doubled ? needed : doubled;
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
