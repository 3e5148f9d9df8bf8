#include "interp/base/arena.h"

#include <stdalign.h>

#include "interp/base/memory.h"

enum { CHUNK_BYTES = 16384 };

typedef struct ArenaChunk {
    struct ArenaChunk *older;
    size_t capacity;
    alignas(max_align_t) char bytes[];
} ArenaChunk;

void *arena_alloc(Arena *arena, size_t size) {
    size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (!arena->newest || arena->used + size > arena->newest->capacity) {
        size_t capacity = size > CHUNK_BYTES ? size : CHUNK_BYTES;
        ArenaChunk *chunk = xmalloc(sizeof(ArenaChunk) + capacity);
        *chunk = (ArenaChunk){arena->newest, capacity};
        *arena = (Arena){chunk, 0};
    }
    void *block = arena->newest->bytes + arena->used;
    arena->used += size;
    return memset(block, 0, size);
}

void *arena_copy(Arena *arena, const void *block, size_t size) {
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, block, size) : copy;
}

char *arena_text(Arena *arena, const char *text, size_t length) {
    char *copy = arena_alloc(arena, length + 1);
    return length ? memcpy(copy, text, length) : copy;
}

void arena_free(Arena *arena) {
    while (arena->newest) {
        ArenaChunk *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
    arena->used = 0;
}
