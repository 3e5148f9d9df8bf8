#include "src/shared/compare.h"

#include <math.h>
#include <uthash.h>

#include "capture/events.h"
#include "interp/object/class.h"
#include "interp/object/float.h"
#include "interp/object/function.h"
#include "interp/object/heap.h"
#include "interp/object/int.h"
#include "interp/object/list.h"
#include "interp/object/module.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tensor_object.h"
#include "interp/object/tuple.h"
#include "interp/tensor/bindings/bindings.h"
#include "interp/tensor/compare.h"
#include "interp/tensor/conventions.h"

typedef struct {
    const Object *objects[2];
    UT_hash_handle hh;
} Pair;

typedef struct {
    // Two runs of one program must be alike in every way. An expected value was made some other
    // way, so its dicts may be in another order, and only a tensor's elements, shape and dtype
    // count.
    bool is_rerun;
    bool ignores_width;         // a float tensor may be compared with one of another float dtype
    const Tolerance *tolerance; // as given, where NaN asks for the dtype's default; or NULL
    int64_t terms;              // for those defaults

    Buffer path;   // to the values being compared, such as "result[0].bias"
    Pair *visited; // so that cycles end
    Arena arena;
    Value difference;
} Comparison;

// These return true if the values agree. Otherwise there is a difference, or an exception pending.
static bool agree(Comparison *c, Value a, Value b);

static void describe(Comparison *c, const char *aspect, const char *a, const char *b,
                     const char *more) {
    c->difference = str_printf(c->is_rerun ? "%s%s is %s when captured, but %s when eager%s"
                                           : "%s%s is %s, but %s was expected%s",
                               buffer_text(&c->path), aspect, a, b, more);
}

static Value shown(Value v) {
    return error_pending() ? NULL_VALUE : is_null(v) ? str_from_text("missing") : to_repr(v);
}

static bool differ(Comparison *c, const char *aspect, Value a, Value b) {
    OWNED Value first = shown(a);
    OWNED Value second = shown(b);
    if (!error_pending())
        describe(c, aspect, str_text(first), str_text(second), "");
    return false;
}

// Consumes `step`, which extends the path.
static bool agree_at(Comparison *c, char *step, Value a, Value b) {
    OWNED Value held_a = retain(a);
    OWNED Value held_b = retain(b);
    size_t length = c->path.count;
    buffer_add_text(&c->path, step);
    free(step);
    bool agrees = agree(c, held_a, held_b);
    c->path.count = length;
    return agrees;
}

// Returns `space`, filled in, or NULL if the comparison is exact.
static const Tolerance *tolerance_in(const Comparison *c, DType dtype, Tolerance *space) {
    if (!c->tolerance)
        return NULL;
    *space = tolerance_for(dtype, c->terms);
    if (!isnan(c->tolerance->relative))
        space->relative = c->tolerance->relative;
    if (!isnan(c->tolerance->absolute))
        space->absolute = c->tolerance->absolute;
    return space;
}

static bool scalars_agree(Comparison *c, Value a, Value b) {
    Tolerance space;
    if (is_float(a))
        return numbers_agree(number_of_float(float_value(a)), number_of_float(float_value(b)),
                             DTYPE_FLOAT64, tolerance_in(c, DTYPE_FLOAT64, &space)) ||
               differ(c, "", a, b);
    return (a.tag == TAG_INT && b.tag == TAG_INT &&
            numbers_agree(as_number(a), as_number(b), DTYPE_INT64,
                          tolerance_in(c, DTYPE_INT64, &space))) ||
           differ(c, "", a, b);
}

static bool attribute_agrees(Comparison *c, Value a, Value b, Value name) {
    OWNED Value x = get_attr(a, name);
    OWNED Value y = is_null(x) ? NULL_VALUE : get_attr(b, name);
    return !is_null(y) && agree_at(c, xformat(".%s", str_text(name)), x, y);
}

static bool elements_agree(Comparison *c, const Tensor *a, const Tensor *b) {
    Mismatches found;
    if (tensors_agree(a, b, tolerance_in(c, a->dtype, &(Tolerance){0}), &found))
        return true;
    Buffer index = {0}, first = {0}, second = {0}, statistics = {0};
    tensor_print_index(a, found.first[0], &index);
    tensor_print_element(a, found.first[0], &first);
    tensor_print_element(b, found.first[0], &second);
    buffer_add_char(&statistics, '\n');
    mismatches_describe(&found, a, b, MISMATCHES_LISTED, &statistics);
    describe(c, buffer_text(&index), buffer_text(&first), buffer_text(&second),
             buffer_text(&statistics));
    vec_free(&index);
    vec_free(&first);
    vec_free(&second);
    vec_free(&statistics);
    return false;
}

