#include "interp/object/excerpt.h"

#include "interp/syntax/source.h"

void source_add_span(const Source *source, Span span, Buffer *out) {
    size_t size, start = out->count;
    const char *c = source_line(source, span.line, &size);
    if (c == source->text && strncmp(c, "\xEF\xBB\xBF", 3) == 0)
        c += 3;
    bool follows_space = false;
    for (uint32_t line = span.line, column = 0; *c && line <= span.end_line;) {
        if (line == span.end_line && column >= span.end_column)
            break;
        const char *next = c + 1;
        while (is_continuation_byte(*next))
            next++;
        bool is_space = strchr(" \t\f\r\n", *c);
        if (!is_space && (line > span.line || column >= span.column)) {
            buffer_add_text(out, follows_space && out->count > start ? " " : "");
            buffer_add(out, c, (size_t)(next - c));
        }
        bool ends_line = *c == '\n' || (*c == '\r' && *next != '\n');
        line += ends_line;
        column = ends_line ? 0 : column + 1;
        follows_space = is_space;
        c = next;
    }
}
