// What str, bytes and bytearray share.
//
// Nearly all of their behaviour is written once, on a `Text`: a run of bytes whose characters are
// code points in a str, and single bytes otherwise. UTF-8 keeps order and never matches part of a
// character, so comparing and searching work on bytes in either case. An *offset* counts bytes and
// an *index* counts characters.
//
// Python code may resize a bytearray, so natives convert their other arguments (which may call
// `__index__`) before they view one.
#pragma once

#include "interp/object/bytes.h"
#include "interp/object/native.h"
#include "interp/object/protocol.h"
#include "interp/object/slice.h"
#include "interp/object/str.h"
#include "interp/syntax/source.h"

enum { MAX_ASCII = 0x7F, MAX_BYTE = 0xFF, MAX_CODE_POINT = 0x10FFFF };

typedef enum { TEXT_STR, TEXT_BYTES, TEXT_BYTEARRAY } TextKind;

typedef struct {
    const char *bytes;
    size_t size;
    TextKind kind;
    bool wide; // a character may take several bytes
} Text;

typedef struct {
    Object head;
    Buffer contents; // terminated, unless it has no storage
} ByteArray;

// Views and characters (text.c). `v` is a str, a bytes or a bytearray.
Text text_of(Value v);
size_t text_length(Value v);

// Views an argument of a method of `self`, or raises TypeError if the two kinds do not mix.
bool text_argument(Value self, Value argument, Text *text);

static inline Text text_between(Text text, size_t start, size_t end) {
    text.bytes += start;
    text.size = end - start;
    return text;
}

// Reads the character at `*offset`, and moves past it.
static inline int32_t text_next(Text text, size_t *offset) {
    int32_t c = (uint8_t)text.bytes[(*offset)++];
    if (!text.wide || c <= MAX_ASCII)
        return c;
    int following = c >= 0xF0 ? 3 : c >= 0xE0 ? 2 : 1;
    for (c &= 0x3F >> following; following; following--)
        c = c << 6 | (text.bytes[(*offset)++] & 0x3F);
    return c;
}

// Moves `*offset` back by one character, and reads it.
static inline int32_t text_previous(Text text, size_t *offset) {
    do
        --*offset;
    while (text.wide && is_continuation_byte(text.bytes[*offset]));
    size_t ahead = *offset;
    return text_next(text, &ahead);
}

size_t text_count_characters(Text text);
Text text_truncate(Text text, size_t length);

// The offset of an index from 0 to the length, in constant time (str.c).
size_t str_offset(Str *str, size_t index);

// Results. These take the kind that the text or the caller names, never a subclass.
Value text_value(Text text);
Value text_from_buffer(TextKind kind, Buffer *buffer);     // empties the buffer
Value text_finish(TextKind kind, Buffer *buffer, bool ok); // the same, or the failure
void buffer_add_character(Buffer *buffer, TextKind kind, int32_t c);
void buffer_fill(Buffer *buffer, TextKind kind, int32_t c, size_t count);

// Fails rather than grow the buffer past the limit on sequences.
bool buffer_add_view(Buffer *buffer, Text text);

Value str_of_type(Type *type, const char *bytes, size_t size);
Value bytearray_new(const char *bytes, size_t size);
int64_t hash_bytes(const char *bytes, size_t size);

// Arguments.
bool acts_as_int(Value v);
bool optional_int(Value v, int64_t *out); // a null `v` leaves `*out` as it is
bool to_byte(Value v, char *byte);

// What a subscript of `self` picks. The slice is a slice object, and the key anything else.
bool text_resolve_slice(Value self, Value slice, SliceRange *range);
bool text_resolve_index(Value self, Value key, size_t *index);

// Slots (text.c, and search.c for `in`).
Value text_compare(CompareOp op, Value self, Value other);
Value text_binary(BinaryOp op, Value left, Value right);
Value text_length_value(Value self);
Value text_get_item(Value self, Value key);
int text_contains(Value self, Value item);
Value text_iter(Value self);

#define TEXT_SLOTS                                                                         \
    .compare = text_compare, .binary = text_binary,                                        \
    .binary_ops = OP_BIT(BINARY_ADD) | OP_BIT(BINARY_MULTIPLY) | OP_BIT(BINARY_REMAINDER), \
    .length = text_length_value, .get_item = text_get_item, .contains = text_contains,     \
    .iter = text_iter

// Literals (quote.c).
Value text_repr(Value self);
void buffer_add_quoted(Buffer *buffer, Text text);
void buffer_add_escape(Buffer *buffer, int32_t c); // \xhh, \uhhhh or \Uhhhhhhhh

// `template % arguments` (percent.c).
Value text_interpolate(Value template, Value arguments);

