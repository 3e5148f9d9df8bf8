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

enum { DEEPEST_WRAPPING = 8 };

typedef struct {
    Value value;         // lent; null for those that a `*` takes from an iterator
    const char *keyword; // or NULL
} Operand;

typedef struct {
    Value callee;
    VEC(Operand) operands;
    bool has_receiver; // the first operand is the `x` of `x.f()`
} Call;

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

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

// `names` has a space on either side of each.
static bool is_among(const char *name, const char *names) {
    return strstr(names, phrase(" %s ", name));
}

static const char *signature_of(const char *name, const Call *call) {
    bool is_extreme = strcmp(name, "max") == 0 || strcmp(name, "min") == 0;
    if (is_extreme && call->operands.count > 1 && !call->operands.items[1].keyword)
        return "*k";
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
static const Operand *iterated_operand(const char *name, const Call *call) {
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
    const Operand *iterated = iterated_operand(name, call);
    if (iterated)
        add_iterated(iterated->value, out);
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
    if ((is_native_list(v) || is_tuple(v)) && depth < DEEPEST_WRAPPING) {
        Values members = {0};
        add_members(v, &members);
        VEC_EACH (member, &members)
            add_unusual(name, *member, DEEPEST_WRAPPING / 2 + depth, out);
        vec_free(&members);
    } else if (!is_plain(v)) {
        ADD(out, "%s(.., %s)", name, kind_of(v));
    }
}

static void add_api(const char *name, const Call *call, Constructs *out) {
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
    Value tables = peek_attribute(layer, NAME("_hooks")), name, table;
    for (size_t at = 0; is_dict(tables) && dict_next(as_object(tables), &at, &name, &table);)
        if (is_dict(table) && dict_length(as_object(table)))
            return true;
    return false;
}

static void add_layer(const Call *call, Constructs *out) {
    Type *type = type_of(call->callee), *ancestor = library_ancestor(type);
    if (has_hooks(call->callee))
        ADD(out, "call a layer with hooks");
    Value forward = type_lookup(type, NAME("forward"));
    if (is_user_function(forward) || derives_from(type, "paddle.nn.Sequential"))
        return;
    const char *name = public_name(value_of(ancestor));
    add_api(phrase("%s%s.__call__", name, ancestor == type ? "" : " subclass"), call, out);
}

// Classes

static void add_construction(const Call *call, Constructs *out) {
    Type *type = as_object(call->callee);
    bool is_exception = is_subtype(type, &BaseException);
    if (library_ancestor(type) == type && !is_exception) {
        const char *name = public_name(call->callee);
        if (type == &tensor_type)
            add_api("paddle.Tensor", call, out);
        else if (starts_with(name, "paddle."))
            add_api(name, call, out);
        else
            add_with_operands(name, call, out);
        return;
    }
    const char *kind = kind_of_instances(type);
    ADD(out, "new %s()", kind);
    if (strcmp(kind, "dataclass") == 0 || strcmp(kind, "namedtuple") == 0)
        return;
    VEC_EACH (operand, &call->operands)
        ADD(out, "new %s(.., %s)", kind, describe(operand->value, 'a'));
}

// Functions

// These builtins do what an instruction does, to the attribute that they are given the name of.
static void add_named_attribute(const char *name, const Call *call, Constructs *out) {
    const Operand *operands = call->operands.items;
    if (call->operands.count < 2 || is_null(operands[0].value) || !is_str(operands[1].value))
        return;
    bool sets = strcmp(name, "setattr") == 0;
    if (sets || strcmp(name, "getattr") == 0 ||
        (strcmp(name, "hasattr") == 0 && is_tensor(operands[0].value)))
        add_attribute(sets ? "set " : "", operands[0].value, operands[1].value, out);
}

static bool stores_operands(const char *name, const Call *call) {
    return (starts_with(name, "list.") || starts_with(name, "dict.") ||
            strcmp(name, "setattr") == 0) &&
           call->operands.count && !is_new(call->operands.items[0].value);
}

// One function may serve as both `x.f` and `paddle.f`, which Paddle treats differently.
static const char *name_of_callee(const Call *call) {
    if (!is_function(call->callee) && !native_def(call->callee) &&
        !slot_wrapper_owner(call->callee))
        return phrase("%s.__call__", kind_of(call->callee));
    Value first = call->operands.count ? call->operands.items[0].value : NULL_VALUE;
    if (is_null(first) || (!call->has_receiver && is_published(call->callee)))
        return public_name(call->callee);
    const char *name = is_type(first) ? method_name(as_object(first), call->callee) : NULL;
    name = name ?: method_name(type_of(first), call->callee);
    if (!name && call->has_receiver && is_function(call->callee) && !is_published(call->callee))
        return phrase("%s.%s", kind_of(first), code_of_function(call->callee)->bytecode->name);
    return name ?: public_name(call->callee);
}

static void add_library_function(const Call *call, Constructs *out) {
    const char *wrapper = wrapper_name(call->callee), *name = wrapper ?: name_of_callee(call);
    if (wrapper) { // which passes its operands on
        ADD(out, "call a function under %s", wrapper);
    } else if (starts_with(name, "paddle.") || starts_with(name, "Tensor.")) {
        add_api(name, call, out);
    } else {
        add_with_operands(name, call, out);
        add_named_attribute(name, call, out);
        for (size_t i = 1; i < call->operands.count && stores_operands(name, call); i++)
            if (is_null(call->operands.items[i].value) ||
                !type_of(call->operands.items[i].value)->next)
                add_kept(call->operands.items[i].value, out);
    }
}

static void prepend(Call *call, Value operand) {
    vec_push(&call->operands, (Operand){0});
    Operand *items = call->operands.items;
    memmove(items + 1, items, (call->operands.count - 1) * sizeof *items);
    items[0] = (Operand){operand};
}

// Replaces a callee that only passes the call on. Returns false if it is not one of those.
static bool unwrap(Call *call, Constructs *out) {
    Value callee = call->callee;
    if (is_exactly(callee, &method_type)) {
        const Method *method = as_object(callee);
        prepend(call, method->self);
        call->has_receiver = true;
        call->callee = method->function;
        return true;
    }
    const char *kind = kind_of(callee);
    bool is_partial = strcmp(kind, "functools.partial") == 0;
    if (!is_partial && strcmp(kind, "captured function") != 0)
        return false;
    ADD(out, "call %s", kind);
    if (is_partial)
        prepend(call, NULL_VALUE);
    call->callee = peek_attribute(callee, is_partial ? NAME("func") : NAME("dygraph_function"));
    return !is_null(call->callee);
}

static void add_resolved(Call *call, Constructs *out) {
    for (int depth = 0; depth < DEEPEST_WRAPPING && unwrap(call, out); depth++) {
    }
    Value callee = call->callee;
    if (is_null(callee) || is_user_function(callee))
        return;
    if (is_type(callee))
        add_construction(call, out);
    else if (derives_from(type_of(callee), "paddle.nn.Layer"))
        add_layer(call, out);
    else if (derives_from(type_of(callee), "numpy.ufunc"))
        add_with_operands(public_name(callee), call, out);
    else if (is_class(type_of(callee)))
        ADD(out, "call %s", kind_of(callee));
    else
        add_library_function(call, out);
}

// Reading the stack

static void read_operands(const Frame *frame, Instruction instruction, Call *call) {
    bool has_names = instruction.opcode == OPCODE_CALL_KW;
    const Tuple *names = has_names ? as_object(stack_item(frame, 1)) : NULL;
    uint32_t count = instruction.argument, first = count + has_names;
    call->has_receiver = !is_null(stack_item(frame, first + 2));
    call->callee = stack_item(frame, first + 1 + call->has_receiver);
    if (call->has_receiver)
        vec_push(&call->operands, (Operand){stack_item(frame, first + 1)});
    size_t positional = count - (names ? names->length : 0);
    for (uint32_t i = 0; i < count; i++) {
        const char *keyword =
            names && i >= positional ? peek_text(names->items[i - positional]) : NULL;
        vec_push(&call->operands, (Operand){stack_item(frame, first - i), keyword});
    }
}

static void read_unpacked_operands(const Frame *frame, bool has_keywords, Call *call,
                                   Constructs *out) {
    Value spread = stack_item(frame, 1 + has_keywords), key, value;
    call->callee = stack_item(frame, 2 + has_keywords);
    ADD(out, "pass *%s", kind_for_iteration(spread));
    add_iterated(spread, out);
    Values items = {0};
    if (is_list(spread) || is_tuple(spread))
        add_members(spread, &items);
    else
        vec_push(&items, NULL_VALUE);
    VEC_EACH (item, &items)
        vec_push(&call->operands, (Operand){*item});
    vec_free(&items);
    for (size_t at = 0;
         has_keywords && dict_next(as_object(stack_item(frame, 1)), &at, &key, &value);)
        vec_push(&call->operands, (Operand){value, is_str(key) ? peek_text(key) : "?"});
}

void add_call(const Frame *frame, Constructs *out) {
    Instruction instruction = current_instruction(frame);
    Call call = {0};
    if (instruction.opcode == OPCODE_CALL_FUNCTION_EX)
        read_unpacked_operands(frame, instruction.argument, &call, out);
    else
        read_operands(frame, instruction, &call);
    add_resolved(&call, out);
    vec_free(&call.operands);
}
