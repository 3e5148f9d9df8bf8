// The constructs of every instruction but calls.
#include "src/frameworks/paddle/verdict/constructs.h"

#include "capture/tracer/inspect.h"
#include "interp/object/builtin_types.h"
#include "interp/object/class.h"
#include "interp/object/module.h"
#include "interp/object/slice.h"
#include "interp/object/str.h"
#include "interp/object/tensor_object.h"
#include "interp/object/tuple.h"
#include "interp/tensor/tensor.h"
#include "src/frameworks/paddle/verdict/frames.h"

enum { DEEPEST_KEPT = 3 };

static Opcode opcode_at(const Frame *frame, uint32_t pc) {
    const Bytecode *code = frame->code->bytecode;
    return pc < code->instruction_count ? code->instructions[pc].opcode : OPCODE_COUNT;
}

// Attributes, and values that are kept

// For other objects, Paddle reads whatever attribute they have.
static bool has_known_attributes(Value owner, const char *name) {
    Type *type = type_of(owner);
    if (strcmp(name, "__dict__") == 0)
        return true;
    if (is_tuple(owner) && is_class(type))
        return name[0] == '_' || !is_null(type_lookup(&tuple_type, str_intern(name)));
    if (is_tensor(owner) || is_list(owner) || is_dict(owner) || derives_from(type, "numpy.ndarray"))
        return type == library_ancestor(type) ||
               !is_null(type_lookup(library_ancestor(type), str_intern(name)));
    bool takes_any = is_class(type) || is_type(owner) || is_function(owner) ||
                     type == &module_type || type == &super_type;
    return !takes_any;
}

// Some of its functions are in Sotto the very ones that `paddle` has, and in Paddle others.
static bool is_module_of_aliases(Value owner) {
    return is_exactly(owner, &module_type) &&
           as_object(dict_get(as_object(vm.modules), NAME("paddle.linalg"))) == as_object(owner);
}

// A tensor that a graph has yet to compute has none of these.
static bool is_about_storage(const char *name) {
    return strcmp(name, "name") == 0 || strcmp(name, "place") == 0 || strcmp(name, "type") == 0;
}

void add_attribute(const char *verb, Value owner, Value name, Constructs *out) {
    name.ref = 0;
    const char *text = peek_text(name);
    Type *type = type_of(owner);
    Value inherited = type_lookup(type, name);
    if (is_module_of_aliases(owner)) {
        ADD(out, "paddle.linalg.%s", text);
        return;
    }
    if (!has_known_attributes(owner, text))
        text = is_exactly(inherited, &property_type) ? "<property>" : "<attribute>";
    else if (is_null(inherited) && (*verb != 's' || is_tensor(owner)))
        text = "<absent>";
    bool age_matters = is_tensor(owner) ? is_about_storage(text) : text[0] == '<' && is_class(type);
    ADD(out, "%s%s%s.%s", verb, age_matters && is_new(owner) ? "new " : "", kind_of(owner), text);
}

static void add_kept_within(Value v, int depth, Constructs *out) {
    if (!is_new(v) || is_tensor(v) || is_exactly(v, &str_type))
        return;
    ADD(out, "keep new %s", kind_of(v));
    Values members = {0};
    if (depth < DEEPEST_KEPT)
        add_members(v, &members);
    VEC_EACH (member, &members)
        add_kept_within(*member, depth + 1, out);
    vec_free(&members);
}

void add_kept(Value v, Constructs *out) {
    add_kept_within(v, 0, out);
}

// Operators

static bool is_mask(Value v) {
    return is_tensor(v) &&
           ((const TensorObject *)as_object(v))->private_tensor->dtype == DTYPE_BOOL;
}

// Operators other than comparisons never look inside a container, but for formatting.
static void add_arithmetic(BinaryOp op, bool in_place, Value left, Value right, Constructs *out) {
    const char *symbol = phrase("%s%s", binary_symbols[op], in_place ? "=" : "");
    const char *own = in_place ? kind_with_method(left, binary_method_name(op, IN_PLACE)) : NULL;
    if ((own = own ?: kind_with_method(left, binary_method_name(op, FORWARD))))
        ADD(out, "%s %s any", own, symbol);
    else
        ADD(out, "%s %s %s", kind_of(left), symbol,
            kind_with_method(right, binary_method_name(op, REFLECTED))
                ?: (is_str(left) ? full_kind_of : kind_of)(right));
    if (op == BINARY_MATMUL && (is_mask(left) || is_mask(right)))
        ADD(out, "a bool Tensor in a matrix product");
}

