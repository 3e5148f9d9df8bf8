// Methods that pad text to a width.
#include "interp/object/text/text.h"

// How many characters `self` lacks of `width`.
static bool read_margin(Value self, Value width, size_t *margin) {
    int64_t wanted;
    if (!to_int64(width, &wanted))
        return false;
    int64_t length = (int64_t)text_length(self);
    *margin = wanted > length ? (size_t)(wanted - length) : 0;
    return check_room_for((size_t)length + *margin, 2);
}

static Value justify(const Value *args, char align) {
    size_t margin;
    if (!read_margin(args[0], args[1], &margin))
        return NULL_VALUE;
    int32_t fill = ' ';
    if (!is_null(args[2])) {
        Text given;
        if (!text_argument(args[0], args[2], &given))
            return NULL_VALUE;
        if (text_length(args[2]) != 1)
            return raise_error(&TypeError, "The fill character must be exactly one character long");
        fill = text_next(given, &(size_t){0});
    }
    // Centring puts an odd character on the left only if the width is odd too.
    size_t width = text_length(args[0]) + margin;
    size_t left = align == '<' ? 0 : align == '>' ? margin : margin / 2 + (margin & width & 1);
    Text text = text_of(args[0]);
    Buffer out = {0};
    buffer_fill(&out, text.kind, fill, left);
    buffer_add(&out, text.bytes, text.size);
    buffer_fill(&out, text.kind, fill, margin - left);
    return text_from_buffer(text.kind, &out);
}

Value text_ljust(const Value *args) {
    return justify(args, '<');
}

Value text_rjust(const Value *args) {
    return justify(args, '>');
}

Value text_center(const Value *args) {
    return justify(args, '^');
}

Value text_zfill(const Value *args) {
    size_t margin;
    if (!read_margin(args[0], args[1], &margin))
        return NULL_VALUE;
    Text text = text_of(args[0]);
    size_t sign = *text.bytes == '+' || *text.bytes == '-';
    Buffer out = {0};
    buffer_add(&out, text.bytes, sign);
    buffer_repeat(&out, '0', margin);
    buffer_add(&out, text.bytes + sign, text.size - sign);
    return text_from_buffer(text.kind, &out);
}

Value text_expandtabs(const Value *args) {
    int64_t tab_size = 8;
    if (!optional_int(args[1], &tab_size))
        return NULL_VALUE;
    Text text = text_of(args[0]);
    Buffer out = {0};
    size_t column = 0;
    for (size_t offset = 0; offset < text.size;) {
        int32_t c = text_next(text, &offset);
        if (c != '\t') {
            buffer_add_character(&out, text.kind, c);
            column = c == '\n' || c == '\r' ? 0 : column + 1;
        } else if (tab_size > 0) {
            size_t spaces = (size_t)tab_size - column % (size_t)tab_size;
            if (!check_sequence_size(out.count + spaces))
                return text_finish(text.kind, &out, false);
            buffer_repeat(&out, ' ', spaces);
            column += spaces;
        }
    }
    return text_from_buffer(text.kind, &out);
}
