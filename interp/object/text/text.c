// Views of text, and the operators that make str, bytes and bytearray sequences.
#include "interp/object/text/text.h"

#include "interp/object/int.h"

static bool is_text(Value v) {
    return is_str(v) || is_bytes_like(v);
}

Text text_of(Value v) {
    const Type *layout = native_of(type_of(v));
    if (layout == &str_type) {
        const Str *str = as_str(v);
        return (Text){str->bytes, str->size, TEXT_STR, str->length != str->size};
    }
    Text text = {.kind = layout == &bytes_type ? TEXT_BYTES : TEXT_BYTEARRAY};
    text.bytes = bytes_contents(v, &text.size);
    return text;
}

size_t text_length(Value v) {
    return native_of(type_of(v)) == &str_type ? as_str(v)->length : text_of(v).size;
}

static inline bool kinds_mix(Value a, Value b) {
    return is_str(a) ? is_str(b) : is_bytes_like(a) && is_bytes_like(b);
}

bool text_argument(Value self, Value argument, Text *text) {
    if (kinds_mix(self, argument)) {
        *text = text_of(argument);
        return true;
    }
    if (is_str(self))
        fail(&TypeError, "must be str, not %s", type_name(argument));
    else
        fail(&TypeError, "a bytes-like object is required, not '%s'", type_name(argument));
    return false;
}

size_t text_count_characters(Text text) {
    if (!text.wide)
        return text.size;
    size_t length = 0;
    for (uint64_t word; length + sizeof word <= text.size; length += sizeof word) {
        memcpy(&word, text.bytes + length, sizeof word);
        if (word & 0x8080808080808080U) // the end of a run of ASCII
            break;
    }
    for (size_t i = length; i < text.size; i++)
        length += !is_continuation_byte(text.bytes[i]);
    return length;
}

Text text_truncate(Text text, size_t length) {
    size_t end = 0;
    for (; length && end < text.size; length--)
        text_next(text, &end);
    return text_between(text, 0, end);
}

Value text_value(Text text) {
    switch (text.kind) {
    case TEXT_STR: return str_new(text.bytes, text.size);
    case TEXT_BYTES: return bytes_new(text.bytes, text.size);
    default: return bytearray_new(text.bytes, text.size);
    }
}

Value text_finish(TextKind kind, Buffer *buffer, bool ok) {
    Value result = NULL_VALUE;
    if (ok && check_room_for(buffer->count, 1))
        result = text_value((Text){buffer->items ? buffer->items : "", buffer->count, kind});
    vec_free(buffer);
    return result;
}

Value text_from_buffer(TextKind kind, Buffer *buffer) {
    return text_finish(kind, buffer, true);
}

void buffer_add_character(Buffer *buffer, TextKind kind, int32_t c) {
    if (kind == TEXT_STR && c > MAX_ASCII)
        buffer_add_code_point(buffer, c);
    else
        buffer_add_char(buffer, (char)c);
}

void buffer_fill(Buffer *buffer, TextKind kind, int32_t c, size_t count) {
    if (kind == TEXT_STR && c > MAX_ASCII)
        while (count--)
            buffer_add_code_point(buffer, c);
    else
        buffer_repeat(buffer, (char)c, count);
}

bool buffer_add_view(Buffer *buffer, Text text) {
    if (!check_sequence_size(buffer->count + text.size))
        return false;
    buffer_add(buffer, text.bytes, text.size);
    return true;
}

bool acts_as_int(Value v) {
    return is_int(v) || !is_null(type_lookup(type_of(v), NAME("__index__")));
}

bool optional_int(Value v, int64_t *out) {
    return is_null(v) || to_int64(v, out);
}

bool to_byte(Value v, char *byte) {
    int64_t i = -1;
    if (!to_int64(v, &i) && !error_catch(&OverflowError))
        return false;
    *byte = (char)i;
    return (i >= 0 && i <= MAX_BYTE) || fail(&ValueError, "byte must be in range(0, 256)");
}

// Operators.

Value text_compare(CompareOp op, Value self, Value other) {
    if (!kinds_mix(self, other))
        return retain(NOT_IMPLEMENTED);
    Text a = text_of(self), b = text_of(other);
    if ((op == COMPARE_EQ || op == COMPARE_NE) && a.size != b.size)
        return bool_of(op == COMPARE_NE);
    int order = memcmp(a.bytes, b.bytes, a.size < b.size ? a.size : b.size);
    return bool_of(order_satisfies(op, order ? order : (a.size > b.size) - (a.size < b.size)));
}

static Value concatenate(Value left, Value right) {
    if (is_str(left))
        return str_concat((Value[]){left, right}, 2);
    Text a = text_of(left);
    Buffer out = {0};
    bool ok = buffer_add_view(&out, a) && buffer_add_view(&out, text_of(right));
    return text_finish(a.kind, &out, ok);
}