static void add_comparison(const Frame *frame, CompareOp op, Constructs *out) {
    Value left = stack_item(frame, 2), right = stack_item(frame, 1);
    const char *own = kind_with_method(left, compare_method_name(op));
    ADD(out, "%s %s %s", own ?: full_kind_of(left), compare_symbols[op],
        own ? "any" : full_kind_of(right));
}

// CPython has one instruction for `if x is None`, and Paddle treats it as a branch on `x`.
static void add_identity_test(const Frame *frame, Constructs *out) {
    Value left = stack_item(frame, 2), right = stack_item(frame, 1);
    Opcode next = opcode_at(frame, frame->pc + 1);
    if (is_none(right) && opcode_at(frame, frame->pc - 1) == OPCODE_LOAD_CONST &&
        (next == OPCODE_POP_JUMP_IF_FALSE || next == OPCODE_POP_JUMP_IF_TRUE))
        ADD(out, "if %s is None", kind_of(left));
    else if (type_of(left) == type_of(right))
        ADD(out, "%s is the same kind", full_kind_of(left));
    else
        for (uint32_t n = 2; n > 0; n--)
            ADD(out, "%s is another kind", kind_of(stack_item(frame, n)));
}

static const char *kind_for_truth(Value v) {
    return kind_with_method(v, NAME("__bool__")) ?: kind_with_method(v, NAME("__len__")) ?: kind_of(v);
}

static void add_unary(UnaryOp op, Value v, Constructs *out) {
    ADD(out, "%s%s", unary_symbols[op], kind_of(v));
}

// CPython folds `x in {1, 2}` into a constant, so that Paddle never sees the set built.
static bool is_constant_set(const Frame *frame, uint32_t count) {
    for (uint32_t i = 1; i <= count; i++)
        if (opcode_at(frame, frame->pc - i) != OPCODE_LOAD_CONST)
            return false;
    Opcode next = opcode_at(frame, frame->pc + 1);
    return next == OPCODE_CONTAINS_OP || next == OPCODE_GET_ITER;
}

// Subscripts

static const char *kind_of_key(Value key) {
    return key.tag == TAG_FLOAT ? "float" : full_kind_of(key);
}

static void add_tensor_index(const char *verb, Value index, Constructs *out) {
    Values parts = {0};
    if (is_tuple(index))
        add_members(index, &parts);
    else
        vec_push(&parts, index);
    VEC_EACH (part, &parts) {
        ADD(out, "%sTensor[%s]", verb, full_kind_of(*part));
        Value step = is_slice(*part) ? ((const Slice *)as_object(*part))->step : NONE;
        if (is_symbolic(step) || is_tensor(step))
            ADD(out, "%sTensor[::%s]", verb, kind_of(step));
    }
    vec_free(&parts);
}

static void add_subscript(const char *verb, const Frame *frame, Constructs *out) {
    Value container = stack_item(frame, 2), key = stack_item(frame, 1);
    if (is_tensor(container))
        add_tensor_index(verb, key, out);
    else
        ADD(out, "%s%s[%s]", verb, kind_of(container), kind_of_key(key));
}

static void add_item_store(const Frame *frame, Constructs *out) {
    Value value = stack_item(frame, 3), container = stack_item(frame, 2);
    add_subscript("set ", frame, out);
    if (is_tensor(container))
        ADD(out, "Tensor[any] = %s", full_kind_of(value));
    else if (!is_new(container))
        add_kept(value, out);
}

// Sizes

static const Layout *layout_of(Value tensor) {
    return &traced_tensor(as_object(tensor))->layout;
}

static bool is_empty_input(Value v) {
    for (int axis = 0; is_tensor(v) && !is_new(v) && axis < layout_of(v)->rank; axis++)
        if (layout_of(v)->shape[axis].unguarded == 0)
            return true;
    return false;
}

void add_iterated(Value v, Constructs *out) {
    const Layout *layout = is_tensor(v) ? layout_of(v) : NULL;
    if (layout && layout->rank && traced_symbol(layout->shape[0].ref))
        ADD(out, ITERATES_OPEN_AXIS);
}

// Control flow

static bool ends_function(const Frame *frame, uint32_t pc) {
    const Bytecode *code = frame->code->bytecode;
    while (opcode_at(frame, pc) == OPCODE_JUMP_FORWARD)
        pc = code->instructions[pc].argument;
    // The `return None` that the compiler adds.
    return pc + 2 == code->instruction_count && opcode_at(frame, pc) == OPCODE_LOAD_CONST &&
           is_none(frame->code->constants[code->instructions[pc].argument]);
}

