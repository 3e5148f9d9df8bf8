// Cutting text into pieces, trimming it, and joining pieces up.
#include "interp/object/list.h"
#include "interp/object/text/text.h"
#include "interp/object/tuple.h"

typedef enum { LEFT = 1, RIGHT = 2 } Sides;

// What is left of `text` when `size` bytes are dropped from one side.
static Text drop(Text text, size_t size, Sides side) {
    return side == LEFT ? text_between(text, size, text.size)
                        : text_between(text, 0, text.size - size);
}

// Drops characters from one side for as long as their being in `set` equals `wanted`. A NULL set is
// white space.
ALWAYS_INLINE Text drop_while(Text text, Sides side, const Text *set, bool wanted) {
    while (text.size) {
        size_t edge = side == LEFT ? 0 : text.size;
        int32_t c = side == LEFT ? text_next(text, &edge) : text_previous(text, &edge);
        Text character =
            side == LEFT ? text_between(text, 0, edge) : text_between(text, edge, text.size);
        bool in_set = set ? text_search(*set, character, false) != NOT_FOUND
                          : (c <= ' ' || c > MAX_ASCII) && is_space_character(text.kind, c);
        if (in_set != wanted)
            break;
        text = drop(text, character.size, side);
    }
    return text;
}

static Value strip(const Value *args, unsigned sides) {
    Text text = text_of(args[0]), characters;
    const Text *set = is_given(args[1]) ? &characters : NULL;
    if (set && !text_argument(args[0], args[1], &characters))
        return NULL_VALUE;
    if (sides & LEFT)
        text = drop_while(text, LEFT, set, true);
    if (sides & RIGHT)
        text = drop_while(text, RIGHT, set, true);
    return text_value(text);
}

Value text_strip(const Value *args) {
    return strip(args, LEFT | RIGHT);
}

Value text_lstrip(const Value *args) {
    return strip(args, LEFT);
}

Value text_rstrip(const Value *args) {
    return strip(args, RIGHT);
}

static bool read_separator(const Value *args, Text *separator) {
    return text_argument(args[0], args[1], separator) &&
           (separator->size || fail(&ValueError, "empty separator"));
}

// Moves what lies on one side of the nearest separator from `rest` to `piece`, if there is one.
static bool cut(Text *rest, Text separator, Sides side, Text *piece) {
    size_t at = text_search(*rest, separator, side == RIGHT);
    if (at == NOT_FOUND)
        return false;
    Text before = text_between(*rest, 0, at), after = drop(*rest, at + separator.size, LEFT);
    *piece = side == LEFT ? before : after;
    *rest = side == LEFT ? after : before;
    return true;
}

static void add_piece(List *pieces, Text piece) {
    OWNED Value value = text_value(piece);
    list_append(pieces, value);
}

ALWAYS_INLINE void split_on_space(List *pieces, Text rest, uint64_t cuts, Sides side) {
    for (; (rest = drop_while(rest, side, NULL, true)).size; cuts--) {
        Text after = cuts ? drop_while(rest, side, NULL, false) : drop(rest, rest.size, side);
        add_piece(pieces, drop(rest, after.size, side == LEFT ? RIGHT : LEFT));
        rest = after;
    }
}

static void reverse(Values *values) {
    for (size_t i = 0; i < values->count / 2; i++) {
        Value first = values->items[i];
        values->items[i] = values->items[values->count - 1 - i];
        values->items[values->count - 1 - i] = first;
    }
}

ALWAYS_INLINE Value split(const Value *args, Sides side) {
    int64_t limit = -1;
    if (!optional_int(args[2], &limit))
        return NULL_VALUE;
    OWNED Value result = list_new(NULL, 0);
    List *pieces = as_object(result);
    Text rest = text_of(args[0]), separator, piece;
    if (is_given(args[1])) {
        if (!read_separator(args, &separator))
            return NULL_VALUE;
        for (uint64_t cuts = (uint64_t)limit; cuts && cut(&rest, separator, side, &piece); cuts--)
            add_piece(pieces, piece);
        add_piece(pieces, rest);
    } else {
        split_on_space(pieces, rest, (uint64_t)limit, side);
    }
    if (side == RIGHT)
        reverse(list_edit(pieces));
    return take(&result);
}

Value text_split(const Value *args) {
    return split(args, LEFT);
}

Value text_rsplit(const Value *args) {
    return split(args, RIGHT);
}

static Value partition(const Value *args, Sides side) {
    Text rest = text_of(args[0]), separator, piece;
    if (!read_separator(args, &separator))
        return NULL_VALUE;
    separator.kind = rest.kind;
    if (!cut(&rest, separator, side, &piece)) {
        piece = rest;
        rest.size = separator.size = 0;
    }
    OWNED Value near = text_value(piece), middle = text_value(separator), far = text_value(rest);
    return side == LEFT ? TUPLE(near, middle, far) : TUPLE(far, middle, near);
}

Value text_partition(const Value *args) {
    return partition(args, LEFT);
}

Value text_rpartition(const Value *args) {
    return partition(args, RIGHT);
}

static bool ends_line(TextKind kind, int32_t c) {
    if (c == '\n' || c == '\r')
        return true;
    return kind == TEXT_STR && (c == '\v' || c == '\f' || (c >= 0x1C && c <= 0x1E) || c == 0x85 ||
                                c == 0x2028 || c == 0x2029);
}

Value text_splitlines(const Value *args) {
    int64_t keep_ends = 0;
    if (!optional_int(args[1], &keep_ends))
        return NULL_VALUE;
    Value lines = list_new(NULL, 0);
    Text text = text_of(args[0]);
    size_t start = 0;
    for (size_t offset = 0; offset < text.size;) {
        size_t end = offset;
        int32_t c = text_next(text, &offset);
        if (!ends_line(text.kind, c))
            continue;
        if (c == '\r' && offset < text.size && text.bytes[offset] == '\n')
            offset++;
        add_piece(as_object(lines), text_between(text, start, keep_ends ? offset : end));
        start = offset;
    }
    if (start < text.size)
        add_piece(as_object(lines), drop(text, start, LEFT));
    return lines;
}

Value text_join(const Value *args) {
    OWNED Value items =
        is_exactly(args[1], &list_type) ? retain(args[1]) : list_from_iterable(args[1]);
    if (is_null(items))
        return NULL_VALUE;
    Text separator = text_of(args[0]);
    bool of_str = separator.kind == TEXT_STR, ok = true;
    Buffer out = {0};
    for (size_t i = 0, count = list_length(as_object(items)); ok && i < count; i++) {
        Value item = list_item(as_object(items), i);
        if (of_str ? is_str(item) : is_bytes_like(item))
            ok = (i == 0 || buffer_add_view(&out, separator)) &&
                 buffer_add_view(&out, text_of(item));
        else
            ok = fail(&TypeError, "sequence item %zu: expected %s, %s found", i,
                      of_str ? "str instance" : "a bytes-like object", type_name(item));
    }
    return text_finish(separator.kind, &out, ok);
}