static Value repeat(Value self, Value count) {
    int64_t times;
    if (!to_int64(count, &times))
        return NULL_VALUE;
    Text text = text_of(self);
    uint64_t size;
    if (__builtin_mul_overflow(text.size, times < 0 ? 0 : times, &size) || size > INT64_MAX)
        return raise_error(&OverflowError, "repeated %s is too long", type_name(self));
    if (!check_room_for(size, 2))
        return NULL_VALUE;
    Buffer out = {0};
    if (text.size == 1)
        buffer_repeat(&out, text.bytes[0], size);
    while (out.count < size)
        buffer_add(&out, text.bytes, text.size);
    return text_from_buffer(text.kind, &out);
}

Value text_binary(BinaryOp op, Value left, Value right) {
    if (op == BINARY_ADD && kinds_mix(left, right))
        return concatenate(left, right);
    if (op == BINARY_REMAINDER && is_text(left))
        return text_interpolate(left, right);
    if (op == BINARY_MULTIPLY && is_text(left) && acts_as_int(right))
        return repeat(left, right);
    if (op == BINARY_MULTIPLY && is_text(right) && acts_as_int(left))
        return repeat(right, left);
    return retain(NOT_IMPLEMENTED);
}

// Subscripts.

Value text_length_value(Value self) {
    return int_of((int64_t)text_length(self));
}

bool text_resolve_slice(Value self, Value slice, SliceRange *range) {
    size_t length = text_length(self);
    return slice_resolve(slice, length, range) &&
           (text_length(self) == length ||
            fail(&RuntimeError, "bytearray changed size while it was being sliced"));
}

bool text_resolve_index(Value self, Value key, size_t *index) {
    const char *noun = is_str(self) ? "string" : native_of(type_of(self))->name;
    int64_t i = INT64_MAX;
    *index = 0;
    if (!acts_as_int(key))
        return fail(&TypeError, "%s indices must be integers, not '%s'", noun, type_name(key));
    if (!to_int64(key, &i) && !error_catch(&OverflowError))
        return false;
    size_t length = text_length(self);
    *index = i < 0 ? length + (size_t)i : (size_t)i;
    return *index < length || fail(&IndexError, "%s index out of range", noun);
}

// The `count` characters of `self` from `index` on.
static inline Text characters_at(Value self, size_t index, size_t count) {
    Text text = text_of(self);
    if (!text.wide)
        return text_between(text, index, index + count);
    Str *str = as_str(self);
    return text_between(text, str_offset(str, index), str_offset(str, index + count));
}

// An item of a str is a str, and any other is an int.
static Value item_value(Text character) {
    return character.kind == TEXT_STR ? text_value(character) : int_of((uint8_t)*character.bytes);
}

Value text_get_item(Value self, Value key) {
    if (key.tag == TAG_INT && is_exactly(self, &str_type)) {
        const Str *str = as_str(self);
        if (str->length == str->size && (uint64_t)int_value(key) < str->size)
            return str_new(str->bytes + int_value(key), 1);
    }
    if (!is_slice(key)) {
        size_t index;
        if (!text_resolve_index(self, key, &index))
            return NULL_VALUE;
        return item_value(characters_at(self, index, 1));
    }
    SliceRange range;
    if (!text_resolve_slice(self, key, &range))
        return NULL_VALUE;
    if (range.step == 1 && range.count)
        return text_value(characters_at(self, (size_t)range.start, range.count));
    Buffer out = {0};
    for (size_t i = 0; i < range.count; i++) {
        Text character = characters_at(self, (size_t)(range.start + (int64_t)i * range.step), 1);
        buffer_add(&out, character.bytes, character.size);
    }
    return text_from_buffer(text_of(self).kind, &out);
}

// Iteration.

typedef struct {
    Object head;
    Value text; // null once it has ended
    size_t offset;
} TextIterator;

static Value iterator_next(Value self) {
    TextIterator *iterator = as_object(self);
    if (is_null(iterator->text))
        return NULL_VALUE;
    Text text = text_of(iterator->text);
    size_t start = iterator->offset;
    if (start >= text.size) {
        replace(&iterator->text, NULL_VALUE);
        return NULL_VALUE;
    }
    text_next(text, &iterator->offset);
    return item_value(text_between(text, start, iterator->offset));
}

#define ITERATOR_TYPE(name) \
    { NATIVE_TYPE(name, TextIterator), .field_count = 1, .next = iterator_next }

static Type iterator_types[] = {
    [TEXT_STR] = ITERATOR_TYPE("str_iterator"),
    [TEXT_BYTES] = ITERATOR_TYPE("bytes_iterator"),
    [TEXT_BYTEARRAY] = ITERATOR_TYPE("bytearray_iterator"),
};

Value text_iter(Value self) {
    TextIterator *iterator = object_new(&iterator_types[text_of(self).kind], 0);
    iterator->text = retain(self);
    return value_of(iterator);
}
