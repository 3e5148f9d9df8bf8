// The type `bytes`, and the methods that it shares with bytearray but not with str.
#include "interp/object/text/text.h"
#include "interp/object/tuple.h"

static Value bytes_of_type(Type *type, const char *bytes, size_t size) {
    Bytes *self = object_new(type, size + 1);
    self->size = size;
    if (size)
        memcpy(self->bytes, bytes, size);
    return value_of(self);
}

Value bytes_new(const char *bytes, size_t size) {
    return bytes_of_type(&bytes_type, bytes, size);
}

Value bytes_from_buffer(Buffer *buffer) {
    Value bytes = bytes_new(buffer->items, buffer->count);
    vec_free(buffer);
    return bytes;
}

const char *bytes_contents(Value v, size_t *size) {
    if (is_bytes(v)) {
        const Bytes *bytes = as_object(v);
        *size = bytes->size;
        return bytes->bytes;
    }
    const ByteArray *array = as_object(v);
    *size = array->contents.count;
    return *size ? array->contents.items : "";
}

Value bytes_from_object(Value source) {
    if (is_bytes_like(source)) {
        Text text = text_of(source);
        return bytes_new(text.bytes, text.size);
    }
    if (is_str(source) || !is_iterable(source))
        return raise_error(&TypeError, "cannot convert '%s' object to bytes", type_name(source));
    Buffer out = {0};
    FOR_EACH (item, source) {
        char byte;
        if (!to_byte(item, &byte) || !buffer_add_view(&out, (Text){&byte, 1}))
            break;
    }
    return text_finish(TEXT_BYTES, &out, !error_pending());
}

Value bytes_construct(Value source, Value encoding, Value errors) {
    if (is_str(source))
        return is_null(encoding) ? raise_error(&TypeError, "string argument without an encoding")
                                 : text_encode(source, encoding, errors);
    if (!is_null(encoding) || !is_null(errors))
        return raise_error(&TypeError, "%s without a string argument",
                           is_null(encoding) ? "errors" : "encoding");
    if (!is_null(source) && !acts_as_int(source))
        return bytes_from_object(source);
    int64_t count = 0;
    if (!optional_int(source, &count))
        return NULL_VALUE;
    if (count < 0)
        return raise_error(&ValueError, "negative count");
    if (!check_room_for((uint64_t)count, 2))
        return NULL_VALUE;
    Buffer zeros = {0};
    buffer_repeat(&zeros, 0, (size_t)count);
    return bytes_from_buffer(&zeros);
}

Value bytes_by_method(Value source) {
    OWNED Value bytes = call_special(source, NAME("__bytes__"), NO_ARGS);
    if (!is_null(bytes) && !is_bytes(bytes))
        return raise_error(&TypeError, "__bytes__ returned non-bytes (type %s)", type_name(bytes));
    return take(&bytes);
}

static Value bytes_instantiate(const Value *args) {
    OWNED Value bytes = NULL_VALUE;
    if (!is_null(args[1]) && is_null(args[2]) && is_null(args[3]))
        bytes = bytes_by_method(args[1]);
    if (is_null(bytes) && !error_pending())
        bytes = bytes_construct(args[1], args[2], args[3]);
    Type *type = as_object(args[0]);
    if (is_null(bytes) || type == &bytes_type)
        return take(&bytes);
    Text text = text_of(bytes);
    return bytes_of_type(type, text.bytes, text.size);
}

static Value bytes_exact(const Value *args) {
    return is_exactly(args[0], &bytes_type) ? retain(args[0]) : bytes_from_object(args[0]);
}

Value bytes_decode(const Value *args) {
    return text_decode(args[0], args[1], args[2]);
}

static bool read_hex_separator(Value given, char *separator) {
    if (!is_str(given) && !is_bytes(given))
        return fail(&TypeError, "sep must be str or bytes.");
    if (text_length(given) != 1)
        return fail(&ValueError, "sep must be length 1.");
    *separator = *text_of(given).bytes;
    return (uint8_t)*separator <= MAX_ASCII || fail(&ValueError, "sep must be ASCII.");
}

