// The constructs of calls.
//
// Paddle dispatches a builtin on the kinds of its operands, so they are part of the construct. It
// hands a call of its own API to the static graph, which takes any mixture of tensors and plain
// values, so there only the name counts, with any operand of a less usual kind. The user's
// functions are followed into, and the call itself is nothing.
#include "src/frameworks/paddle/verdict/constructs.h"

#include "interp/object/class.h"
#include "interp/object/exception.h"
#include "interp/object/slice.h"
#include "interp/object/str.h"
#include "interp/object/tensor_object.h"
#include "interp/object/tuple.h"
#include "interp/tensor/tensor.h"

enum { DEEPEST_UNUSUAL = 2 };

// How much of each operand matters, by default 'a' for all that `full_kind_of` says: 'k' for its
// kind alone, 'f' for which function it is, and '-' for nothing. After a '*', the letter stands for
// any number of operands, of which each is a construct by itself.
static const struct {
    const char *name, *operands;
} signatures[] = {
    {"bool", "k"},
    {"callable", "k"},
    {"delattr", "k-"},
    {"dict", "k"},
    {"dict.clear", "k"},
    {"dict.copy", "k"},
    {"dict.fromkeys", "-a-"},
    {"dict.get", "kk-"},
    {"dict.items", "k"},
    {"dict.keys", "k"},
    {"dict.pop", "kk-"},
    {"dict.popitem", "k"},
    {"dict.setdefault", "kk-"},
    {"dict.update", "kk"},
    {"dict.values", "k"},
    {"enumerate", "k"},
    {"functools.partial", "-*a"},
    {"functools.reduce", "fk-"},
    {"getattr", "k--"},
    {"hasattr", "k-"},
    {"isinstance", "k-"},
    {"iter", "k"},
    {"len", "k"},
    {"list", "k"},
    {"list.append", "k-"},
    {"list.clear", "k"},
    {"list.copy", "k"},
    {"list.extend", "kk"},
    {"list.insert", "kk-"},
    {"list.pop", "kk"},
    {"list.reverse", "k"},
    {"map", "f*k"},
    {"next", "k-"},
    {"print", "*-"},
    {"range", "*k"},
    {"reversed", "k"},
    {"setattr", "k--"},
    {"slice", "*k"},
    {"str.format", "-*k"},
    {"super", "--"},
    {"tuple", "k"},
    {"typing.cast", "--"},
    {"zip", "*k"},
};

static const char *signature_of(const char *name, const Call *call) {
    bool is_extreme = strcmp(name, "max") == 0 || strcmp(name, "min") == 0;
    if (is_extreme && call->operands.count > 1 && !call->operands.items[1].keyword)
        return "*k";
    if (starts_with(name, "collections.OrderedDict."))
        name = phrase("dict%s", strrchr(name, '.'));
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (strcmp(signatures[i].name, name) == 0)
            return signatures[i].operands;
    return "";
}

static const char *describe(Value v, char detail) {
    if (detail == '-')
        return "any";
    if (is_null(v))
        return "unpacked";
    if (detail == 'f' && (native_def(v) || (is_function(v) && !is_user_function(v)) ||
                          (is_type(v) && library_ancestor(as_object(v)) == as_object(v))))
        return public_name(v);
    return kind_with_method(v, NAME("__iter__")) ?: detail == 'a' ? full_kind_of(v) : kind_of(v);
}

// The first operand that is a tensor, if the function goes through such operands row by row.
static const Argument *iterated_operand(const char *name, const Call *call) {
    if (!is_among(name, " all any enumerate functools.reduce iter map sum zip "))
        return NULL;
    size_t count = strcmp(name, "sum") == 0 && call->operands.count ? 1 : call->operands.count;
    for (size_t i = 0; i < count; i++)
        if (is_tensor(call->operands.items[i].value))
            return &call->operands.items[i];
    return NULL;
}

static bool takes_any_keyword(const char *name) {
    return is_among(name, " dict dict.update functools.partial str.format types.SimpleNamespace ");
}

static void add_with_operands(const char *name, const Call *call, Constructs *out) {
    const Argument *iterated = iterated_operand(name, call);
    if (iterated)
        add_iterated(iterated->value, out);
    if (is_among(name, " all any ") && call->operands.count &&
        !is_null(symbol_in(call->operands.items[0].value))) {
        ADD(out, "%s(sequence of symbolic int)", name);
        return;
    }
    const char *signature = signature_of(name, call);
    Buffer fixed = {0};
    bool is_whole = true; // whether `fixed` has something to say that no other construct has
    VEC_EACH (operand, &call->operands) {
        const char *comma = fixed.count ? ", " : "", *before = buffer_text(&fixed);
        if (operand->keyword && takes_any_keyword(name)) {
            char detail = starts_with(name, "dict") ? '-' : 'a';
            ADD(out, "%s(%s%s.., key=%s)", name, before, comma, describe(operand->value, detail));
            is_whole = false;
        } else if (operand->keyword) {
            buffer_printf(&fixed, "%s%s=%s", comma, operand->keyword,
                          describe(operand->value, 'k'));
            is_whole = true;
        } else if (*signature == '*') {
            ADD(out, "%s(%s%s.., %s)", name, before, comma, describe(operand->value, signature[1]));
            is_whole = false;
        } else {
            buffer_printf(&fixed, "%s%s", comma,
                          describe(operand->value, *signature ? *signature++ : 'a'));
        }
    }
    if (is_whole)
        ADD(out, "%s(%s)", name, buffer_text(&fixed));
    vec_free(&fixed);
}

