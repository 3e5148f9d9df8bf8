#include "src/compare.h"

#include <math.h>
#include <uthash.h>

#include "capture/events.h"
#include "interp/object/class.h"
#include "interp/object/float.h"
#include "interp/object/function.h"
#include "interp/object/heap.h"
#include "interp/object/list.h"
#include "interp/object/module.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tensor_object.h"
#include "interp/object/tuple.h"
#include "interp/tensor/kernels/kernels.h"
#include "interp/tensor/tensor.h"

typedef struct {
    const Object *objects[2];
    UT_hash_handle hh;
} Pair;

typedef struct {
    Buffer path;   // to the values being compared, such as "result[0].bias"
    Pair *visited; // so that cycles end
    Arena arena;
    Value difference;
} Comparison;

// These return true if the values agree. Otherwise there is a difference, or an exception pending.
static bool agree(Comparison *c, Value a, Value b);

static bool differ(Comparison *c, const char *aspect, Value a, Value b) {
    OWNED Value captured = is_null(a) ? str_from_text("missing") : to_repr(a);
    OWNED Value eager = is_null(b)        ? str_from_text("missing")
                        : error_pending() ? NULL_VALUE
                                          : to_repr(b);
    if (!error_pending())
        c->difference =
            str_printf("%s%s is %s when captured, but %s when eager", buffer_text(&c->path), aspect,
                       str_text(captured), str_text(eager));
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

static bool floats_agree(double a, double b) {
    return (isnan(a) && isnan(b)) || (a == b && signbit(a) == signbit(b));
}

static bool attribute_agrees(Comparison *c, Value a, Value b, Value name) {
    OWNED Value x = get_attr(a, name);
    OWNED Value y = is_null(x) ? NULL_VALUE : get_attr(b, name);
    return !is_null(y) && agree_at(c, xformat(".%s", str_text(name)), x, y);
}

static Value element(const Tensor *tensor, int64_t index) {
    return value_of_number(
        element_load(tensor_data(tensor, ""), tensor->dtype, tensor_place(tensor, index)));
}

static bool tensors_agree(Comparison *c, Value a, Value b) {
    if (!attribute_agrees(c, a, b, NAME("dtype")) || !attribute_agrees(c, a, b, NAME("shape")) ||
        !attribute_agrees(c, a, b, NAME("stop_gradient")))
        return false;
    const Tensor *x = as_tensor(a), *y = as_tensor(b);
    if (tensor_identical(x, y))
        return true;
    int64_t count = 1, index = 0;
    for (int axis = 0; axis < x->layout.rank; axis++)
        count *= x->layout.shape[axis].unguarded;
    while (index < count && agree_at(c, xformat(".flatten()[%ld]", (long)index), element(x, index),
                                     element(y, index)))
        index++;
    return index == count && differ(c, "", a, b);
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

static bool dicts_agree(Comparison *c, Value a, Value b, bool hold_attributes) {
    OWNED Value keys = list_from_iterable(a);
    OWNED Value other_keys = is_null(keys) ? NULL_VALUE : list_from_iterable(b);
    if (is_null(other_keys) ||
        !agree_at(c, xstrdup(hold_attributes ? ".__dict__.keys()" : ".keys()"), keys, other_keys))
        return false;
    Value key, x, other_key, y;
    for (size_t i = 0, j = 0;
         dict_next(as_object(a), &i, &key, &x) && dict_next(as_object(b), &j, &other_key, &y);) {
        OWNED Value name = hold_attributes ? to_str(key) : to_repr(key);
        if (is_null(name) ||
            !agree_at(c, xformat(hold_attributes ? ".%s" : "[%s]", str_text(name)), x, y))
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
        return tensors_agree(c, a, b);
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
    if (type_of(a) != type_of(b))
        return differ(c, "'s type", value_of(type_of(a)), value_of(type_of(b)));
    if (!is_object(a) || !is_object(b))
        return (is_float(a) && floats_agree(float_value(a), float_value(b))) || differ(c, "", a, b);
    if (!is_first_visit(c, a, b))
        return true;
    return check_stack() && contents_agree(c, a, b) && attributes_agree(c, a, b);
}

Value compare_results(Value captured, Value eager) {
    Comparison c = {0};
    bool agrees = agree_at(&c, xstrdup("result"), captured, eager);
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
    return compare_results(args[0], args[1]);
}

static Value count_mismatch(const Value *args) {
    events.mismatches++;
    return NONE;
}

void compare_module_init(Value module) {
    static const NativeDef functions[] = {
        {"difference", difference, "captured, eager, /", BREAKS},
        {"count_mismatch", count_mismatch, "", BREAKS},
        {0},
    };
    module_add_functions(module, functions);
}
