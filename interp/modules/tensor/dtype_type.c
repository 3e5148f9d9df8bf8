// `paddle.dtype`, which has one instance for each element type.
#include <ctype.h>

#include "interp/modules/tensor/bindings.h"
#include "interp/object/str.h"

typedef struct {
    Object head;
    DType dtype;
} DTypeObject;

static DTypeObject instances[] = {
#define X(constant, name, bytes) {IMMORTAL(&dtype_type), DTYPE_##constant},
    DTYPES(X)
#undef X
};

Cell default_dtype = {.head = IMMORTAL(&cell_type), .name = "the default dtype"};

Value dtype_value(DType dtype) {
    return retain(value_of(&instances[dtype]));
}

static DType dtype_of(Value v) {
    return ((const DTypeObject *)as_object(v))->dtype;
}

DType default_float_dtype(void) {
    Value v = cell_get(&default_dtype);
    return is_exactly(v, &dtype_type) ? dtype_of(v) : DTYPE_FLOAT32;
}

// Paddle reads a name as NumPy does.
static const struct {
    const char *name;
    DType dtype;
} c_names[] = {{"short", DTYPE_INT16},  {"int", DTYPE_INT64},     {"long", DTYPE_INT64},
               {"half", DTYPE_FLOAT16}, {"float", DTYPE_FLOAT64}, {"double", DTYPE_FLOAT64}};

static bool dtype_named(const char *name, DType *dtype) {
    for (*dtype = 0; *dtype < DTYPE_COUNT; ++*dtype)
        if (strcmp(name, dtype_name(*dtype)) == 0)
            return true;
    for (size_t i = 0; i < COUNT_OF(c_names); i++) {
        *dtype = c_names[i].dtype;
        if (strcmp(name, c_names[i].name) == 0)
            return true;
    }
    if (strstr(name, "complex") == name || strstr(name, "float8") == name)
        return !is_null(raise_unsupported(&NotImplementedError, "the dtype %s", name));
    return fail(&TypeError, "there is no dtype named '%s'", name);
}

// NumPy's dtypes and scalar types say which of these they stand for.
static bool to_foreign_dtype(Value v, DType *dtype) {
    OWNED Value own = find_attr(v, str_intern("__sotto_dtype__"));
    if (is_null(own) || !is_exactly(own, &dtype_type))
        return !error_pending() &&
               fail(&TypeError, "expected a dtype or its name, not %s", type_name(v));
    *dtype = dtype_of(own);
    return true;
}

bool to_dtype(Value v, DType *dtype) {
    if (!is_given(v))
        return true;
    if (is_str(v))
        return dtype_named(str_text(v), dtype);
    if (is_exactly(v, &dtype_type))
        *dtype = dtype_of(v);
    else if (identical(v, value_of(&bool_type)))
        *dtype = DTYPE_BOOL;
    else if (identical(v, value_of(&int_type)))
        *dtype = DTYPE_INT64;
    else if (identical(v, value_of(&float_type)))
        *dtype = DTYPE_FLOAT64;
    else
        return to_foreign_dtype(v, dtype);
    return true;
}

static Value dtype_new(const Value *args) {
    DType dtype = default_float_dtype();
    return to_dtype(args[1], &dtype) ? dtype_value(dtype) : NULL_VALUE;
}

static Value dtype_repr(Value self) {
    return str_printf("paddle.%s", dtype_name(dtype_of(self)));
}

static bool dtype_hash(Value self, int64_t *hash) {
    *hash = dtype_of(self) + 1;
    return true;
}

static Value get_name(Value self) {
    Buffer name = {0};
    for (const char *c = dtype_name(dtype_of(self)); *c; c++)
        buffer_add_char(&name, (char)toupper(*c));
    return str_from_buffer(&name);
}

static Value get_itemsize(Value self) {
    return int_of((int64_t)dtype_size(dtype_of(self)));
}

static Value get_is_floating_point(Value self) {
    return bool_of(dtype_is_float(dtype_of(self)));
}

Type dtype_type = {
    NATIVE_TYPE("dtype", DTypeObject),
    .module = "paddle",
    .flags = TYPE_SHARED | TYPE_LISTED,
    .repr = dtype_repr,
    .hash = dtype_hash,
    .methods = (const NativeDef[]){{"__new__", dtype_new, "cls, dtype, /", PURE}, {0}},
    .properties = (const PropertyDef[]){{"name", get_name},
                                        {"itemsize", get_itemsize},
                                        {"is_floating_point", get_is_floating_point},
                                        {0}},
};