// Codecs (codecs.c). A null `encoding` is UTF-8, and null `errors` are strict.
Value text_encode(Value str, Value encoding, Value errors);
bool has_codec(const char *name); // The host has the others.
Value text_decode(Value bytes, Value encoding, Value errors);

// Classes of characters (letters.c). Outside a str, only ASCII belongs to any.
bool is_space_character(TextKind kind, int32_t c);
bool is_printable_character(int32_t c);

// The offset of the first or last `needle`, or NOT_FOUND (search.c).
#define NOT_FOUND SIZE_MAX
size_t text_search(Text haystack, Text needle, bool from_right);

// X(name, signature): the methods of all three types, each a function `text_name`.
#define TEXT_METHODS(X)                            \
    /* search.c */                                 \
    X(find, "self, sub, start=, end=, /")          \
    X(rfind, "self, sub, start=, end=, /")         \
    X(index, "self, sub, start=, end=, /")         \
    X(rindex, "self, sub, start=, end=, /")        \
    X(count, "self, sub, start=, end=, /")         \
    X(startswith, "self, prefix, start=, end=, /") \
    X(endswith, "self, suffix, start=, end=, /")   \
    X(removeprefix, "self, prefix, /")             \
    X(removesuffix, "self, suffix, /")             \
    X(replace, "self, old, new, count=, /")        \
    /* split.c */                                  \
    X(split, "self, /, sep=, maxsplit=")           \
    X(rsplit, "self, /, sep=, maxsplit=")          \
    X(splitlines, "self, /, keepends=")            \
    X(partition, "self, sep, /")                   \
    X(rpartition, "self, sep, /")                  \
    X(strip, "self, chars=, /")                    \
    X(lstrip, "self, chars=, /")                   \
    X(rstrip, "self, chars=, /")                   \
    X(join, "self, iterable, /")                   \
    /* justify.c */                                \
    X(ljust, "self, width, fillchar=, /")          \
    X(rjust, "self, width, fillchar=, /")          \
    X(center, "self, width, fillchar=, /")         \
    X(zfill, "self, width, /")                     \
    X(expandtabs, "self, /, tabsize=")             \
    /* letters.c */                                \
    X(isalnum, "self, /")                          \
    X(isalpha, "self, /")                          \
    X(isascii, "self, /")                          \
    X(isdigit, "self, /")                          \
    X(isspace, "self, /")                          \
    X(islower, "self, /")                          \
    X(isupper, "self, /")                          \
    X(istitle, "self, /")                          \
    X(lower, "self, /")                            \
    X(upper, "self, /")                            \
    X(swapcase, "self, /")                         \
    X(capitalize, "self, /")                       \
    X(title, "self, /")

// The same for str alone, as `str_name`.
#define STR_METHODS(X)                    \
    /* letters.c */                       \
    X(isdecimal, "self, /")               \
    X(isnumeric, "self, /")               \
    X(isidentifier, "self, /")            \
    X(isprintable, "self, /")             \
    X(casefold, "self, /")                \
    /* template.c */                      \
    X(format, "self, /, *args, **kwargs") \
    X(format_map, "self, mapping, /")

// The same for bytes and bytearray, as `bytes_name` (bytes.c).
#define BYTES_METHODS(X)                     \
    X(decode, "self, /, encoding=, errors=") \
    X(hex, "self, /, sep=, bytes_per_sep=")  \
    X(translate, "self, table, /, delete=")

#define X(name, signature) Value text_##name(const Value *args);
TEXT_METHODS(X)
#undef X
#define X(name, signature) Value str_##name(const Value *args);
STR_METHODS(X)
#undef X
#define X(name, signature) Value bytes_##name(const Value *args);
BYTES_METHODS(X)
#undef X
Value bytes_fromhex(const Value *args);
Value bytes_maketrans(const Value *args);

// The contents that `bytes(source, encoding, errors)` and `bytearray(...)` start with.
Value bytes_construct(Value source, Value encoding, Value errors);

// What `__bytes__` returns; or null, with no exception pending if there is no such method.
Value bytes_by_method(Value source);

bool bytes_same(const Object *a, const Object *b);

// Rows for the types' tables of methods.
#define TEXT_ROW(name, signature) {#name, text_##name, signature, PURE},
#define STR_ROW(name, signature) {#name, str_##name, signature, PURE},
#define BYTES_ROW(name, signature) {#name, bytes_##name, signature, PURE},
#define BYTES_ROWS                                                                              \
    TEXT_METHODS(TEXT_ROW)                                                                      \
    BYTES_METHODS(BYTES_ROW){"fromhex", bytes_fromhex, "cls, string, /", PURE, CLASS_METHOD}, { \
        "maketrans", bytes_maketrans, "frm, to, /", PURE, STATIC_METHOD                         \
    }
