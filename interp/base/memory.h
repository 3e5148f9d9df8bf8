// Allocation, and growable arrays.
//
// Callers never test for NULL. When an allocation fails, a reserve is given up so that it can
// succeed, and the program gets a MemoryError at its next loop or call. A size that the program
// chooses, and the reserve may not cover, is checked before it gets here. Only when the reserve is
// not enough does the process end.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define PRINTF_LIKE(format_at, first) __attribute__((format(printf, format_at, first)))
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

void *xmalloc(size_t size) __attribute__((returns_nonnull));
void *xcalloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *xrealloc(void *block, size_t size) __attribute__((returns_nonnull));
void *xmemdup(const void *block, size_t size) __attribute__((returns_nonnull));
char *xstrdup(const char *text) __attribute__((returns_nonnull));
char *xformat(const char *format, ...) PRINTF_LIKE(1, 2) __attribute__((returns_nonnull));

enum { RESERVE_BYTES = 32 << 20 };

// These may run on any thread, in the middle of anything.
typedef struct {
    void (*ran_low)(void);
    void (*print_place)(void); // on stderr, for the last words
} MemoryHooks;

void memory_keep_reserve(MemoryHooks hooks);

// Whether a block of this size could be had now.
bool memory_has_room(size_t bytes);
_Noreturn void memory_ran_out(void);

// The pool holds what the interpreter makes and drops all the time. Small blocks are cut from slabs
// and recycled by size class, so `pool_free` must be told the size that was asked for. Slabs are
// never given back. Only the main thread may use it.
enum { POOL_STEP = 16, POOL_CLASSES = 64 };

typedef struct __attribute__((may_alias)) SpareBlock {
    struct SpareBlock *next;
} SpareBlock;

extern SpareBlock *pool_spare_blocks[POOL_CLASSES];

static inline size_t pool_class(size_t size) {
    return (size - 1) / POOL_STEP;
}

// AddressSanitizer has to see each block come and go, so under it nothing is recycled.
static inline bool pool_recycles(size_t size) {
#ifdef __SANITIZE_ADDRESS__
    return false;
#else
    return LIKELY(pool_class(size) < POOL_CLASSES);
#endif
}

void *pool_take_fresh(size_t size) __attribute__((returns_nonnull));

// A block with anything in it.
static inline void *pool_take(size_t size) {
    SpareBlock *block = pool_recycles(size) ? pool_spare_blocks[pool_class(size)] : NULL;
    if (UNLIKELY(!block))
        return pool_take_fresh(size);
    pool_spare_blocks[pool_class(size)] = block->next;
    return block;
}

// A zeroed block. The stores are volatile so as not to become a call of `memset`, which costs more.
static inline void *pool_alloc(size_t size) {
    typedef char Step __attribute__((vector_size(POOL_STEP), may_alias));
    if (!pool_recycles(size))
        return xcalloc(1, size);
    Step *block = pool_take(size);
    for (size_t i = 0; i <= pool_class(size); i++)
        ((volatile Step *)block)[i] = (Step){0};
    return block;
}

static inline void pool_free(void *block, size_t size) {
    if (!pool_recycles(size)) {
        free(block);
        return;
    }
    ((SpareBlock *)block)->next = pool_spare_blocks[pool_class(size)];
    pool_spare_blocks[pool_class(size)] = block;
}

// A growable array of T. All zeroes is the empty array.
#define VEC(T)                  \
    struct {                    \
        T *items;               \
        size_t count, capacity; \
    }

// Returns `items` with room for `needed` elements, and updates `capacity`.
void *vec_grow(void *items, size_t *capacity, size_t needed, size_t element_size)
    __attribute__((returns_nonnull));

#define vec_reserve(vec, needed)                                             \
    ((vec)->items = !(vec)->items || (needed) > (vec)->capacity              \
                        ? vec_grow((vec)->items, &(vec)->capacity, (needed), \
                                   sizeof(__typeof__(*(vec)->items)))        \
                        : (vec)->items)

#define vec_push(vec, ...)                               \
    do {                                                 \
        __typeof__(*(vec)->items) pushed_ = __VA_ARGS__; \
        vec_reserve(vec, (vec)->count + 1);              \
        (vec)->items[(vec)->count++] = pushed_;          \
    } while (0)

#define vec_last(vec) ((vec)->items[(vec)->count - 1])
#define vec_free(vec) (free((vec)->items), (vec)->items = NULL, (vec)->count = (vec)->capacity = 0)

// Loops with `item` pointing at each element. The array must not grow meanwhile.
#define VEC_EACH(item, vec)                              \
    for (__typeof__(*(vec)->items) *item = (vec)->items; \
         item && item < (vec)->items + (vec)->count; item++)