static bool shares_variables(const Bytecode *code) {
    for (uint32_t pc = 0; pc < code->instruction_count; pc++)
        if (code->instructions[pc].opcode == OPCODE_MAKE_CELL ||
            code->instructions[pc].opcode == OPCODE_COPY_FREE_VARS)
            return true;
    return false;
}

// Paddle makes a function of each loop in the outermost frame, and looks the body over first.
// CPython compiles a `break` as a `return` if nothing follows the loop.
static void add_loop_body(const Frame *frame, Constructs *out) {
    const Instruction *code = frame->code->bytecode->instructions;
    uint32_t end = code[frame->pc + 1].argument;
    if (shares_variables(frame->code->bytecode))
        ADD(out, "for loop with a closure");
    for (uint32_t pc = frame->pc + 2; pc < end; pc++)
        if (code[pc].opcode == OPCODE_RETURN_VALUE)
            ADD(out, "return in a for loop");
        else if (code[pc].opcode == OPCODE_JUMP_FORWARD && code[pc].argument >= end &&
                 ends_function(frame, code[pc].argument))
            ADD(out, "break from a for loop that ends the function");
}

static void add_iteration(const Frame *frame, Constructs *out) {
    if (opcode_at(frame, frame->pc + 1) == OPCODE_FOR_ITER && is_outermost(frame))
        add_loop_body(frame, out);
    ADD(out, "for any in %s", kind_for_iteration(stack_item(frame, 1)));
}

static bool is_named(const Frame *frame, const char *name) {
    return strcmp(frame->code->bytecode->name, name) == 0;
}

static void add_return(const Frame *frame, Constructs *out) {
    if (is_named(frame, "__iter__"))
        ADD(out, "__iter__ returns %s", kind_of(stack_item(frame, 1)));
}

static void add_entry(const Frame *frame, Constructs *out) {
    uint32_t flags = frame->code->bytecode->flags;
    if (!frame->begins_trace && frame->code->bytecode->handler_count && is_outermost(frame))
        ADD(out, SKIPPED);
    if ((flags & CODE_GENERATOR) && is_named(frame, "__iter__"))
        ADD(out, "__iter__ is a generator");
}

// The instructions that are a construct whatever their operands.
static const char *const statements[OPCODE_COUNT] = {
    [OPCODE_BEFORE_WITH] = "with",
    [OPCODE_DELETE_DEREF] = "del a shared variable",
    [OPCODE_DELETE_GLOBAL] = "del a global",
    [OPCODE_IMPORT_NAME] = "import",
    [OPCODE_LOAD_BUILD_CLASS] = "class",
    [OPCODE_MATCH_CLASS] = "match a class",
    [OPCODE_MATCH_MAPPING] = "match a mapping",
    [OPCODE_MATCH_SEQUENCE] = "match a sequence",
    [OPCODE_PUSH_EXC_INFO] = "handle an exception",
    [OPCODE_RAISE_VARARGS] = "raise",
    [OPCODE_YIELD_VALUE] = "yield",
};

// Those that depend on the kind of the value on top of the stack: the words on either side of it.
static const struct {
    const char *before, *after;
    const char *(*kind)(Value v);
} forms[OPCODE_COUNT] = {
    [OPCODE_DICT_MERGE] = {"pass **", "", kind_of},
    [OPCODE_DICT_UPDATE] = {"{**", "}", kind_of},
    [OPCODE_JUMP_IF_FALSE_OR_POP] = {"", " and/or any", kind_of},
    [OPCODE_JUMP_IF_TRUE_OR_POP] = {"", " and/or any", kind_of},
    [OPCODE_LIST_EXTEND] = {"[*", "]", kind_of},
    [OPCODE_POP_JUMP_IF_FALSE] = {"if ", "", kind_for_truth},
    [OPCODE_POP_JUMP_IF_TRUE] = {"if ", "", kind_for_truth},
    [OPCODE_UNARY_NOT] = {"not ", "", full_kind_of},
    [OPCODE_UNPACK_EX] = {"a, *b = ", "", kind_of},
    [OPCODE_UNPACK_SEQUENCE] = {"a, b = ", "", kind_for_iteration},
};

