#include "interp/syntax/source.h"

#include <utf8proc.h>

#include "interp/base/limits.h"

static bool starts_with(const char *bytes, size_t size, const char *prefix) {
    return size >= strlen(prefix) && memcmp(bytes, prefix, strlen(prefix)) == 0;
}

// Windows tools save UTF-16, nearly always with a byte order mark. Without one, every other byte of
// ASCII text is NUL.
static bool looks_like_utf16(const char *bytes, size_t size) {
    return starts_with(bytes, size, "\xFF\xFE") || starts_with(bytes, size, "\xFE\xFF") ||
           (size >= 4 && !bytes[0] != !bytes[1] && !bytes[0] == !bytes[2] &&
            !bytes[1] == !bytes[3]);
}

static Cursor copy_with_plain_newlines(Arena *arena, const char *bytes, size_t size) {
    char *text = arena_alloc(arena, size + 2);
    char *end = text;
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] != '\r')
            *end++ = bytes[i];
        else if (i + 1 == size || bytes[i + 1] != '\n')
            *end++ = '\n';
    }
    if (end == text || end[-1] != '\n')
        *end++ = '\n';
    return (Cursor){text, end, 1, 0};
}

static void check_encoding(Cursor cursor, Diagnostic *diagnostic) {
    const char *at = cursor.at;
    while (at < cursor.end && *at) {
        utf8proc_int32_t code_point;
        utf8proc_ssize_t length =
            *at & 0x80 ? utf8proc_iterate((const uint8_t *)at, cursor.end - at, &code_point) : 1;
        if (length < 0)
            break;
        at += length;
    }
    if (at == cursor.end)
        return;
    cursor_skip(&cursor, at - cursor.at);
    if (*at)
        syntax_error(diagnostic, cursor_span(&cursor),
                     "source code is not valid UTF-8 (byte 0x%02x); save the file as UTF-8",
                     (unsigned char)*at);
    else
        syntax_error(diagnostic, cursor_span(&cursor), "source code cannot contain null bytes");
}

bool source_open(Arena *arena, const char *bytes, size_t size, Cursor *cursor,
                 Diagnostic *diagnostic) {
    Span start = {1, 0, 1, 0};
    if (size > LIMIT_SOURCE_BYTES) {
        syntax_error(diagnostic, start, "source code is too long (the limit is %d bytes)",
                     LIMIT_SOURCE_BYTES);
    } else if (looks_like_utf16(bytes, size)) {
        syntax_error(diagnostic, start, "source code is UTF-16; save the file as UTF-8");
    } else {
        size_t mark = starts_with(bytes, size, "\xEF\xBB\xBF") ? 3 : 0;
        *cursor = copy_with_plain_newlines(arena, bytes + mark, size - mark);
        check_encoding(*cursor, diagnostic);
    }
    return !diagnosed(diagnostic);
}
