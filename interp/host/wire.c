#include "interp/host/wire.h"

#include "interp/object/bytes.h"
#include "interp/object/list.h"
#include "interp/object/numbers/big.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"

enum { DIGIT_BYTES = 2, DIGIT_BITS = 15, UNUSED_BITS = 8 * DIGIT_BYTES - DIGIT_BITS };

static void write_head(Buffer *out, char code, int64_t number) {
    buffer_add_char(out, code);
    buffer_add(out, (const char *)&(int32_t){(int32_t)number}, sizeof(int32_t));
}

static void write_big(Buffer *out, mpz_srcptr z) {
    size_t digits = (big_bit_length(z) + DIGIT_BITS - 1) / DIGIT_BITS;
    write_head(out, 'l', mpz_sgn(z) * (int64_t)digits);
    buffer_repeat(out, 0, digits * DIGIT_BYTES);
    mpz_export(out->items + out->count - digits * DIGIT_BYTES, NULL, -1, DIGIT_BYTES, -1,
               UNUSED_BITS, z);
}

static void write_items(Buffer *out, char code, const Value *items, size_t count) {
    write_head(out, code, (int64_t)count);
    for (size_t i = 0; i < count; i++)
        wire_write(out, items[i]);
}

void wire_write(Buffer *out, Value v) {
    if (is_bool(v)) {
        buffer_add_char(out, bool_value(v) ? 'T' : 'F');
    } else if (v.tag == TAG_INT && int_value(v) == (int32_t)int_value(v)) {
        write_head(out, 'i', int_value(v));
    } else if (is_int(v)) {
        write_big(out, VIEW(v));
    } else if (v.tag == TAG_FLOAT) {
        buffer_add_char(out, 'g');
        double f = as_number(v).unguarded.f;
        buffer_add(out, (const char *)&f, sizeof f);
    } else if (is_str(v) || is_bytes(v)) {
        size_t size = is_str(v) ? as_str(v)->size : 0;
        const char *bytes = is_str(v) ? str_text(v) : bytes_contents(v, &size);
        write_head(out, is_str(v) ? 'u' : 's', (int64_t)size);
        buffer_add(out, bytes, size);
    } else if (is_tuple(v)) {
        write_items(out, '(', as_tuple(v)->items, as_tuple(v)->length);
    } else if (is_list(v)) {
        const Values *items = list_edit(as_object(v));
        write_items(out, '[', items->items, items->count);
    } else {
        buffer_add_char(out, 'N');
    }
}

typedef struct {
    const char *at, *end;
} Reader;

// NULL if there are not as many.
static const char *take_bytes(Reader *reader, int64_t count) {
    if (count < 0 || count > reader->end - reader->at)
        return NULL;
    reader->at += count;
    return reader->at - count;
}

static bool read_into(Reader *reader, void *place, size_t size) {
    const char *bytes = take_bytes(reader, (int64_t)size);
    return bytes && memcpy(place, bytes, size);
}

static Value read_big(Reader *reader, int64_t signed_count) {
    const char *digits = take_bytes(reader, labs(signed_count) * DIGIT_BYTES);
    if (!digits)
        return NULL_VALUE;
    SCRATCH(z);
    mpz_import(z, (size_t)labs(signed_count), -1, DIGIT_BYTES, -1, UNUSED_BITS, digits);
    if (signed_count < 0)
        mpz_neg(z, z);
    return int_from_big(z);
}

static Value read_value(Reader *reader);

static Value read_items(Reader *reader, char code, int32_t count) {
    if (count < 0 || count > reader->end - reader->at)
        return NULL_VALUE;
    Tuple *tuple = tuple_blank((size_t)count);
    OWNED Value items = value_of(tuple);
    for (int32_t i = 0; i < count; i++)
        if (is_null(tuple->items[i] = read_value(reader)))
            return NULL_VALUE;
    return code == '(' ? take(&items) : list_new(tuple->items, tuple->length);
}

static Value read_value(Reader *reader) {
    char code = 0;
    double real;
    int32_t number;
    read_into(reader, &code, 1);
    if (code == 'N' || code == 'T' || code == 'F')
        return code == 'N' ? NONE : bool_of(code == 'T');
    if (code == 'g')
        return read_into(reader, &real, sizeof real) ? float_of(real) : NULL_VALUE;
    if (!read_into(reader, &number, sizeof number))
        return NULL_VALUE;
    if (code == 'i' || code == 'l')
        return code == 'i' ? int_of(number) : read_big(reader, number);
    if (code == '(' || code == '[')
        return read_items(reader, code, number);
    const char *bytes = code == 'u' || code == 's' ? take_bytes(reader, number) : NULL;
    return bytes ? (code == 'u' ? str_new : bytes_new)(bytes, (size_t)number) : NULL_VALUE;
}

Value wire_read(const char *bytes, size_t size) {
    return read_value(&(Reader){bytes, bytes + size});
}
