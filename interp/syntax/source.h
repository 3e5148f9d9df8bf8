// Source text, and a cursor that walks it while counting lines and columns.
//
// The text under a cursor is valid UTF-8 with no NUL in it, and its lines end in "\n" alone.
#pragma once

#include "interp/base/arena.h"
#include "interp/syntax/diagnostic.h"

typedef struct {
    const char *at, *end;
    uint32_t line, column;
} Cursor;

// Checks a file's bytes, and points `cursor` at a copy in `arena` that ends with a newline.
bool source_open(Arena *arena, const char *bytes, size_t size, Cursor *cursor,
                 Diagnostic *diagnostic);

static inline bool is_continuation_byte(char byte) {
    return (byte & 0xC0) == 0x80;
}

// The byte `ahead` places on, or NUL past the end.
static inline unsigned char cursor_peek(const Cursor *cursor, size_t ahead) {
    return ahead < (size_t)(cursor->end - cursor->at) ? cursor->at[ahead] : '\0';
}

// Moves on by `count` bytes, or to the end.
static inline void cursor_skip(Cursor *cursor, size_t count) {
    for (; count > 0 && cursor->at < cursor->end; count--) {
        char byte = *cursor->at++;
        cursor->line += byte == '\n';
        cursor->column = byte == '\n' ? 0 : cursor->column + !is_continuation_byte(byte);
    }
}

// Moves past `byte` if it comes next.
static inline bool cursor_accept(Cursor *cursor, char byte) {
    if (cursor_peek(cursor, 0) != (unsigned char)byte)
        return false;
    cursor_skip(cursor, 1);
    return true;
}

static inline Span span_between(const Cursor *start, const Cursor *end) {
    return (Span){start->line, start->column, end->line, end->column};
}

// The span of the one character under the cursor.
static inline Span cursor_span(const Cursor *cursor) {
    return (Span){cursor->line, cursor->column, cursor->line, cursor->column + 1};
}
