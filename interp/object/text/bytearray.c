// The type `bytearray`: bytes that can change. Every change passes through `splice`.
#include "interp/object/text/text.h"

// Replaces `count` bytes from `start` with `inserted`, which must not view the array itself.
static bool splice(Value self, size_t start, size_t count, Text inserted) {
    ByteArray *array = as_object(self);
    size_t size = array->contents.count - count + inserted.size;
    if (!check_room_for(size, 1))
        return false;
    before_rewrite(array);
    Buffer *contents = &array->contents;
    vec_reserve(contents, size + 1);
    char *place = contents->items + start;
    if (count != inserted.size)
        memmove(place + inserted.size, place + count, contents->count - start - count);
    if (inserted.size)
        memcpy(place, inserted.bytes, inserted.size);
    contents->count = size;
    contents->items[size] = '\0';
    return true;
}

static const Text nothing = {0};

// Consumes `contents`, which may be a failure.
static bool assign(Value self, Value contents) {
    OWNED Value kept = contents;
    return !is_null(kept) && splice(self, 0, text_length(self), text_of(kept));
}

Value bytearray_new(const char *bytes, size_t size) {
    ByteArray *array = object_new(&bytearray_type, 0);
    buffer_add(&array->contents, bytes, size);
    buffer_text(&array->contents);
    return value_of(array);
}

static Value bytearray_init(const Value *args) {
    return none_if(assign(args[0], bytes_construct(args[1], args[2], args[3])));
}

static void bytearray_destroy(Object *self) {
    vec_free(&((ByteArray *)self)->contents);
}

static void bytearray_copy_storage(Object *copy) {
    Buffer *contents = &((ByteArray *)copy)->contents;
    if (contents->items) {
        contents->capacity = contents->count + 1;
        contents->items = xmemdup(contents->items, contents->capacity);
    }
}

static Value bytearray_repr(Value self) {
    Buffer out = {0};
    buffer_printf(&out, "%s(", type_name(self));
    buffer_add_quoted(&out, text_of(self));
    buffer_add_char(&out, ')');
    return text_from_buffer(TEXT_STR, &out);
}

static Value bytearray_extend(const Value *args) {
    OWNED Value more = bytes_from_object(args[1]);
    return none_if(!is_null(more) && splice(args[0], text_length(args[0]), 0, text_of(more)));
}

static Value bytearray_inplace(BinaryOp op, Value self, Value other) {
    if (op == BINARY_ADD && is_bytes_like(other))
        return is_null(bytearray_extend((Value[]){self, other})) ? NULL_VALUE : retain(self);
    Value result = text_binary(op, self, other);
    if (is_not_implemented(result))
        return result;
    return assign(self, result) ? retain(self) : NULL_VALUE;
}

// A step other than 1 picks single bytes, which `source` replaces one for one, or deletes if empty.
static bool set_extended_slice(Value self, SliceRange range, Text source) {
    if (source.size && source.size != range.count)
        return fail(&ValueError,
                    "attempt to assign bytes of size %zu to extended slice of size %zu",
                    source.size, range.count);
    Text old = text_of(self);
    Buffer out = {0};
    for (size_t i = 0; i < old.size; i++) {
        int64_t distance = (int64_t)i - range.start, nth = distance / range.step;
        if (distance % range.step || (uint64_t)nth >= range.count)
            buffer_add_char(&out, old.bytes[i]);
        else if (source.size)
            buffer_add_char(&out, source.bytes[nth]);
    }
    return assign(self, bytes_from_buffer(&out));
}

static bool bytearray_set_item(Value self, Value key, Value value) {
    if (!is_slice(key)) {
        char byte = 0;
        size_t index;
        return (is_null(value) || to_byte(value, &byte)) && text_resolve_index(self, key, &index) &&
               splice(self, index, 1, is_null(value) ? nothing : (Text){&byte, 1});
    }
    OWNED Value source = is_null(value) ? bytes_new("", 0) : bytes_from_object(value);
    SliceRange range;
    if (is_null(source) || !text_resolve_slice(self, key, &range))
        return false;
    return range.step == 1 ? splice(self, (size_t)range.start, range.count, text_of(source))
                           : set_extended_slice(self, range, text_of(source));
}

static Value bytearray_append(const Value *args) {
    char byte;
    return none_if(to_byte(args[1], &byte) &&
                   splice(args[0], text_length(args[0]), 0, (Text){&byte, 1}));
}

static Value bytearray_insert(const Value *args) {
    int64_t index;
    char byte;
    if (!to_int64(args[1], &index) || !to_byte(args[2], &byte))
        return NULL_VALUE;
    int64_t length = (int64_t)text_length(args[0]);
    index = index > length ? length : index >= 0 ? index : index < -length ? 0 : index + length;
    return none_if(splice(args[0], (size_t)index, 0, (Text){&byte, 1}));
}

static Value bytearray_pop(const Value *args) {
    size_t index;
    if (!text_resolve_index(args[0], is_null(args[1]) ? int_of(-1) : args[1], &index))
        return NULL_VALUE;
    uint8_t byte = (uint8_t)text_of(args[0]).bytes[index];
    return splice(args[0], index, 1, nothing) ? int_of(byte) : NULL_VALUE;
}

static Value bytearray_remove(const Value *args) {
    char byte;
    if (!to_byte(args[1], &byte))
        return NULL_VALUE;
    size_t at = text_search(text_of(args[0]), (Text){&byte, 1}, false);
    if (at == NOT_FOUND)
        return raise_error(&ValueError, "value not found in bytearray");
    return none_if(splice(args[0], at, 1, nothing));
}

static Value bytearray_clear(const Value *args) {
    return none_if(splice(args[0], 0, text_length(args[0]), nothing));
}

static Value bytearray_copy(const Value *args) {
    return text_value(text_of(args[0]));
}

static Value bytearray_reverse(const Value *args) {
    OWNED Value backwards = slice_new(NONE, NONE, int_of(-1));
    return none_if(assign(args[0], text_get_item(args[0], backwards)));
}

static const NativeDef bytearray_methods[] = {
    {"__new__", construct_blank, "cls, /, *args, **kwargs", PURE},
    {"__init__", bytearray_init, "self, /, source=, encoding=, errors=", PURE},
    {"append", bytearray_append, "self, item, /", PURE},
    {"extend", bytearray_extend, "self, iterable_of_ints, /", PURE},
    {"insert", bytearray_insert, "self, index, item, /", PURE},
    {"pop", bytearray_pop, "self, index=, /", PURE},
    {"remove", bytearray_remove, "self, value, /", PURE},
    {"clear", bytearray_clear, "self, /", PURE},
    {"copy", bytearray_copy, "self, /", PURE},
    {"reverse", bytearray_reverse, "self, /", PURE},
    BYTES_ROWS,
    {0},
};

Type bytearray_type = {
    NATIVE_TYPE("bytearray", ByteArray),
    .flags = TYPE_SUBCLASSABLE | TYPE_UNHASHABLE | TYPE_MATCHES_SELF,
    .guard = GUARD_CONTENTS,
    .destroy = bytearray_destroy,
    .copy = bytearray_copy_storage,
    .same = bytes_same,
    .repr = bytearray_repr,
    TEXT_SLOTS,
    .inplace = bytearray_inplace,
    .inplace_ops = OP_BIT(BINARY_ADD) | OP_BIT(BINARY_MULTIPLY),
    .set_item = bytearray_set_item,
    .methods = bytearray_methods,
};
