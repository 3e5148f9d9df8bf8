#include "src/shared/formats/line_hash.h"

#include <inttypes.h>
#include <utf8proc.h>

#include "interp/base/memory.h"

enum { UNITS_HASHED = 100, BASE = 37, END_OF_FILE = 0xFFFF };

typedef VEC(uint16_t) Units;

// UTF-16, without spaces and tabs, and with one kind of line end.
static Units units_of(const char *text, size_t size) {
    Units units = {0};
    for (size_t at = 0; at < size;) {
        utf8proc_int32_t c;
        utf8proc_ssize_t length =
            utf8proc_iterate((const uint8_t *)text + at, (utf8proc_ssize_t)(size - at), &c);
        if (length < 0) {
            vec_push(&units, 0xFFFD);
        } else if (c > 0xFFFF) {
            vec_push(&units, (uint16_t)(0xD800 + ((c - 0x10000) >> 10)));
            vec_push(&units, (uint16_t)(0xDC00 + (c & 0x3FF)));
        } else if (c != ' ' && c != '\t' && !(c == '\n' && at && text[at - 1] == '\r')) {
            vec_push(&units, (uint16_t)(c == '\r' ? '\n' : c));
        }
        at += length < 0 ? 1 : (size_t)length;
    }
    vec_push(&units, END_OF_FILE);
    return units;
}

static uint64_t hash_from(const Units *units, size_t start) {
    uint64_t hash = 0;
    for (size_t i = start; i < start + UNITS_HASHED; i++)
        hash = hash * BASE + (i < units->count ? units->items[i] : 0);
    return hash;
}

// The hash of what begins on the line, and which of the lines with that hash it is.
char *line_hash(const char *text, size_t size, size_t line) {
    Units units = units_of(text, size);
    VEC(uint64_t) hashes = {0};
    vec_push(&hashes, hash_from(&units, 0));
    for (size_t i = 1; i < units.count && hashes.count < line; i++)
        if (units.items[i - 1] == '\n')
            vec_push(&hashes, hash_from(&units, i));
    size_t ordinal = 0;
    VEC_EACH (hash, &hashes)
        ordinal += *hash == vec_last(&hashes);
    char *result = xformat("%" PRIx64 ":%zu", vec_last(&hashes), ordinal);
    vec_free(&hashes);
    vec_free(&units);
    return result;
}
