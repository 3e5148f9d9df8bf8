// How strings are stored, made and interned.
//
// A string that is not ASCII ends with a table of *marks*: the offset of every MARK_SPACING-th code
// point. It is filled in when the string is first indexed, and makes indexing take constant time.
#include <uthash.h>

#include "interp/object/text/text.h"

enum { MARK_SPACING = 32 };

// Where the marks start, counting from the first byte of the text.
static size_t marks_offset(size_t size) {
    return (size / sizeof(size_t) + 1) * sizeof(size_t);
}

static size_t storage_size(size_t size, size_t length) {
    size_t marks = size == length ? 0 : length / MARK_SPACING;
    return marks ? marks_offset(size) + marks * sizeof(size_t) : size + 1;
}

static size_t skip_characters(const Str *str, size_t offset, size_t count) {
    while (count)
        count -= !is_continuation_byte(str->bytes[++offset]);
    return offset;
}

size_t str_offset(Str *str, size_t index) {
    if (str->length == str->size)
        return index;
    if (index < MARK_SPACING)
        return skip_characters(str, 0, index);
    size_t *marks = (size_t *)(str->bytes + marks_offset(str->size));
    if (!marks[0])
        for (size_t i = 0; i < str->length / MARK_SPACING; i++)
            marks[i] = skip_characters(str, i ? marks[i - 1] : 0, MARK_SPACING);
    return skip_characters(str, marks[index / MARK_SPACING - 1], index % MARK_SPACING);
}

static size_t count_code_points(const char *bytes, size_t size) {
    return text_count_characters((Text){bytes, size, TEXT_STR, .wide = true});
}

static Str *str_blank(Type *type, size_t size, size_t length) {
    Str *str = object_new(type, storage_size(size, length));
    str->size = size;
    str->length = length;
    return str;
}

Value str_of_type(Type *type, const char *bytes, size_t size) {
    Str *str = str_blank(type, size, count_code_points(bytes, size));
    memcpy(str->bytes, bytes, size);
    return value_of(str);
}

// The string follows it in the same block.
typedef struct {
    UT_hash_handle hh;
} Interned;

static Interned *interned;

// An interned string outlives any trace, so it does not come from `object_new`.
static Value intern(const char *bytes, size_t size) {
    int64_t hash = hash_bytes(bytes, size);
    Interned *entry;
    HASH_FIND_BYHASHVALUE(hh, interned, bytes, size, (unsigned)hash, entry);
    if (entry)
        return value_of(entry + 1);

    size_t length = count_code_points(bytes, size);
    size_t object_size = sizeof(Str) + storage_size(size, length);
    entry = pool_alloc(sizeof *entry + object_size);
    Str *str = (Str *)(entry + 1);
    *str = (Str){.head = IMMORTAL(&str_type), .length = length, .size = size, .hash = hash};
    str->head.flags = OBJECT_INTERNED | OBJECT_FROZEN;
    str->head.size = object_size;
    memcpy(str->bytes, bytes, size);
    HASH_ADD_KEYPTR_BYHASHVALUE(hh, interned, str->bytes, size, (unsigned)hash, entry);
    return value_of(str);
}

Value str_intern(const char *text) {
    return intern(text, strlen(text));
}

Value str_new(const char *bytes, size_t size) {
    static Value characters[MAX_ASCII + 1];
    if (size == 0)
        return retain(NAME(""));
    if (size > 1)
        return str_of_type(&str_type, bytes, size);
    Value *shared = &characters[*bytes & MAX_ASCII];
    if (is_null(*shared))
        *shared = intern(bytes, 1);
    return retain(*shared);
}

Value str_from_text(const char *text) {
    return str_new(text, strlen(text));
}

Value str_from_buffer(Buffer *buffer) {
    Value str = str_new(buffer->items, buffer->count);
    vec_free(buffer);
    return str;
}

Value str_from_code_point(int32_t code_point) {
    Buffer text = {0};
    buffer_add_code_point(&text, code_point);
    return str_from_buffer(&text);
}

Value str_printf(const char *format, ...) {
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    Value str = str_from_system(buffer_text(&text));
    vec_free(&text);
    return str;
}

Value str_concat(const Value *parts, size_t count) {
    size_t size = 0, length = 0;
    for (size_t i = 0; i < count; i++) {
        const Str *part = as_str(parts[i]);
        size += part->size;
        length += part->length;
    }
    if (!check_room_for(size, 1))
        return NULL_VALUE;
    Str *str = str_blank(&str_type, size, length);
    char *end = str->bytes;
    for (size_t i = 0; i < count; i++) {
        const Str *part = as_str(parts[i]);
        end = mempcpy(end, part->bytes, part->size);
    }
    return value_of(str);
}

// A word at a time, each stirred in by a multiplication whose high half is folded back down. The
// result is never negative, so never the -1 that Python avoids.
int64_t hash_bytes(const char *bytes, size_t size) {
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    uint64_t hash = size * golden_ratio;
    for (size_t i = 0; i < size; i += sizeof hash) {
        uint64_t word = 0;
        if (size - i >= sizeof word)
            memcpy(&word, bytes + i, sizeof word);
        else
            for (size_t at = size; at-- > i;)
                word = word << 8 | (uint8_t)bytes[at];
        __uint128_t product = (__uint128_t)(hash ^ word) * golden_ratio;
        hash = (uint64_t)product ^ (uint64_t)(product >> 64);
    }
    return (int64_t)(hash & INT64_MAX);
}

int64_t str_compute_hash(Str *str) {
    return str->hash = hash_bytes(str->bytes, str->size);
}
