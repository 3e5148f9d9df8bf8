#include "src/frameworks/paddle/verdict/arguments.h"

#include "capture/tracer/inspect.h"
#include "interp/object/native.h"
#include "interp/object/str.h"
#include "interp/object/tensor_object.h"
#include "interp/object/tuple.h"
#include "interp/tensor/tensor.h"
#include "src/frameworks/paddle/verdict/rules.h"

static const char *native_parameter(const char *signature, size_t position) {
    for (const char *at = signature; *at && *at != '*'; at += strspn(at, ", ")) {
        if (*at != '/' && position-- == 0)
            return phrase("%.*s", (int)strcspn(at, ",="), at);
        at += strcspn(at, ",");
    }
    return NULL;
}

// A layer's inputs go by their number, and those that `*args` takes are all "*".
static const char *parameter_at(const Call *call, size_t position) {
    const char *keyword = call->operands.items[position].keyword;
    if (keyword)
        return keyword;
    if (native_def(call->callee))
        return native_parameter(native_def(call->callee)->signature, position) ?: "*";
    if (!is_function(call->callee))
        return phrase("input%zu", position + 1);
    const Bytecode *code = code_of_function(call->callee)->bytecode;
    return position < code->positional_count ? code->variables[position].name : "*";
}

static Value find_argument(const Call *call, const char *name) {
    for (size_t i = 0; i < call->operands.count; i++)
        if (strcmp(parameter_at(call, i), name) == 0)
            return call->operands.items[i].value;
    if (!is_function(call->callee))
        return NULL_VALUE;
    const Bytecode *code = code_of_function(call->callee)->bytecode;
    Value defaults = ((const Function *)as_object(call->callee))->defaults;
    const Tuple *values = is_given(defaults) ? as_object(defaults) : NULL;
    for (size_t back = 1; values && back <= values->length && back <= code->positional_count;
         back++)
        if (strcmp(code->variables[code->positional_count - back].name, name) == 0)
            return values->items[values->length - back];
    return NULL_VALUE;
}

Value argument_named(const Call *call, const char *name) {
    TracePause pause = trace_pause();
    Value found = find_argument(call, name);
    trace_continue(pause);
    return found;
}

static const char *word_for_axis(int axis, int rank, Value along) {
    if (along.tag == TAG_INT)
        return axis == along.raw.i || axis == along.raw.i + rank ? "the axis" : "another axis";
    if (axis == rank - 1)
        return rank == 1 ? "the only axis" : "the last axis";
    return axis == 0 ? "axis 0" : axis == 1 && rank > 3 ? "axis 1" : "an inner axis";
}

static const Layout *layout_of(Value tensor) {
    return &traced_tensor(as_object(tensor))->layout;
}

static bool has_open_axis(Value v) {
    for (int axis = 0; is_tensor(v) && axis < layout_of(v)->rank; axis++)
        if (traced_symbol(layout_of(v)->shape[axis].ref))
            return true;
    return false;
}

static size_t count_open_tensors(const Call *call) {
    size_t count = 0;
    VEC_EACH (operand, &call->operands)
        count += has_open_axis(operand->value);
    return count;
}

// Some ops compare shapes in Python, where -1 equals only -1. So it matters whether others are
// open.
static void add_open_axes(const Call *call, const char *parameter, Value tensor, Constructs *out) {
    const Layout *layout = layout_of(tensor);
    for (int axis = 0; axis < layout->rank; axis++)
        if (traced_symbol(layout->shape[axis].ref))
            ADD(out, DETAIL "a varying size on %s of %s%s to %s",
                word_for_axis(axis, layout->rank, argument_named(call, "axis")), parameter,
                count_open_tensors(call) > 1 ? " and another" : "", call->name);
}

// Such as "int" or "list of Tensor". NULL for what tells nothing, such as None or a name.
static const char *word_for(Value v) {
    if (v.tag == TAG_INT || v.tag == TAG_FLOAT || is_symbolic(v))
        return v.tag == TAG_FLOAT ? "float" : "int";
    if (is_tensor(v) && layout_of(v)->rank <= 1)
        return !layout_of(v)->rank                 ? "0-d Tensor"
               : dim_is(layout_of(v)->shape[0], 1) ? "Tensor of 1"
                                                   : "Tensor";
    bool is_scalar = derives_from(type_of(v), "numpy.generic");
    return is_scalar || is_tensor(v) || is_list(v) || is_tuple(v) ? full_kind_of(v) : NULL;
}

// An op may take a list of tensors, or of ints, and yet not a mixture.
static const char *word_for_share(Value v) {
    Values members = {0};
    add_members(v, &members);
    bool is_all = members.count > 1;
    VEC_EACH (member, &members)
        is_all &= is_symbolic(*member);
    vec_free(&members);
    return is_number(v) ? "as" : is_all ? "throughout" : "in";
}

// `pad` is another op when it is given a pair of widths for every axis.
static const char *role_of(const Call *call, size_t position) {
    const char *parameter = parameter_at(call, position);
    Value first = call->operands.items[0].value;
    if (strcmp(parameter, "pad") != 0 || !is_tensor(first))
        return parameter;
    Values widths = {0};
    add_members(call->operands.items[position].value, &widths);
    bool is_full = widths.count == 2 * (size_t)layout_of(first)->rank;
    vec_free(&widths);
    return is_full ? "full pad" : parameter;
}

void add_arguments(const Call *call, Constructs *symbolic, Constructs *details) {
    for (size_t i = 0; i < call->operands.count; i++) {
        Value v = call->operands.items[i].value;
        const char *word = is_null(v) ? NULL : word_for(v);
        const char *parameter = word ? role_of(call, i) : NULL;
        if (is_tensor(v))
            add_open_axes(call, parameter, v, details);
        // Some ops take a mask that the graph computes, but not one that it is handed.
        if (is_tensor(v) && !is_new(v) && traced_tensor(as_object(v))->dtype == DTYPE_BOOL)
            ADD(details, DETAIL "a bool input as %s to %s", parameter, call->name);
        Value symbol = word ? symbol_in(v) : NULL_VALUE;
        if (!is_null(symbol))
            ADD(symbolic, "varying size %s %s%s of %s", word_for_share(v),
                symbol.tag == TAG_FLOAT ? "float " : "", parameter, call->name);
        else if (word && (i || !is_tensor(v)))
            ADD(details, DETAIL "%s as %s to %s", word, parameter, call->name);
    }
}
