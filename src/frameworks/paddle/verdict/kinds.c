#include "src/frameworks/paddle/verdict/kinds.h"

#include "capture/tracer/inspect.h"
#include "capture/tracer/trace.h"
#include "interp/object/builtin_types.h"
#include "interp/object/class.h"
#include "interp/object/exception.h"
#include "interp/object/heap.h"
#include "interp/object/protocol.h"
#include "interp/object/slice.h"
#include "interp/object/str.h"
#include "interp/object/tensor_object.h"
#include "interp/object/tuple.h"

// How far into a container to look. Without a bound, filling a list would take quadratic time.
enum { MOST_MEMBERS = 64, DEEPEST_MEMBER = 3 };

bool is_container(Value v) {
    return is_list(v) || is_tuple(v) || is_dict(v) || is_slice(v);
}

void add_members(Value container, Values *members) {
    size_t limit = members->count + MOST_MEMBERS;
    if (is_list(container)) {
        List *list = as_object(container);
        for (size_t i = 0; i < list_length(list) && members->count < limit; i++)
            vec_push(members, list_item(list, i));
    } else if (is_tuple(container)) {
        // Only the copy that a trace has opened knows which of its numbers are symbolic.
        const Tuple *opened = container.ref ? fact(container.ref)->opened : NULL;
        const Tuple *tuple = is_tracing() ? as_tuple(container) : opened ?: as_object(container);
        for (size_t i = 0; i < tuple->length && members->count < limit; i++)
            vec_push(members, tuple->items[i]);
    } else if (is_dict(container)) {
        Value key, value;
        for (size_t at = 0;
             members->count < limit && dict_next(as_object(container), &at, &key, &value);)
            vec_push(members, value);
    } else if (is_slice(container)) {
        const Slice *slice = as_object(container);
        vec_push(members, slice->start);
        vec_push(members, slice->stop);
        vec_push(members, slice->step);
    }
}

bool is_symbolic(Value v) {
    return is_number(v) && traced_symbol(v.ref);
}

Value symbol_in(Value v) {
    Values members = {0};
    add_members(v, &members);
    Value found = is_symbolic(v) ? v : NULL_VALUE;
    VEC_EACH (member, &members)
        found = is_symbolic(*member) ? *member : found;
    vec_free(&members);
    return found;
}

bool is_plain(Value v) {
    return !is_object(v) || is_tensor(v) || is_exactly(v, &str_type) || is_slice(v) ||
           as_object(v) == &ellipsis || derives_from(type_of(v), "paddle.dtype") ||
           derives_from(type_of(v), "numpy.dtype");
}

bool raises_key_error(Value v) {
    Value getter = is_class(type_of(v)) ? type_lookup(type_of(v), NAME("__getattr__")) : NULL_VALUE;
    if (!is_user_function(getter))
        return is_object(getter) &&
               as_object(getter) == as_object(type_lookup(type_of(v), NAME("__getitem__")));
    const Bytecode *code = code_of_function(getter)->bytecode;
    bool subscripts = false, has_other_way = code->handler_count;
    for (const Instruction *it = code->instructions;
         it < code->instructions + code->instruction_count; it++) {
        subscripts |= it->opcode == OPCODE_BINARY_SUBSCR;
        has_other_way |= it->opcode == OPCODE_CONTAINS_OP || it->opcode == OPCODE_RAISE_VARARGS;
    }
    return subscripts && !has_other_way;
}

static bool defines(Type *type, Value name) {
    return !is_null(type_lookup(type, name));
}

static const char *kind_of_dataclass(Type *type) {
    const Tuple *mro = as_object(type_mro(type));
    for (size_t i = 0; i + 1 < mro->length; i++)
        if (!defines(as_object(mro->items[i]), NAME("__dataclass_fields__")))
            return "derived dataclass";
    return "dataclass";
}

static bool is_container_of_layers(Type *type) {
    return derives_from(type, "paddle.nn.Sequential") ||
           derives_from(type, "paddle.nn.LayerList") || derives_from(type, "paddle.nn.LayerDict") ||
           derives_from(type, "paddle.nn.ParameterList");
}

