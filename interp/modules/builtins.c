// The `builtins` module. Its functions know nothing of tensors or of tracing: they reach both
// through the ordinary protocols.
#include "interp/modules/builtins.h"

#include "interp/modules/modules.h"
#include "interp/object/builtin_types.h"
#include "interp/object/bytes.h"
#include "interp/object/complex.h"
#include "interp/object/float.h"
#include "interp/object/int.h"
#include "interp/object/list.h"
#include "interp/object/protocol.h"
#include "interp/object/set.h"
#include "interp/object/slice.h"
#include "interp/object/str.h"
#include "interp/object/text/text.h"
#include "interp/object/tuple.h"
#include "interp/vm/vm.h"

static Value builtin_abs(const Value *args) {
    return unary_op(UNARY_ABSOLUTE, args[0]);
}

static Value builtin_divmod(const Value *args) {
    return binary_op(BINARY_DIVMOD, args[0], args[1]);
}

static Value builtin_pow(const Value *args) {
    Value base = args[0], exponent = args[1], modulus = args[2];
    if (!is_given(modulus))
        return binary_op(BINARY_POWER, base, exponent);
    bool is_plain = is_number(base) || identical(type_lookup(type_of(base), NAME("__pow__")),
                                                 type_lookup(&int_type, NAME("__pow__")));
    if (is_plain && is_int(base) && is_int(exponent) && is_int(modulus))
        return int_power_modulo(base, exponent, modulus);
    OWNED Value result =
        is_plain ? NULL_VALUE : call_special(base, NAME("__pow__"), ARGS(exponent, modulus));
    if (error_pending() || (!is_null(result) && !is_not_implemented(result)))
        return take(&result);
    return raise_error(&TypeError, "unsupported operand type(s) for ** or pow(): '%s', '%s', '%s'",
                       type_name(base), type_name(exponent), type_name(modulus));
}

static Value builtin_round(const Value *args) {
    Value result = call_special(args[0], NAME("__round__"), (Args){&args[1], is_given(args[1])});
    if (is_null(result) && !error_pending())
        return raise_error(&TypeError, "type %s doesn't define __round__ method",
                           type_name(args[0]));
    return result;
}

static Value in_base(Value number, int base) {
    OWNED Value index = to_index(number);
    return is_null(index) ? index : int_to_text(index, base);
}

static Value builtin_bin(const Value *args) {
    return in_base(args[0], 2);
}

static Value builtin_oct(const Value *args) {
    return in_base(args[0], 8);
}

static Value builtin_hex(const Value *args) {
    return in_base(args[0], 16);
}

static Value builtin_chr(const Value *args) {
    int64_t code_point;
    if (!to_int64(args[0], &code_point))
        return NULL_VALUE;
    if (code_point != (int32_t)code_point)
        return raise_error(&OverflowError, "Python int too large to convert to C int");
    if (code_point < 0 || code_point > MAX_CODE_POINT)
        return raise_error(&ValueError, "chr() arg not in range(0x110000)");
    return str_from_code_point((int32_t)code_point);
}

static Value builtin_ord(const Value *args) {
    if (!is_str(args[0]) && !is_bytes_like(args[0]))
        return raise_error(&TypeError, "ord() expected string of length 1, but %s found",
                           type_name(args[0]));
    size_t length = text_length(args[0]), offset = 0;
    if (length != 1)
        return raise_error(&TypeError, "ord() expected a character, but string of length %zu found",
                           length);
    return int_of(text_next(text_of(args[0]), &offset));
}

static Value builtin_repr(const Value *args) {
    return to_repr(args[0]);
}

static Value builtin_ascii(const Value *args) {
    OWNED Value text = to_repr(args[0]);
    return is_null(text) ? text : str_escape_non_ascii(text);
}

static Value builtin_format(const Value *args) {
    if (!is_null(args[1]) && !is_str(args[1]))
        return raise_error(&TypeError, "format() argument 2 must be str, not %s",
                           type_name(args[1]));
    return format_value(args[0], args[1]);
}