static void add_other(const Frame *frame, Instruction instruction, Constructs *out) {
    uint32_t n = instruction.argument;
    const Value *names = frame->code->names;
    switch (instruction.opcode) {
    case OPCODE_RESUME: add_entry(frame, out); break;
    case OPCODE_RETURN_VALUE: add_return(frame, out); break;
    case OPCODE_YIELD_FROM: ADD(out, "yield from %s", kind_of(stack_item(frame, 2))); break;
    case OPCODE_GET_ITER: add_iteration(frame, out); break;
    case OPCODE_LOAD_ATTR:
    case OPCODE_LOAD_METHOD: add_attribute("", stack_item(frame, 1), names[n], out); break;
    case OPCODE_DELETE_ATTR: add_attribute("del ", stack_item(frame, 1), names[n], out); break;
    case OPCODE_STORE_ATTR:
        add_attribute("set ", stack_item(frame, 1), names[n], out);
        if (!is_new(stack_item(frame, 1)))
            add_kept(stack_item(frame, 2), out);
        break;
    case OPCODE_STORE_GLOBAL: add_kept(stack_item(frame, 1), out); break;
    case OPCODE_BINARY_SUBSCR: add_subscript("", frame, out); break;
    case OPCODE_DELETE_SUBSCR: add_subscript("del ", frame, out); break;
    case OPCODE_STORE_SUBSCR: add_item_store(frame, out); break;
    case OPCODE_UNARY_NEGATIVE: add_unary(UNARY_NEGATIVE, stack_item(frame, 1), out); break;
    case OPCODE_UNARY_POSITIVE: add_unary(UNARY_POSITIVE, stack_item(frame, 1), out); break;
    case OPCODE_UNARY_INVERT: add_unary(UNARY_INVERT, stack_item(frame, 1), out); break;
    case OPCODE_BINARY_OP:
    case OPCODE_INPLACE_OP:
        add_arithmetic(n, instruction.opcode == OPCODE_INPLACE_OP, stack_item(frame, 2),
                       stack_item(frame, 1), out);
        break;
    case OPCODE_COMPARE_OP: add_comparison(frame, n, out); break;
    case OPCODE_IS_OP: add_identity_test(frame, out); break;
    case OPCODE_CONTAINS_OP:
        ADD(out, "%s in %s", full_kind_of(stack_item(frame, 2)),
            full_kind_of(stack_item(frame, 1)));
        break;
    case OPCODE_BUILD_SET:
        ADD(out, "%s", is_constant_set(frame, n) ? "constant set" : "set display");
        break;
    case OPCODE_BUILD_MAP:
        for (uint32_t pair = 1; pair <= n; pair++)
            ADD(out, "{%s: any}", full_kind_of(stack_item(frame, 2 * pair)));
        break;
    case OPCODE_MAP_ADD: ADD(out, "{%s: any for any}", kind_of_key(stack_item(frame, 2))); break;
    case OPCODE_FORMAT_VALUE:
        ADD(out, "f'{%s}'", kind_of(stack_item(frame, n & FORMAT_HAS_SPEC ? 2 : 1)));
        break;
    default: break;
    }
}

void add_constructs(const Step *step, Constructs *out) {
    const Frame *frame = step->frame;
    Instruction instruction = current_instruction(frame);
    Opcode opcode = instruction.opcode;
    if (frame->top > stack_base(frame->code) && is_empty_input(stack_item(frame, 1)))
        ADD(out, "an input with no elements");
    if (frame->top > stack_base(frame->code) && raises_key_error(stack_item(frame, 1)))
        ADD(out, RAISES_KEY_ERROR);
    if (opcode == OPCODE_GET_ITER || opcode == OPCODE_UNPACK_SEQUENCE || opcode == OPCODE_UNPACK_EX)
        add_iterated(stack_item(frame, 1), out);
    if (opcode == OPCODE_UNPACK_EX &&
        instruction.argument >= UNPACK_AFTER_UNIT) // Paddle loses an item of `a`
        ADD(out, "names after a starred target");
    if (is_sequential(frame->code)) {
        if (opcode == OPCODE_CALL &&
            derives_from(type_of(stack_item(frame, instruction.argument + 1)), "paddle.nn.Layer") &&
            is_null(stack_item(frame, instruction.argument + 2)))
            add_call(step, out);
    } else if (is_call(opcode)) {
        if (frame->begins_trace && step->call.name && relayed_call(frame->code))
            ADD(out, SKIPPED);
        add_call(step, out);
    } else if (statements[opcode]) {
        ADD(out, "%s", statements[opcode]);
    } else if (forms[opcode].kind) {
        ADD(out, "%s%s%s", forms[opcode].before, forms[opcode].kind(stack_item(frame, 1)),
            forms[opcode].after);
    } else {
        add_other(frame, instruction, out);
    }
}