// Paddle's API

static void add_unusual(const char *name, Value v, int depth, Constructs *out) {
    if ((is_native_list(v) || is_tuple(v)) && depth < DEEPEST_UNUSUAL) {
        Values members = {0};
        add_members(v, &members);
        VEC_EACH (member, &members)
            add_unusual(name, *member, depth + 1, out);
        vec_free(&members);
    } else if (!is_plain(v)) {
        ADD(out, "%s(.., %s)", name, kind_of(v));
    }
}

static void add_api(const Call *call, Constructs *out) {
    const char *name = call->name;
    ADD(out, "%s(..)", name);
    for (size_t i = call->has_receiver; i < call->operands.count; i++)
        add_unusual(name, call->operands.items[i].value, 0, out);
    Value first = call->operands.count ? call->operands.items[0].value : NULL_VALUE;
    if (!is_tensor(first))
        return;
    const Tensor *tensor = ((const TensorObject *)as_object(first))->private_tensor;
    // The static form of an op may take fewer dtypes than the eager one.
    if (!dtype_is_float(tensor->dtype) && !strstr(name, "__call__"))
        ADD(out, "%s(%s Tensor, ..)", name, tensor->dtype == DTYPE_BOOL ? "bool" : "int");
    // A static graph has no views.
    if (name[strlen(name) - 1] == '_' && !strstr(name, "__") && is_new(first) &&
        tensor->storage->refcount > 1)
        ADD(out, "write in place to a view");
}

static bool has_hooks(Value layer) {
    Value tables = peek_attribute(layer, NAME("_hook_tables")), name, table;
    for (size_t at = 0; is_dict(tables) && dict_next(as_object(tables), &at, &name, &table);)
        if (is_dict(table) && dict_length(as_object(table)))
            return true;
    return false;
}

static void add_layer(const Call *call, Constructs *out) {
    if (has_hooks(call->callee))
        ADD(out, "call a layer with hooks");
    if (is_captured_method(peek_attribute(call->callee, NAME("forward"))))
        ADD(out, CAPTURED_METHOD);
    if (call->is_api)
        add_api(call, out);
}

// Functions

// `hasattr` of a container fails where reading the attribute would, so not for a method that it
// has.
static bool asks_for_method(const Call *call) {
    const Argument *operands = call->operands.items;
    return strcmp(call->name, "hasattr") == 0 && call->operands.count == 2 &&
           is_container(operands[0].value) && is_str(operands[1].value) &&
           !is_null(
               type_lookup(type_of(operands[0].value), str_intern(peek_text(operands[1].value))));
}

// These builtins do what an instruction does, to the attribute that they are given the name of.
static void add_named_attribute(const char *name, const Call *call, Constructs *out) {
    const Argument *operands = call->operands.items;
    if (call->operands.count < 2 || is_null(operands[0].value) || !is_str(operands[1].value))
        return;
    bool sets = strcmp(name, "setattr") == 0;
    if (sets || strcmp(name, "getattr") == 0 || asks_for_method(call) ||
        (strcmp(name, "hasattr") == 0 && is_tensor(operands[0].value)))
        add_attribute(sets ? "set " : "", operands[0].value, operands[1].value, out);
}

static bool stores_operands(const char *name, const Call *call) {
    return (starts_with(name, "list.") || starts_with(name, "dict.") ||
            strcmp(name, "setattr") == 0) &&
           call->operands.count && !is_new(call->operands.items[0].value);
}

static void add_library_function(const Call *call, Constructs *out) {
    const char *name = call->name;
    if (call->is_api) {
        add_api(call, out);
    } else {
        if (!asks_for_method(call))
            add_with_operands(name, call, out);
        add_named_attribute(name, call, out);
        for (size_t i = 1; i < call->operands.count && stores_operands(name, call); i++)
            if (is_null(call->operands.items[i].value) ||
                !type_of(call->operands.items[i].value)->next)
                add_kept(call->operands.items[i].value, out);
    }
}

// Classes

static void add_construction(const Call *call, Constructs *out) {
    Type *type = as_object(call->callee);
    if (call->name && strcmp(call->name, "new") != 0) {
        add_library_function(call, out);
        return;
    }
    const char *kind = kind_of_instances(type);
    ADD(out, "new %s()", kind);
    if (!call->name)
        return;
    VEC_EACH (operand, &call->operands)
        ADD(out, "new %s(.., %s)", kind, describe(operand->value, 'a'));
}

// Any call

static void add_passing_on(const Step *step, Constructs *out) {
    if (step_opcode(step) == OPCODE_CALL_FUNCTION_EX) {
        Value spread = stack_item(step->frame, step->operand_count);
        ADD(out, "pass *%s", kind_for_iteration(spread));
        add_iterated(spread, out);
    }
    if (step->call.wrapper)
        ADD(out, "%s", step->call.wrapper);
}

void add_call(const Step *step, Constructs *out) {
    const Call *call = &step->call;
    Value callee = call->callee;
    add_passing_on(step, out);
    if (is_user_function(callee))
        return;
    if (is_type(callee))
        add_construction(call, out);
    else if (derives_from(type_of(callee), "paddle.nn.Layer"))
        add_layer(call, out);
    else if (call->name)
        add_library_function(call, out);
    else if (wrapper_name(callee)) // which passes its operands on
        ADD(out, "call a function under %s", wrapper_name(callee));
    else
        ADD(out, "call %s", kind_of(callee));
}
