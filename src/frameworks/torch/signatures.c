// Holds a program's arguments to the annotations of the function that it calls, as PyTorch's parser
// holds them to its schemas. Most of the package's own calls are not checked.
#include "interp/object/class.h"
#include "interp/object/containers/sequence.h"
#include "interp/object/float.h"
#include "interp/object/function.h"
#include "interp/object/int.h"
#include "interp/object/list.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"
#include "interp/vm/frame.h"
#include "interp/vm/vm.h"
#include "src/frameworks/torch/dialect.h"

typedef enum { ANY, TENSOR, OPERAND, BOOL, INT, DIMS, INTS, TENSORS, DTYPE, KIND_COUNT } Kind;

// Each annotation may be followed by " | None".
static const struct {
    const char *annotation, *wanted;
} kinds[KIND_COUNT] = {
    [TENSOR] = {"Tensor", "a Tensor"},
    [OPERAND] = {"Operand", "a Tensor or a number"},
    [BOOL] = {"bool", "a bool"},
    [INT] = {"int", "an int"},
    [DIMS] = {"Dims", "one or more ints"},
    [INTS] = {"Ints", "a tuple of ints"},
    [TENSORS] = {"Tensors", "a tuple of Tensors"},
    [DTYPE] = {"DType", "a torch.dtype"},
};

enum { OR_NONE = 0x80, MOST_PARAMETERS = 16, ROOM = 2048 };

typedef struct {
    const Code *code;
    uint8_t expected[MOST_PARAMETERS];
    bool has_cast_rule;
} Signature;

static Signature *signature_of(const Code *code) {
    static Signature all[ROOM];
    size_t place = (uintptr_t)code / sizeof(Code) % ROOM;
    while (all[place].code && all[place].code != code)
        place = (place + 1) % ROOM;
    return &all[place];
}

static uint32_t checked_count(const Parameters *p) {
    uint32_t count = p->positional + p->keyword_only;
    return count < MOST_PARAMETERS ? count : MOST_PARAMETERS;
}

// What is left to the function itself passes, such as a stand-in for a dtype that Sotto lacks.
static bool fits(Kind kind, Value v) {
    switch (kind) {
    case TENSOR: return is_tensor(v);
    case BOOL: return is_bool(v) || (is_class(type_of(v)) && !is_tensor(v));
    case INT: return !is_bool(v) && !is_float(v);
    case DIMS:
        if (is_class(type_of(v)) && !is_tensor(v) && is_index(v))
            return is_one_integer(v);
        return fits(INT, v) && (fits(INTS, v) || is_tensor(v) || !type_of(v)->iter);
    case INTS:
    case TENSORS: return is_a(v, &tuple_type) || is_a(v, &list_type);
    case DTYPE: return !is_str(v) && !is_number(v) && !(is_type(v) && is_class(as_object(v)));
    default: return true;
    }
}

static bool overrides_nothing(Value operand) {
    return is_tensor(operand) || !is_class(type_of(operand)) ||
           is_null(type_lookup(type_of(operand), NAME("__torch_function__"))) ||
           !is_null(raise_unsupported(
               &NotImplementedError, "%s.__torch_function__ is not supported", type_name(operand)));
}

enum { ON_CPU = 1, ON_META = 2 };

// A CPU tensor of rank 0 goes with any device.
static unsigned devices_in(Value v) {
    if (is_tensor(v))
        return as_tensor(v)->storage->is_placeholder              ? ON_META
               : as_tensor(v)->layout.rank > is_complex_tensor(v) ? ON_CPU
                                                                  : 0;
    unsigned found = 0;
    if (is_exactly(v, &tuple_type) || is_exactly(v, &list_type))
        for (size_t i = 0; i < sequence_length(v); i++)
            found |= is_tensor(sequence_item(v, i)) ? devices_in(sequence_item(v, i)) : 0;
    return found;
}

