#include "src/frameworks/paddle/verdict/arguments.h"

#include "capture/tracer/inspect.h"
#include "interp/object/native.h"
#include "interp/object/str.h"
#include "interp/object/tensor_object.h"
#include "interp/object/tuple.h"
#include "interp/tensor/tensor.h"
#include "src/frameworks/paddle/verdict/rules.h"

static const char *native_parameter(const char *signature, size_t position) {
    for (const char *at = signature; *at; at += strcspn(at, ","), at += strspn(at, ", "))
        if (*at != '/' && (*at == '*' || position-- == 0))
            return phrase("%.*s", (int)strcspn(at, ",="), at);
    return "*";
}

static const char *parameter_at(const Call *call, size_t position) {
    const char *keyword = call->operands.items[position].keyword;
    if (keyword)
        return keyword;
    if (native_def(call->callee))
        return native_parameter(native_def(call->callee)->signature, position);
    const Bytecode *code =
        is_function(call->callee) ? code_of_function(call->callee)->bytecode : NULL;
    return code && position < code->positional_count ? code->variables[position].name : "*";
}

static Value argument_named(const Call *call, const char *name) {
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

static const char *word_for_axis(int axis, int rank, Value along) {
    if (along.tag == TAG_INT)
        return axis == along.raw.i || axis == along.raw.i + rank ? "the axis" : "another axis";
    if (axis == rank - 1)
        return "the last axis";
    return axis == 0 ? "axis 0" : axis == 1 && rank > 3 ? "axis 1" : "an inner axis";
}

static void add_open_axes(const Call *call, const char *parameter, Value tensor, Constructs *out) {
    const Layout *layout = &traced_tensor(as_object(tensor))->layout;
    for (int axis = 0; axis < layout->rank; axis++)
        if (traced_symbol(layout->shape[axis].ref))
            ADD(out, DETAIL "a varying size on %s of %s to %s",
                word_for_axis(axis, layout->rank, argument_named(call, "axis")), parameter,
                call->name);
}

// Such as "int" or "list of Tensor". NULL for what tells nothing, such as None or a name.
static const char *word_for(Value v) {
    if (v.tag == TAG_INT || v.tag == TAG_FLOAT)
        return v.tag == TAG_INT ? "int" : "float";
    return is_tensor(v) || is_list(v) || is_tuple(v) ? full_kind_of(v) : NULL;
}

static bool holds_symbol(Value v) {
    Values members = {0};
    add_members(v, &members);
    bool holds = false;
    VEC_EACH (member, &members)
        holds |= is_symbolic(*member);
    vec_free(&members);
    return holds;
}

void add_arguments(const Call *call, Constructs *symbolic, Constructs *details) {
    for (size_t i = 0; i < call->operands.count; i++) {
        Value v = call->operands.items[i].value;
        const char *word = is_null(v) ? NULL : word_for(v);
        const char *parameter = word ? parameter_at(call, i) : NULL;
        if (is_tensor(v))
            add_open_axes(call, parameter, v, details);
        if (is_symbolic(v) || (word && holds_symbol(v)))
            ADD(symbolic, "varying size %s %s of %s", is_symbolic(v) ? "as" : "in",
                parameter ?: parameter_at(call, i), call->name);
        else if (word && (i || !is_tensor(v)))
            ADD(details, DETAIL "%s as %s to %s", word, parameter, call->name);
    }
}
