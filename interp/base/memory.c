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

// AddressSanitizer has to see each block come and go, so under it nothing is recycled.
#ifdef __SANITIZE_ADDRESS__
enum { SIZE_CLASSES = 0 };
#else
enum { SIZE_CLASSES = 33 };
#endif
enum { CLASS_STEP = 16, MOST_SPARE_BLOCKS = 1024 };

typedef struct SpareBlock {
    struct SpareBlock *next;
} SpareBlock;

static struct {
    SpareBlock *first;
    size_t count;
} spare[SIZE_CLASSES + 1];

static size_t size_class(size_t size) {
    return (size + CLASS_STEP - 1) / CLASS_STEP;
}

static bool is_recycled(size_t class) {
    return class > 0 && class + 1 <= SIZE_CLASSES;
}

void *pool_alloc(size_t size) {
    size_t class = size_class(size);
    if (!is_recycled(class))
        return xcalloc(1, size);
    SpareBlock *block = spare[class].first;
    if (!block)
        return xcalloc(class, CLASS_STEP);
    spare[class].first = block->next;
    spare[class].count--;
    return memset(block, 0, size);
}

void pool_free(void *block, size_t size) {
    size_t class = size_class(size);
    if (!is_recycled(class) || spare[class].count == MOST_SPARE_BLOCKS) {
        free(block);
        return;
    }
    ((SpareBlock *)block)->next = spare[class].first;
    spare[class].first = block;
    spare[class].count++;
}