static bool are_on_one_device(const Value *operands, size_t count) {
    unsigned found = 0;
    for (size_t i = 0; UNLIKELY(placeholder_read_hook) && i < count; i++)
        found |= devices_in(operands[i]);
    return found != (ON_CPU | ON_META) ||
           fail(&RuntimeError, "expected tensors on one device, but found meta and cpu");
}

bool torch_may_meet(Value left, Value right) {
    return overrides_nothing(left) && overrides_nothing(right) &&
           are_on_one_device((Value[]){left, right}, 2);
}

// These take only a shape or a dtype from the one, or PyTorch does not look.
static bool may_mix_devices(const char *function) {
    return function[strlen(function) - 1] == '_' || strstr(function, "conv") ||
           is_word_among(function, "bmm embedding expand_as index_select is_same_size is_set_to "
                                   "matmul mm new_tensor reshape_as to type_as view_as");
}

static bool check_call(const Function *function, const Code *code, Value *arguments) {
    const Signature *signature = signature_of(code);
    if (!signature->code)
        return true;
    uint32_t count = checked_count(&code->parameters);
    if (signature->has_cast_rule && torch_is_casting() &&
        !torch_cast_arguments(field_get(function, &function->name), arguments, count))
        return false;
    // These pass on what a program gave them: to a module, or in another spelling.
    if (running_role() == ROLE_FRAMEWORK &&
        !is_word_among(str_text(vm.frame->code->name), "_apply_to call forward"))
        return true;
    for (uint32_t i = 0; i < count; i++) {
        Kind kind = signature->expected[i] & ~OR_NONE;
        Value v = arguments[i];
        if ((kind == TENSOR || kind == OPERAND) && !overrides_nothing(v))
            return false;
        if (!fits(kind, v) && !(is_none(v) && signature->expected[i] & OR_NONE))
            return fail(&TypeError, "%s: `%s` must be %s, not %s", str_text(function->name),
                        str_text(code->parameters.names[i]), kinds[kind].wanted, type_name(v));
    }
    return LIKELY(!placeholder_read_hook) || may_mix_devices(str_text(function->name)) ||
           are_on_one_device(arguments, count);
}

static uint8_t read_annotation(Value annotation) {
    for (Kind kind = TENSOR; kind < KIND_COUNT && is_str(annotation); kind++) {
        const char *text = str_text(annotation);
        size_t length = strlen(kinds[kind].annotation);
        if (strncmp(text, kinds[kind].annotation, length) != 0)
            continue;
        if (!text[length] || strcmp(text + length, " | None") == 0)
            return kind | (text[length] ? OR_NONE : 0);
    }
    return ANY;
}

Value torch_check_calls(const Value *args) {
    static size_t total;
    const Function *function = is_function(args[0]) ? as_object(args[0]) : NULL;
    Code *code = function ? as_object(function->code) : NULL;
    if (!code || !is_given(function->annotations))
        return NONE;
    bool has_any = torch_has_cast_rule(function->name);
    if (signature_of(code)->code) { // Functions of several names may share it.
        signature_of(code)->has_cast_rule |= has_any;
        return NONE;
    }
    Signature signature = {code, .has_cast_rule = has_any};
    for (uint32_t i = 0; i < checked_count(&code->parameters); i++) {
        Value name = code->parameters.names[i];
        if (strcmp(str_text(name), "self") != 0)
            signature.expected[i] =
                read_annotation(dict_get(as_object(function->annotations), name));
        has_any |= signature.expected[i] != ANY;
    }
    if (!has_any)
        return NONE;
    if (++total == ROOM)
        return raise_error(&MemoryError, "there is no room for more signatures");
    *signature_of(code) = signature;
    retain(function->code);
    if (!code->name_caches)
        code_prepare(code);
    code->simple_call_arity = NO_SIMPLE_CALL;
    framework_call_hook = check_call;
    return NONE;
}