static bool check_name(Value name) {
    return is_str(name) ||
           fail(&TypeError, "attribute name must be string, not '%s'", type_name(name));
}

static Value builtin_getattr(const Value *args) {
    if (!check_name(args[1]))
        return NULL_VALUE;
    if (is_null(args[2]))
        return get_attr(args[0], args[1]);
    Value value = probe_attr(args[0], args[1]);
    return is_null(value) && !error_pending() ? retain(args[2]) : value;
}

static Value builtin_hasattr(const Value *args) {
    return check_name(args[1]) ? bool_from_answer(has_attr(args[0], args[1])) : NULL_VALUE;
}

static Value builtin_setattr(const Value *args) {
    return none_if(check_name(args[1]) && set_attr(args[0], args[1], args[2]));
}

static Value builtin_delattr(const Value *args) {
    return none_if(check_name(args[1]) && set_attr(args[0], args[1], NULL_VALUE));
}

static Value builtin_callable(const Value *args) {
    return bool_of(is_callable(args[0]));
}

static Value builtin_isinstance(const Value *args) {
    return bool_from_answer(is_instance(args[0], args[1]));
}

static Value builtin_issubclass(const Value *args) {
    return bool_from_answer(is_subclass(args[0], args[1]));
}

static Value builtin_len(const Value *args) {
    return length_value(args[0]);
}

static Value builtin_hash(const Value *args) {
    int64_t hash;
    return hash_value(args[0], &hash) ? int_of(hash) : NULL_VALUE;
}

// Values with no address are told apart by their contents, and by an odd tag that no address has.
typedef enum {
    ID_NONE = 1,
    ID_BOOL = 3,
    ID_NATURAL = 5,
    ID_NEGATIVE = 7,
    ID_FLOAT = 9,
    ID_STR = 11,
    ID_BYTES = 13,
    ID_COMPLEX = 15,
} IdTag;

static Value tagged_id(IdTag tag, Value contents) {
    OWNED Value size = unary_op(UNARY_ABSOLUTE, contents);
    OWNED Value shifted = is_null(size) ? size : binary_op(BINARY_SHIFT_LEFT, size, int_of(4));
    return is_null(shifted) ? shifted : binary_op(BINARY_OR, shifted, int_of(tag));
}

static Value int_id(Value v) {
    return tagged_id(compare_bool(COMPARE_LT, v, int_of(0)) > 0 ? ID_NEGATIVE : ID_NATURAL, v);
}

static Value builtin_id(const Value *args) {
    Value v = args[0];
    const Type *type = type_of(v);
    int64_t bits = 0;
    if (type == &none_type)
        return int_of(ID_NONE);
    if (type == &bool_type)
        return tagged_id(ID_BOOL, v);
    if (type == &int_type)
        return int_id(v);
    if (type == &float_type) {
        memcpy(&bits, &(double){float_value(v)}, sizeof bits);
        OWNED Value unsigned_bits = int_id(int_of(bits));
        return tagged_id(ID_FLOAT, unsigned_bits);
    }
    if (type == &str_type || type == &bytes_type) {
        hash_value(v, &bits);
        return tagged_id(type == &str_type ? ID_STR : ID_BYTES, int_of(bits));
    }
    if (type == &complex_type) {
        OWNED Value text = to_repr(v);
        hash_value(text, &bits);
        return tagged_id(ID_COMPLEX, int_of(bits));
    }
    return int_of((int64_t)(intptr_t)as_object(v));
}

static Value builtin_exit(const Value *args) {
    return raise_with(&SystemExit, is_null(args[0]) ? NONE : args[0]);
}

#define MISSING(name)                                                                   \
    static Value missing_##name(const Value *args) {                                    \
        return raise_unsupported(&NotImplementedError, "%s() is not supported", #name); \
    }