static bool tensor_objects_agree(Comparison *c, Value a, Value b) {
    const Tensor *x = as_tensor(a), *y = as_tensor(b);
    Shape x_shape = tensor_shape(x), y_shape = tensor_shape(y);
    bool are_floats = dtype_is_float(x->dtype) && dtype_is_float(y->dtype);
    if (x->dtype != y->dtype && !(c->ignores_width && are_floats))
        describe(c, ".dtype", dtype_name(x->dtype), dtype_name(y->dtype), "");
    else if (!shape_equal(&x_shape, &y_shape))
        describe(c, ".shape", shape_text(&x_shape).text, shape_text(&y_shape).text, "");
    else
        return (!c->is_rerun || attribute_agrees(c, a, b, str_intern(conventions.gradient_flag))) &&
               tensor_data(x, "a comparison") && tensor_data(y, "a comparison") &&
               elements_agree(c, x, y);
    return false;
}

static bool sequences_agree(Comparison *c, Value a, Value b) {
    OWNED Value first = tuple_from_iterable(a);
    OWNED Value second = is_null(first) ? NULL_VALUE : tuple_from_iterable(b);
    if (is_null(second))
        return false;
    const Tuple *x = as_tuple(first), *y = as_tuple(second);
    if (x->length != y->length)
        return differ(c, "'s length", int_of((int64_t)x->length), int_of((int64_t)y->length));
    for (size_t i = 0; i < x->length; i++)
        if (!agree_at(c, xformat("[%zu]", i), x->items[i], y->items[i]))
            return false;
    return true;
}

static bool entry_agrees(Comparison *c, Value key, Value a, Value b, bool is_attribute) {
    OWNED Value held_a = retain(a);
    OWNED Value held_b = retain(b);
    OWNED Value name = error_pending() ? NULL_VALUE : is_attribute ? to_str(key) : to_repr(key);
    return !is_null(name) &&
           agree_at(c, xformat(is_attribute ? ".%s" : "[%s]", str_text(name)), held_a, held_b);
}

static bool dicts_agree_in_order(Comparison *c, Value a, Value b, bool hold_attributes) {
    OWNED Value keys = list_from_iterable(a);
    OWNED Value other_keys = is_null(keys) ? NULL_VALUE : list_from_iterable(b);
    if (is_null(other_keys) ||
        !agree_at(c, xstrdup(hold_attributes ? ".__dict__.keys()" : ".keys()"), keys, other_keys))
        return false;
    Value key, x, other_key, y;
    for (size_t i = 0, j = 0;
         dict_next(as_object(a), &i, &key, &x) && dict_next(as_object(b), &j, &other_key, &y);)
        if (!entry_agrees(c, key, x, y, hold_attributes))
            return false;
    return true;
}

static bool dicts_agree(Comparison *c, Value a, Value b, bool hold_attributes) {
    if (c->is_rerun)
        return dicts_agree_in_order(c, a, b, hold_attributes);
    OWNED Value either = dict_new();
    if (!dict_update(as_object(either), b) || !dict_update(as_object(either), a))
        return false;
    Value key;
    for (size_t i = 0; dict_next(as_object(either), &i, &key, NULL);) {
        OWNED Value x = retain(dict_get(as_object(a), key));
        if (error_pending() ||
            !entry_agrees(c, key, x, dict_get(as_object(b), key), hold_attributes))
            return false;
    }
    return true;
}

// A tensor's name is numbered by how many came before it, so like an address it is no result.
static Value compared_attributes(Value v) {
    Value attributes = dict_new();
    if (dict_update(as_object(attributes), instance_dict(v)) && is_tensor(v))
        dict_delete(as_object(attributes), NAME("name"));
    return attributes;
}

static bool attributes_agree(Comparison *c, Value a, Value b) {
    Type *type = type_of(a);
    for (unsigned i = 0; i < type->slot_count; i++)
        if (!agree_at(c, xformat(".%s", member_name(type, i) ?: "?"), *slot_place(as_object(a), i),
                      *slot_place(as_object(b), i)))
            return false;
    if (is_null(instance_dict(a)))
        return true;
    OWNED Value x = compared_attributes(a);
    OWNED Value y = compared_attributes(b);
    return !error_pending() && dicts_agree(c, x, y, true);
}