// Groups are counted from the right, or from the left if their size is negative.
Value bytes_hex(const Value *args) {
    static const char digits[] = "0123456789abcdef";
    int64_t group = 1;
    char separator = 0;
    bool separated = !is_null(args[1]);
    if (!optional_int(args[2], &group) || (separated && !read_hex_separator(args[1], &separator)))
        return NULL_VALUE;
    Text text = text_of(args[0]);
    Buffer out = {0};
    for (size_t i = 0; i < text.size; i++) {
        if (separated && group && i && (int64_t)(group < 0 ? i : text.size - i) % group == 0)
            buffer_add_char(&out, separator);
        uint8_t byte = (uint8_t)text.bytes[i];
        buffer_add(&out, (char[]){digits[byte / 16], digits[byte % 16]}, 2);
    }
    return text_from_buffer(TEXT_STR, &out);
}

Value bytes_fromhex(const Value *args) {
    if (!is_str(args[1]))
        return raise_error(&TypeError, "fromhex() argument must be str, not %s",
                           type_name(args[1]));
    Text text = text_of(args[1]);
    Buffer out = {0};
    for (size_t i = 0; i < text.size; i++) {
        if (is_space_character(TEXT_BYTES, text.bytes[i]))
            continue;
        char pair[] = {text.bytes[i], text.bytes[i + 1], '\0'};
        size_t digits = strspn(pair, "0123456789abcdefABCDEF");
        if (digits < 2) {
            vec_free(&out);
            return raise_error(&ValueError,
                               "non-hexadecimal number found in fromhex() arg at position %zu",
                               i + digits);
        }
        buffer_add_char(&out, (char)strtol(pair, NULL, 16));
        i++;
    }
    OWNED Value bytes = bytes_from_buffer(&out);
    return call(args[0], ARGS(bytes));
}

Value bytes_translate(const Value *args) {
    Text text = text_of(args[0]), table = {0}, deleted = {""};
    if ((!is_none(args[1]) && !text_argument(args[0], args[1], &table)) ||
        (!is_null(args[2]) && !text_argument(args[0], args[2], &deleted)))
        return NULL_VALUE;
    if (table.bytes && table.size != MAX_BYTE + 1)
        return raise_error(&ValueError, "translation table must be 256 characters long");
    Buffer out = {0};
    for (size_t i = 0; i < text.size; i++)
        if (!memchr(deleted.bytes, text.bytes[i], deleted.size))
            buffer_add_char(&out,
                            table.bytes ? table.bytes[(uint8_t)text.bytes[i]] : text.bytes[i]);
    return text_from_buffer(text.kind, &out);
}

Value bytes_maketrans(const Value *args) {
    if (!is_bytes_like(args[0]) || !is_bytes_like(args[1]))
        return raise_error(&TypeError, "maketrans arguments must be bytes-like objects");
    Text from = text_of(args[0]), to = text_of(args[1]);
    if (from.size != to.size)
        return raise_error(&ValueError, "maketrans arguments must have same length");
    char table[MAX_BYTE + 1];
    for (size_t i = 0; i < sizeof table; i++)
        table[i] = (char)i;
    for (size_t i = 0; i < from.size; i++)
        table[(uint8_t)from.bytes[i]] = to.bytes[i];
    return bytes_new(table, sizeof table);
}

static bool bytes_hash(Value self, int64_t *hash) {
    Text text = text_of(self);
    *hash = hash_bytes(text.bytes, text.size);
    return true;
}

bool bytes_same(const Object *a, const Object *b) {
    Text first = text_of(value_of(a)), second = text_of(value_of(b));
    return first.size == second.size && memcmp(first.bytes, second.bytes, first.size) == 0;
}

static Value bytes_getnewargs(const Value *args) {
    OWNED Value exact = bytes_exact(args);
    return is_null(exact) ? NULL_VALUE : TUPLE(exact);
}

static const NativeDef bytes_methods[] = {
    {"__new__", bytes_instantiate, "cls, /, source=, encoding=, errors=", PURE},
    {"__bytes__", bytes_exact, "self, /", PURE},
    {"__getnewargs__", bytes_getnewargs, "self, /", PURE},
    BYTES_ROWS,
    {0},
};

Type bytes_type = {
    NATIVE_TYPE("bytes", Bytes),
    .flags = TYPE_SUBCLASSABLE | TYPE_SHARED | TYPE_MATCHES_SELF,
    .guard = GUARD_CONTENTS,
    .same = bytes_same,
    .repr = text_repr,
    .hash = bytes_hash,
    TEXT_SLOTS,
    .methods = bytes_methods,
};
