#include "interp/syntax/coding.h"

#include <ctype.h>
#include <iconv.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

typedef struct {
    char name[64]; // in lower case, with hyphens; empty if there is no such comment
    Span span;
} Coding;

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

// Reads the name after "coding:" or "coding=" in the comment from `at` to `end`.
static void read_name(const char *at, const char *end, Coding *coding) {
    for (size_t size = 0; at < end && !size; at++) {
        if (!starts_with(at, "coding:") && !starts_with(at, "coding="))
            continue;
        const char *c = at + strlen("coding:");
        for (c += strspn(c, " \t"); isalnum((unsigned char)*c) || (*c && strchr("-_.", *c)); c++)
            if (size + 1 < sizeof coding->name)
                coding->name[size++] = *c == '_' ? '-' : (char)tolower(*c);
    }
}

// The second line counts only if the first holds no code.
static Coding find_coding(const char *at) {
    Coding coding = {0};
    for (uint32_t line = 1; line <= 2 && !*coding.name; line++) {
        at += strspn(at, " \t\f");
        const char *end = at + strcspn(at, "\r\n");
        if (at < end && *at != '#')
            break;
        read_name(at, end, &coding);
        coding.span = (Span){line, 0, line, 0};
        at = end + (starts_with(end, "\r\n") ? 2 : *end != '\0');
    }
    return coding;
}

// Editors add suffixes, as in "utf-8-unix".
static bool is_named(const Coding *coding, const char *name) {
    return starts_with(coding->name, name) && strchr("-", coding->name[strlen(name)]);
}

static const char *convert(Arena *arena, const char *text, size_t *size, const Coding *coding,
                           Diagnostic *diagnostic) {
    enum { MOST_GROWTH = 4 };
    bool is_latin_1 = is_named(coding, "latin-1") || is_named(coding, "iso-latin-1") ||
                      is_named(coding, "iso-8859-1") || strcmp(coding->name, "latin") == 0;
    iconv_t converter = iconv_open("UTF-8", is_latin_1 ? "ISO-8859-1" : coding->name);
    if ((intptr_t)converter == -1) {
        syntax_error(diagnostic, coding->span, "unknown encoding: %s", coding->name);
        return text;
    }
    size_t left = *size, room = MOST_GROWTH * left;
    char *converted = arena_alloc(arena, room + 1), *in = (char *)text, *out = converted;
    bool ok = iconv(converter, &in, &left, &out, &room) != (size_t)-1 &&
              iconv(converter, NULL, NULL, &out, &room) != (size_t)-1;
    iconv_close(converter);
    if (ok) {
        *size = (size_t)(out - converted);
        return converted;
    }
    uint32_t line = 1;
    for (const char *c = text; c < in; c++)
        line += *c == '\n';
    syntax_error(diagnostic, (Span){line, 0, line, 0}, "source code is not valid %s (byte 0x%02x)",
                 coding->name, (unsigned char)*in);
    return text;
}

const char *decode_source(Arena *arena, const char *bytes, size_t *size, Diagnostic *diagnostic) {
    const char *text = arena_text(arena, bytes, *size);
    size_t mark = starts_with(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    Coding coding = find_coding(text + mark);
    if (!*coding.name || is_named(&coding, "utf-8") || is_named(&coding, "utf8"))
        return text;
    if (!mark)
        return convert(arena, text, size, &coding, diagnostic);
    syntax_error(diagnostic, coding.span, "encoding problem: %s with BOM", coding.name);
    return text;
}
