// Text written as the literal that would make it.
#include "interp/object/text/text.h"

void buffer_add_escape(Buffer *buffer, int32_t c) {
    if (c <= MAX_BYTE)
        buffer_printf(buffer, "\\x%02x", c);
    else if (c <= UINT16_MAX)
        buffer_printf(buffer, "\\u%04x", c);
    else
        buffer_printf(buffer, "\\U%08x", c);
}

void buffer_add_quoted(Buffer *buffer, Text text) {
    bool use_double = memchr(text.bytes, '\'', text.size) && !memchr(text.bytes, '"', text.size);
    char quote = use_double ? '"' : '\'';
    if (text.kind != TEXT_STR)
        buffer_add_char(buffer, 'b');
    buffer_add_char(buffer, quote);
    for (size_t offset = 0; offset < text.size;) {
        int32_t c = text_next(text, &offset);
        // A bytearray escapes an apostrophe even where it need not.
        if (c == quote || c == '\\' || (c == '\'' && text.kind == TEXT_BYTEARRAY))
            buffer_printf(buffer, "\\%c", c);
        else if (c == '\n' || c == '\r' || c == '\t')
            buffer_add_text(buffer, c == '\n' ? "\\n" : c == '\r' ? "\\r" : "\\t");
        else if ((text.kind == TEXT_STR || c <= MAX_ASCII) && is_printable_character(c))
            buffer_add_character(buffer, text.kind, c);
        else
            buffer_add_escape(buffer, c);
    }
    buffer_add_char(buffer, quote);
}

Value text_repr(Value self) {
    Buffer out = {0};
    buffer_add_quoted(&out, text_of(self));
    return text_from_buffer(TEXT_STR, &out);
}

Value str_escape_non_ascii(Value text) {
    Text view = text_of(text);
    Buffer out = {0};
    for (size_t offset = 0; offset < view.size;) {
        int32_t c = text_next(view, &offset);
        if (c <= MAX_ASCII)
            buffer_add_char(&out, (char)c);
        else
            buffer_add_escape(&out, c);
    }
    return text_from_buffer(TEXT_STR, &out);
}