static bool is_first_visit(Comparison *c, Value a, Value b) {
    Pair key = {{as_object(a), as_object(b)}}, *pair = NULL;
    unsigned hash =
        (unsigned)(((uintptr_t)as_object(a) * 31 + (uintptr_t)as_object(b)) * 0x9E3779B97F4A7C15U >>
                   32);
    HASH_FIND_BYHASHVALUE(hh, c->visited, key.objects, sizeof key.objects, hash, pair);
    if (pair)
        return false;
    pair = arena_copy(&c->arena, &key, sizeof key);
    HASH_ADD_BYHASHVALUE(hh, c->visited, objects, sizeof key.objects, hash, pair);
    retain(a);
    retain(b);
    return true;
}

// What is in an object besides its attributes. An iterator cannot be looked into without using it
// up.
static bool contents_agree(Comparison *c, Value a, Value b) {
    const Type *native = native_of(type_of(a));
    if (is_tensor(a))
        return tensor_objects_agree(c, a, b);
    if (is_float(a))
        return scalars_agree(c, a, b);
    if (is_list(a) || is_tuple(a))
        return sequences_agree(c, a, b);
    if (is_dict(a))
        return dicts_agree(c, a, b, false);
    if (is_function(a))
        return attribute_agrees(c, a, b, NAME("__code__")) &&
               attribute_agrees(c, a, b, NAME("__defaults__"));
    if (native == &method_type)
        return attribute_agrees(c, a, b, NAME("__func__")) &&
               attribute_agrees(c, a, b, NAME("__self__"));
    if (is_a(a, &BaseException))
        return attribute_agrees(c, a, b, NAME("args"));
    if (native == &object_type || native->next)
        return true;
    int equal = equivalent(a, b);
    return equal > 0 || (equal == 0 && differ(c, "", a, b));
}

static bool agree(Comparison *c, Value a, Value b) {
    if (value_same(a, b))
        return true;
    if (is_null(a) || is_null(b))
        return differ(c, "", a, b);
    if (!c->is_rerun && is_tensor(a) && is_tensor(b))
        return tensor_objects_agree(c, a, b);
    if (type_of(a) != type_of(b))
        return differ(c, "'s type", value_of(type_of(a)), value_of(type_of(b)));
    if (!is_object(a) || !is_object(b))
        return scalars_agree(c, a, b);
    if (!is_first_visit(c, a, b))
        return true;
    return check_stack() && contents_agree(c, a, b) && attributes_agree(c, a, b);
}

static Value compare(Comparison c, Value name, Value a, Value b) {
    OWNED Value root = to_str(is_given(name) ? name : NAME("result"));
    bool agrees = !is_null(root) && agree_at(&c, xstrdup(str_text(root)), a, b);
    for (const Pair *pair = c.visited; pair; pair = pair->hh.next) {
        release(value_of(pair->objects[0]));
        release(value_of(pair->objects[1]));
    }
    HASH_CLEAR(hh, c.visited);
    arena_free(&c.arena);
    vec_free(&c.path);
    return agrees ? NONE : c.difference;
}

static Value difference(const Value *args) {
    return compare((Comparison){.is_rerun = true}, args[2], args[0], args[1]);
}

static Value departure(const Value *args) {
    Tolerance tolerance = {NAN, NAN};
    Comparison c = {.ignores_width = is_given(args[6]) && identical(args[6], bool_of(true))};
    if ((is_given(args[3]) && !to_double(args[3], &tolerance.relative)) ||
        (is_given(args[4]) && !to_double(args[4], &tolerance.absolute)) ||
        (is_given(args[5]) && !to_int64(args[5], &c.terms)))
        return NULL_VALUE;
    if (is_given(args[3]) || is_given(args[4]) || is_given(args[5]))
        c.tolerance = &tolerance;
    return compare(c, args[2], args[0], args[1]);
}

static Value default_tolerance(const Value *args) {
    DType dtype = DTYPE_FLOAT32;
    int64_t terms;
    if (!to_dtype(args[0], &dtype) || !to_int64(args[1], &terms))
        return NULL_VALUE;
    Tolerance tolerance = tolerance_for(dtype, terms);
    return TUPLE(float_of(tolerance.relative), float_of(tolerance.absolute));
}

static Value count_mismatch(const Value *args) {
    events.mismatches++;
    return NONE;
}

void compare_module_init(Value module) {
    static const NativeDef functions[] = {
        {"difference", difference, "captured, eager, name=, /", BREAKS},
        {"departure", departure,
         "actual, expected, name=, rtol=, atol=, terms=, ignores_width=", BREAKS},
        {"default_tolerance", default_tolerance, "dtype, terms, /", BREAKS},
        {"count_mismatch", count_mismatch, "", BREAKS},
        {0},
    };
    module_add_functions(module, functions);
}
