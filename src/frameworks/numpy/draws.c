// The module `_draws`, which fills tensors from a source of NumPy's random sequences. How many bits
// a draw takes depends on the bits, so none of this can join a graph.
#include "interp/object/bytes.h"
#include "interp/object/module.h"
#include "interp/object/str.h"
#include "interp/tensor/apply.h"
#include "interp/tensor/bindings/bindings.h"
#include "interp/tensor/view.h"
#include "src/frameworks/numpy/distributions.h"

typedef struct {
    Object head;
    BitSource bits;
} SourceObject;

static BitSource *bits_of(Value source) {
    generator_will_be_used();
    return &((SourceObject *)as_object(source))->bits;
}

static Value source_new(const Value *args) {
    SourceObject *source = object_new(as_object(args[0]), 0);
    source->bits = (BitSource){0};
    twister_seed_word(&source->bits.twister, 0);
    return value_of(source);
}

// From one word, or from the bytes of a key.
static Value source_seed(const Value *args) {
    BitSource bits = {0};
    if (is_bytes(args[1])) {
        size_t size;
        const char *key = bytes_contents(args[1], &size);
        if (size < sizeof(uint32_t))
            return raise_error(&ValueError, "Seed must be non-empty");
        twister_seed_key(&bits.twister, (const uint32_t *)key, size / sizeof(uint32_t));
    } else {
        int64_t word;
        if (!to_int64(args[1], &word))
            return NULL_VALUE;
        twister_seed_word(&bits.twister, (uint32_t)word);
    }
    *bits_of(args[0]) = bits;
    return NONE;
}

static Value source_getstate(const Value *args) {
    return bytes_new((const char *)bits_of(args[0]), sizeof(BitSource));
}

static Value source_setstate(const Value *args) {
    BitSource bits = {0};
    size_t size = 0;
    const char *state = is_bytes(args[1]) ? bytes_contents(args[1], &size) : NULL;
    if (size == sizeof bits)
        memcpy(&bits, state, size);
    if (size != sizeof bits || bits.twister.used > TWISTER_WORDS)
        return raise_error(&ValueError, "that is no state of a random generator");
    *bits_of(args[0]) = bits;
    return NONE;
}

// A parameter for each draw, or one for all.
typedef struct {
    const void *elements;
    int64_t step;
} Parameter;

static bool read_parameter(Value v, DType dtype, const Shape *shape, Parameter *parameter) {
    Tensor *given = to_tensor_argument("random", v);
    Tensor *whole = given ? temp(tensor_expand(given, shape)) : NULL;
    if (!whole)
        return false;
    parameter->step = given->layout.rank > 0;
    Tensor *dense = temp(tensor_cast(parameter->step ? whole : given, dtype));
    parameter->elements = dense ? tensor_data(dense, "random") : NULL;
    return parameter->elements;
}

// The dense result for the arguments `shape, a, b`, yet to be filled. It belongs to the scope.
static Tensor *prepare(const Value *args, DType dtype, Parameter *a, Parameter *b) {
    Shape shape;
    if (!to_shape("random", args[0], &shape) || !shape_validate("random", &shape) ||
        !read_parameter(args[1], dtype, &shape, a) || !read_parameter(args[2], dtype, &shape, b))
        return NULL;
    Storage *storage = storage_new(dtype, dim_pin(shape_count(&shape)));
    return temp(tensor_from_storage(storage, dtype, &shape));
}

static Value source_draw(const Value *args) {
    const Distribution *row = distributions;
    while (row->name && !(is_str(args[1]) && strcmp(row->name, str_text(args[1])) == 0))
        row++;
    if (!row->name)
        return raise_error(&ValueError, "there is no such distribution");
    TempScope scope = temp_open();
    Parameter a, b;
    Tensor *result = prepare(args + 2, DTYPE_FLOAT64, &a, &b);
    for (int64_t i = 0, n = result ? dim_pin(layout_count(&result->layout)) : 0; i < n; i++) {
        double x = ((const double *)a.elements)[i * a.step];
        double y = ((const double *)b.elements)[i * b.step];
        if (row->accepts && !row->accepts(x, y)) {
            raise_error(&ValueError, "%s: %s", row->name, row->demand);
            return scoped_result(scope, NULL);
        }
        ((double *)result->storage->data)[i] = row->draw(bits_of(args[0]), x, y);
    }
    return scoped_result(scope, result ? tensor_retain(result) : NULL);
}

// From `low` to `top`, both included, drawn as for a dtype of `width` bits.
static Value source_integers(const Value *args) {
    int64_t width;
    if (!to_int64(args[4], &width))
        return NULL_VALUE;
    if (width < 1 || width > 64 || (width & (width - 1)))
        return raise_error(&ValueError, "no integer has that width");
    TempScope scope = temp_open();
    BitSource *bits = bits_of(args[0]);
    Parameter lows, tops;
    Leftover leftover = {0};
    Tensor *result = prepare(args + 1, DTYPE_INT64, &lows, &tops);
    for (int64_t i = 0, n = result ? dim_pin(layout_count(&result->layout)) : 0; i < n; i++) {
        int64_t low = ((const int64_t *)lows.elements)[i * lows.step];
        int64_t top = ((const int64_t *)tops.elements)[i * tops.step];
        if (low > top) {
            raise_error(&ValueError, "low >= high");
            return scoped_result(scope, NULL);
        }
        uint64_t span = (uint64_t)top - (uint64_t)low;
        ((uint64_t *)result->storage->data)[i] =
            (uint64_t)low + draw_up_to(bits, span, (int)width, !bits->is_pcg, &leftover);
    }
    return scoped_result(scope, result ? tensor_retain(result) : NULL);
}

// `range(count)`, after Fisher and Yates's shuffle has settled the places from the last to `first`.
static Value source_shuffled(const Value *args) {
    int64_t count, first;
    if (!to_int64(args[1], &count) || !to_int64(args[2], &first))
        return NULL_VALUE;
    Shape shape = {1, {dim_of(count)}};
    Storage *storage = shape_validate("shuffle", &shape) ? storage_new(DTYPE_INT64, count) : NULL;
    if (!storage)
        return raise_tensor_error();
    int64_t *places = storage->data;
    for (int64_t i = 0; i < count; i++)
        places[i] = i;
    bool masks = is_bool(args[3]) && bool_value(args[3]);
    for (int64_t i = count - 1; i >= first && i > 0; i--) {
        uint64_t other = draw_up_to(bits_of(args[0]), (uint64_t)i, 64, masks, &(Leftover){0});
        int64_t moved = places[other];
        places[other] = places[i];
        places[i] = moved;
    }
    return tensor_result(tensor_from_storage(storage, DTYPE_INT64, &shape));
}

static const NativeDef source_methods[] = {
    {"__new__", source_new, "cls, /"},
    {"seed", source_seed, "self, seed, /"},
    {"getstate", source_getstate, "self, /"},
    {"setstate", source_setstate, "self, state, /"},
    {"draw", source_draw, "self, name, shape, a, b, /"},
    {"integers", source_integers, "self, shape, low, top, width, /"},
    {"shuffled", source_shuffled, "self, count, first, masks, /"},
    {0},
};

static Type source_type = {
    NATIVE_TYPE("RandomSource", SourceObject),
    .module = "_draws",
    .methods = source_methods,
};

void draws_module_init(Value module) {
    module_add_type(module, &source_type);
}