const char *kind_of_instances(Type *type) {
    static const struct {
        const char *ancestor, *kind;
    } families[] = {
        {"Tensor", "Tensor"},
        {"numpy.ndarray", "ndarray"},
        {"numpy.generic", "NumPy scalar"},
        {"enum.Enum", "enum"},
        {"type", "class"},
        {"module", "module"},
        {"paddle.Size", "list"},
        {"capture.Captured", "captured function"},
        {"TopKRetType", "tuple"},
    };
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (derives_from(type, families[i].ancestor))
            return families[i].kind;
    if (derives_from(type, "paddle.nn.Layer") && !is_container_of_layers(type))
        return "Layer";
    if (is_subtype(type, &BaseException))
        return is_class(type) ? "user exception" : "exception";
    if (is_subtype(type, &tuple_type) && defines(type, NAME("_fields")))
        return "namedtuple";
    Type *ancestor = library_ancestor(type);
    if (ancestor == type)
        return public_name(value_of(type));
    if (defines(type, NAME("__dataclass_fields__")))
        return kind_of_dataclass(type);
    if (ancestor == &object_type || derives_from(ancestor, "abc.ABC") ||
        derives_from(ancestor, "typing.Generic"))
        return "object";
    return phrase("%s subclass", public_name(value_of(ancestor)));
}

static void find_method(Value *field, void *found) {
    *(bool *)found |= is_exactly(*field, &method_type);
}

// Paddle can advance such a map, but writes a guard for it that is not valid Python.
static bool is_map_of_method(Value v) {
    bool found = false;
    if (is_exactly(v, &map_type))
        object_visit(as_object(v), find_method, &found);
    return found;
}

const char *kind_of(Value v) {
    if (is_map_of_method(v))
        return "map of method";
    if (is_symbolic(v))
        return v.tag == TAG_FLOAT ? "symbolic float" : "symbolic int";
    if (is_number(v) || type_of(v) == &int_type)
        return "number";
    if (is_none(v))
        return "None";
    if (is_function(v))
        return is_user_function(v) ? "function" : "library function";
    if (native_def(v) || (is_type(v) && !is_class(as_object(v)) && !((Type *)as_object(v))->module))
        return "builtin";
    const char *kind = kind_of_instances(type_of(v));
    // Paddle follows the iterators and views that it sees made, and no others.
    bool is_view = !is_class(type_of(v)) && strncmp(type_name(v), "dict_", strlen("dict_")) == 0;
    return (type_of(v)->next || is_view) && !is_new(v) ? phrase("outside %s", kind) : kind;
}

// What a container holds besides constants. Each of these hides the ones before it.
typedef enum { CONSTANTS, CONTAINERS, OBJECTS, ARRAYS, TENSORS } Contents;

static Contents contents_of(Value container, int depth) {
    Values members = {0};
    add_members(container, &members);
    Contents most = CONSTANTS;
    VEC_EACH (member, &members) {
        Type *type = type_of(*member);
        Contents found = OBJECTS;
        if (is_plain(*member)) {
            found = is_tensor(*member) ? TENSORS : CONSTANTS;
        } else if (is_list(*member) || is_tuple(*member) || is_dict(*member)) {
            found = depth < DEEPEST_MEMBER ? contents_of(*member, depth + 1) : CONSTANTS;
            found = found > CONTAINERS ? found : CONTAINERS;
        } else if (derives_from(type, "numpy.ndarray")) {
            found = ARRAYS;
        }
        most = found > most ? found : most;
    }
    vec_free(&members);
    return most;
}

const char *full_kind_of(Value v) {
    static const char *const suffixes[] = {"", " of containers", " of objects", " of ndarray",
                                           " of Tensor"};
    return phrase("%s%s", kind_of(v), suffixes[contents_of(v, 1)]);
}

const char *kind_for_iteration(Value v) {
    return kind_with_method(v, NAME("__iter__")) ?: kind_of(v);
}

const char *kind_with_method(Value v, Value method_name) {
    Value method = type_lookup(type_of(v), method_name);
    return is_user_function(method) ? phrase("%s with %s", kind_of(v), peek_text(method_name))
                                    : NULL;
}