MISSING(aiter)
MISSING(anext)
MISSING(breakpoint)
MISSING(help)
MISSING(memoryview)

// It has no instances, but `isinstance` can ask about it.
#define MISSING_TYPE(name)                                                          \
    {                                                                               \
        NATIVE_TYPE(#name, Object),                                                 \
            .flags = TYPE_PARTIAL,                                                  \
            .methods = (const NativeDef[]){                                         \
                {"__new__", missing_##name, "cls, /, *args, **kwargs", PURE}, {0}}, \
    }

static Type memoryview_type = MISSING_TYPE(memoryview);

static const NativeDef functions[] = {
    {"abs", builtin_abs, "x, /", PURE},
    {"aiter", missing_aiter, "*args, **kwargs", PURE},
    {"anext", missing_anext, "*args, **kwargs", PURE},
    {"ascii", builtin_ascii, "obj, /", PURE},
    {"bin", builtin_bin, "number, /", PURE},
    {"breakpoint", missing_breakpoint, "*args, **kwargs", PURE},
    {"callable", builtin_callable, "obj, /", PURE},
    {"chr", builtin_chr, "i, /", PURE},
    {"delattr", builtin_delattr, "obj, name, /", PURE},
    {"divmod", builtin_divmod, "x, y, /", PURE},
    {"exit", builtin_exit, "code=", PURE},
    {"format", builtin_format, "value, format_spec=, /", PURE},
    {"getattr", builtin_getattr, "obj, name, default=, /", PURE},
    {"hasattr", builtin_hasattr, "obj, name, /", PURE},
    {"hash", builtin_hash, "obj, /", PURE},
    {"help", missing_help, "*args, **kwargs", PURE},
    {"hex", builtin_hex, "number, /", PURE},
    {"id", builtin_id, "obj, /", BREAKS},
    {"isinstance", builtin_isinstance, "obj, class_or_tuple, /", PURE},
    {"issubclass", builtin_issubclass, "cls, class_or_tuple, /", PURE},
    {"len", builtin_len, "obj, /", PURE},
    {"oct", builtin_oct, "number, /", PURE},
    {"ord", builtin_ord, "c, /", PURE},
    {"pow", builtin_pow, "base, exp, mod=", PURE},
    {"quit", builtin_exit, "code=", PURE},
    {"repr", builtin_repr, "obj, /", PURE},
    {"round", builtin_round, "number, ndigits=", PURE},
    {"setattr", builtin_setattr, "obj, name, value, /", PURE},
    {0},
};

static Type *const types[] = {
    &bool_type,         &bytearray_type, &bytes_type,    &classmethod_type, &complex_type,
    &dict_type,         &enumerate_type, &filter_type,   &float_type,       &frozenset_type,
    &int_type,          &list_type,      &map_type,      &memoryview_type,  &object_type,
    &property_type,     &range_type,     &reversed_type, &set_type,         &slice_type,
    &staticmethod_type, &str_type,       &super_type,    &tuple_type,       &type_type,
    &zip_type,          &BaseException,
};

void builtins_module_init(Value module) {
    module_add_functions(module, functions);
    module_add_functions(module, iteration_builtins);
    module_add_functions(module, io_builtins);
    add_vm_builtins(module);

    for (size_t i = 0; i < COUNT_OF(types); i++)
        module_add_type(module, types[i]);
#define X(name, base) module_add_type(module, &name);
    EXCEPTION_TYPES(X)
#undef X
    module_add(module, "EnvironmentError", retain(value_of(&OSError)));
    module_add(module, "IOError", retain(value_of(&OSError)));

    module_add(module, "None", NONE);
    module_add(module, "False", bool_of(false));
    module_add(module, "True", bool_of(true));
    module_add(module, "Ellipsis", retain(ELLIPSIS));
    module_add(module, "NotImplemented", retain(NOT_IMPLEMENTED));
    module_add(module, "__debug__", bool_of(true));
}
