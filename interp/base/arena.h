// Memory that is freed all at once, for trees and tables that live as long as one job.
#pragma once

#include <stddef.h>

// All zeroes is the empty arena.
typedef struct {
    struct ArenaChunk *newest;
    size_t used;
} Arena;

// The results belong to the arena. `arena_alloc` zeroes; `arena_text` adds a terminator.
void *arena_alloc(Arena *arena, size_t size) __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *block, size_t size);
char *arena_text(Arena *arena, const char *text, size_t length);

void arena_free(Arena *arena);
