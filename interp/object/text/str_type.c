// The type `str`, and the methods that have no file of their own.
#include "interp/object/dict.h"
#include "interp/object/int.h"
#include "interp/object/text/format_spec.h"
#include "interp/object/text/text.h"
#include "interp/object/tuple.h"

static Value str_exact(Value self) {
    return is_exactly(self, &str_type) ? retain(self) : text_value(text_of(self));
}

static bool str_hash_slot(Value self, int64_t *hash) {
    *hash = str_hash(as_str(self));
    return true;
}

static bool str_same(const Object *a, const Object *b) {
    return str_equal((const Str *)a, (const Str *)b);
}

static Value convert(Value object, Value encoding, Value errors) {
    if (is_null(object))
        return str_from_text("");
    if (is_null(encoding) && is_null(errors))
        return to_str(object);
    if (!is_bytes_like(object))
        return raise_error(&TypeError, "decoding to str: need a bytes-like object, %s found",
                           type_name(object));
    return text_decode(object, encoding, errors);
}

static Value str_construct(const Value *args) {
    Type *type = as_object(args[0]);
    OWNED Value str = convert(args[1], args[2], args[3]);
    if (is_null(str) || type == &str_type)
        return take(&str);
    Text text = text_of(str);
    return str_of_type(type, text.bytes, text.size);
}

static Value str_encode(const Value *args) {
    return text_encode(args[0], args[1], args[2]);
}

// The option in `spec` that only a number can have, or NULL.
static const char *numeric_option(const FormatSpec *spec) {
    return spec->sign == ' '        ? "Space"
           : spec->sign             ? "Sign"
           : spec->no_negative_zero ? "Negative zero coercion (z)"
           : spec->alternate        ? "Alternate form (#)"
           : spec->align == '='     ? "'=' alignment"
                                    : NULL;
}

static Value str_apply_spec(const Value *args) {
    if (is_str(args[1]) && as_str(args[1])->size == 0)
        return to_str(args[0]);
    FormatSpec spec;
    if (!format_spec_parse(args[1], args[0], &spec))
        return NULL_VALUE;
    if (spec.type && spec.type != 's')
        return raise_unknown_format(&spec, args[0]);
    if (spec.grouping)
        return raise_error(&ValueError, "Cannot specify '%c' with 's'.", spec.grouping);
    const char *option = numeric_option(&spec);
    if (option)
        return raise_error(&ValueError, "%s not allowed in string format specifier", option);
    Text text = text_of(args[0]);
    if (spec.precision >= 0)
        text = text_truncate(text, (size_t)spec.precision);
    return format_padded(&spec, '<', text.bytes, text.size);
}

// Translation.

static bool add_translation(Buffer *out, Value table, int32_t c) {
    OWNED Value mapped = get_item(table, int_of(c));
    if (is_null(mapped)) {
        buffer_add_code_point(out, c);
        return error_catch(&LookupError);
    }
    if (is_none(mapped))
        return true;
    if (is_str(mapped))
        return buffer_add_view(out, text_of(mapped));
    if (!is_int(mapped))
        return fail(&TypeError, "character mapping must return integer, None or str");
    int64_t code_point = -1;
    if (!to_int64(mapped, &code_point) && !error_catch(&OverflowError))
        return false;
    if (code_point < 0 || code_point > MAX_CODE_POINT)
        return fail(&ValueError, "character mapping must be in range(0x110000)");
    buffer_add_code_point(out, (int32_t)code_point);
    return true;
}

static Value str_translate(const Value *args) {
    Text text = text_of(args[0]);
    Buffer out = {0};
    bool ok = true;
    for (size_t offset = 0; ok && offset < text.size;)
        ok = add_translation(&out, args[1], text_next(text, &offset));
    return text_finish(TEXT_STR, &out, ok);
}

static bool fill_table_from_dict(Dict *table, Value source) {
    if (!is_exactly(source, &dict_type))
        return fail(&TypeError, "if you give only one argument to maketrans it must be a dict");
    Value key, value;
    for (size_t position = 0; dict_next(as_object(source), &position, &key, &value);) {
        if (is_str(key)) {
            if (as_str(key)->length != 1)
                return fail(&ValueError, "string keys in translate table must be of length 1");
            key = int_of(text_next(text_of(key), &(size_t){0}));
        } else if (!is_int(key)) {
            return fail(&TypeError, "keys in translate table must be strings or integers");
        }
        OWNED Value kept_key = retain(key), kept_value = retain(value);
        if (!dict_set(table, kept_key, kept_value))
            return false;
    }
    return true;
}

static bool fill_table_from_strings(Dict *table, Value from, Value to, Value deleted) {
    if (!is_str(from) || !is_str(to) || !is_str(deleted))
        return fail(&TypeError, "maketrans() takes strings if it has more than one argument");
    if (text_length(from) != text_length(to))
        return fail(&ValueError, "the first two maketrans arguments must have equal length");
    Text keys = text_of(from), values = text_of(to), dropped = text_of(deleted);
    bool ok = true;
    for (size_t i = 0, j = 0; ok && i < keys.size;)
        ok = dict_set(table, int_of(text_next(keys, &i)), int_of(text_next(values, &j)));
    for (size_t i = 0; ok && i < dropped.size;)
        ok = dict_set(table, int_of(text_next(dropped, &i)), NONE);
    return ok;
}

static Value str_maketrans(const Value *args) {
    OWNED Value table = dict_new();
    Value deleted = is_null(args[2]) ? NAME("") : args[2];
    bool ok = is_null(args[1])
                  ? fill_table_from_dict(as_object(table), args[0])
                  : fill_table_from_strings(as_object(table), args[0], args[1], deleted);
    return ok ? take(&table) : NULL_VALUE;
}

static Value str_getnewargs(const Value *args) {
    OWNED Value exact = str_exact(args[0]);
    return TUPLE(exact);
}

static const NativeDef str_methods[] = {
    {"__new__", str_construct, "cls, /, object=, encoding=, errors=", PURE},
    {"__format__", str_apply_spec, "self, format_spec, /", PURE},
    {"__getnewargs__", str_getnewargs, "self, /", PURE},
    {"encode", str_encode, "self, /, encoding=, errors=", PURE},
    {"translate", str_translate, "self, table, /", PURE},
    {"maketrans", str_maketrans, "x, y=, z=, /", PURE, STATIC_METHOD},
    TEXT_METHODS(TEXT_ROW) // shared with bytes
    STR_METHODS(STR_ROW)   // from other files
    {0},
};

Type str_type = {
    NATIVE_TYPE("str", Str), .flags = TYPE_SUBCLASSABLE | TYPE_SHARED | TYPE_MATCHES_SELF,
    .guard = GUARD_TYPE,     .same = str_same,
    .repr = text_repr,       .str = str_exact,
    .hash = str_hash_slot,   TEXT_SLOTS,
    .methods = str_methods,
};
