// `dtype`, which has one instance for each element type.
#include <ctype.h>

#include "interp/object/str.h"
#include "interp/tensor/bindings/dialect.h"

typedef struct {
    Object head;
    DType dtype; // of each part, if it is complex
    const char *complex_name;
} DTypeObject;

static DTypeObject instances[] = {
#define X(constant, name, bytes) {IMMORTAL(&dtype_type), DTYPE_##constant},
    DTYPES(X)
#undef X
};

static DTypeObject complex_instances[] = {{IMMORTAL(&dtype_type), DTYPE_FLOAT32, "complex64"},
                                          {IMMORTAL(&dtype_type), DTYPE_FLOAT64, "complex128"}};

Cell default_dtype = {.head = IMMORTAL(&cell_type), .name = "the default dtype"};

Value dtype_value(DType dtype) {
    return retain(value_of(&instances[dtype]));
}

static DType dtype_of(Value v) {
    return ((const DTypeObject *)as_object(v))->dtype;
}

static bool is_complex_dtype(Value v) {
    return ((const DTypeObject *)as_object(v))->complex_name;
}

static const char *name_of(Value v) {
    return ((const DTypeObject *)as_object(v))->complex_name ?: dtype_name(dtype_of(v));
}

DType default_float_dtype(void) {
    Value v = cell_get(&default_dtype);
    return is_exactly(v, &dtype_type) ? dtype_of(v) : DTYPE_FLOAT32;
}

// NumPy's other names.
static const struct {
    const char *name;
    DType dtype;
} c_names[] = {{"short", DTYPE_INT16},  {"int", DTYPE_INT64},     {"long", DTYPE_INT64},
               {"half", DTYPE_FLOAT16}, {"float", DTYPE_FLOAT64}, {"double", DTYPE_FLOAT64}};

static Value dtype_named(const char *name) {
    for (DType dtype = 0; dtype < DTYPE_COUNT; dtype++)
        if (strcmp(name, dtype_name(dtype)) == 0)
            return dtype_value(dtype);
    for (size_t i = 0; i < COUNT_OF(c_names); i++)
        if (strcmp(name, c_names[i].name) == 0)
            return dtype_value(c_names[i].dtype);
    for (size_t i = 0; i < COUNT_OF(complex_instances); i++)
        if (strcmp(name, complex_instances[i].complex_name) == 0)
            return retain(value_of(&complex_instances[i]));
    if (strstr(name, "complex") == name || strstr(name, "float8") == name)
        return raise_unsupported(&NotImplementedError, "the dtype %s", name);
    return raise_error(&TypeError, "there is no dtype named '%s'", name);
}

// NumPy's dtypes and scalar types say which of these they stand for.
static Value foreign_dtype(Value v) {
    OWNED Value own = find_attr(v, str_intern("__sotto_dtype__"));
    if (!is_null(own) && is_exactly(own, &dtype_type))
        return retain(own);
    return error_pending()
               ? NULL_VALUE
               : raise_error(&TypeError, "expected a dtype or its name, not %s", type_name(v));
}

static Value dtype_meant(Value v) {
    if (is_str(v))
        return dtype_named(str_text(v));
    if (is_exactly(v, &dtype_type))
        return retain(value_of(as_object(v)));
    if (identical(v, value_of(&bool_type)))
        return dtype_value(DTYPE_BOOL);
    if (identical(v, value_of(&int_type)))
        return dtype_value(DTYPE_INT64);
    if (identical(v, value_of(&float_type)))
        return dtype_value(DTYPE_FLOAT64);
    return identical(v, value_of(&complex_type)) ? dtype_named("complex128") : foreign_dtype(v);
}

bool to_dtype(Value v, DType *dtype) {
    if (!is_given(v))
        return true;
    OWNED Value meant = dtype_meant(v);
    if (is_null(meant))
        return false;
    *dtype = dtype_of(meant);
    return !is_complex_dtype(meant) || refuse_complex("a dtype as an argument");
}

static Value dtype_new(const Value *args) {
    return is_given(args[1]) ? dtype_meant(args[1]) : dtype_value(default_float_dtype());
}

static Value dtype_repr(Value self) {
    return str_printf("%s.%s", dtype_type.module, name_of(self));
}

static bool dtype_hash(Value self, int64_t *hash) {
    *hash = dtype_of(self) + 1;
    return true;
}

Value dtype_get_name(Value self) {
    Buffer name = {0};
    for (const char *c = name_of(self); *c; c++)
        buffer_add_char(&name, (char)toupper(*c));
    return str_from_buffer(&name);
}

static Value get_itemsize(Value self) {
    return int_of((int64_t)dtype_size(dtype_of(self)) << is_complex_dtype(self));
}

static Value get_is_floating_point(Value self) {
    return bool_of(dtype_is_float(dtype_of(self)) && !is_complex_dtype(self));
}

static Value get_is_complex(Value self) {
    return bool_of(is_complex_dtype(self));
}

Type dtype_type = {
    NATIVE_TYPE("dtype", DTypeObject),
    .module = "_tensor",
    .flags = TYPE_SHARED | TYPE_EXTENSIBLE | TYPE_LISTED,
    .repr = dtype_repr,
    .hash = dtype_hash,
    .methods = (const NativeDef[]){{"__new__", dtype_new, "cls, dtype, /", PURE}, {0}},
    .properties = (const PropertyDef[]){{"itemsize", get_itemsize},
                                        {"is_floating_point", get_is_floating_point},
                                        {"is_complex", get_is_complex},
                                        {0}},
};
