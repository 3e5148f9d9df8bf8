#include "src/frameworks/paddle/verdict/arguments.h"

#include "capture/tracer/inspect.h"
#include "interp/object/class.h"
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

static uint32_t count_parameters(Value function) {
    const Code *code = is_function(function) ? code_of_function(function) : NULL;
    return code ? code->parameters.positional + code->parameters.keyword_only : 0;
}

// The keyword-only ones come last.
static Value parameter_name(Value function, uint32_t number) {
    const Parameters *all = &code_of_function(function)->parameters;
    uint32_t skipped = number < all->positional ? 0 : all->keyword_only_from - all->positional;
    return all->names[number + skipped];
}

static int find_parameter(Value function, const char *name) {
    for (uint32_t i = 0; i < count_parameters(function); i++)
        if (strcmp(peek_text(parameter_name(function, i)), name) == 0)
            return (int)i;
    return NO_PARAMETER;
}

// Lends it, or returns null.
static Value default_of(Value callee, const char *name) {
    int number = find_parameter(callee, name);
    if (number == NO_PARAMETER)
        return NULL_VALUE;
    const Function *function = as_object(callee);
    int back = (int)code_of_function(callee)->parameters.positional - number;
    if (back <= 0)
        return is_given(function->keyword_defaults)
                   ? dict_get(as_object(function->keyword_defaults), str_intern(name))
                   : NULL_VALUE;
    const Tuple *values = is_given(function->defaults) ? as_object(function->defaults) : NULL;
    return values && back <= (int)values->length ? values->items[(int)values->length - back]
                                                 : NULL_VALUE;
}

static bool is_layer(Value v) {
    return derives_from(type_of(v), "paddle.nn.Layer");
}

// The one whose parameters take the operands.
static Value function_of(const Call *call) {
    Value forward =
        is_layer(call->callee) ? type_lookup(type_of(call->callee), NAME("forward")) : NULL_VALUE;
    return is_null(forward) ? call->callee : forward;
}

// Those that `*args` takes are all "*", but a layer's go by their number. Paddle renames `dim`
// before it looks at anything.
static const char *parameter_at(const Call *call, size_t position) {
    const char *keyword = call->operands.items[position].keyword;
    if (keyword && strcmp(keyword, "dim") == 0 &&
        find_parameter(call->callee, "axis") != NO_PARAMETER)
        return "axis";
    if (keyword)
        return keyword;
    if (native_def(call->callee))
        return native_parameter(native_def(call->callee)->signature, position) ?: "*";
    Value function = function_of(call);
    size_t number = position + is_layer(call->callee);
    if (is_function(function) && number < code_of_function(function)->parameters.positional)
        return peek_text(parameter_name(function, (uint32_t)number));
    return is_function(call->callee) ? "*" : phrase("input%zu", position + 1);
}

static Value find_argument(const Call *call, const char *name) {
    for (size_t i = 0; i < call->operands.count; i++)
        if (strcmp(parameter_at(call, i), name) == 0)
            return call->operands.items[i].value;
    return default_of(function_of(call), name);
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

// A recurrent layer takes an open batch alone, or with its states', but not with fixed states.
static const char *word_for_company(const Call *call) {
    size_t open = 0, fixed = 0;
    Values tensors = {0};
    VEC_EACH (operand, &call->operands) {
        vec_push(&tensors, operand->value);
        add_members(operand->value, &tensors);
    }
    VEC_EACH (tensor, &tensors) {
        open += has_open_axis(*tensor);
        fixed += is_tensor(*tensor) && !has_open_axis(*tensor);
    }
    vec_free(&tensors);
    return open > 1 ? " and another" : fixed && is_layer(call->callee) ? " alone" : "";
}

// Some ops compare shapes in Python, where -1 equals only -1. So it matters whether others are
// open.
static void add_open_axes(const Call *call, const char *parameter, Value tensor, Constructs *out) {
    const Layout *layout = layout_of(tensor);
    for (int axis = 0; axis < layout->rank; axis++)
        if (traced_symbol(layout->shape[axis].ref))
            ADD(out, DETAIL "a varying size on %s of %s%s to %s",
                word_for_axis(axis, layout->rank, argument_named(call, "axis")), parameter,
                word_for_company(call), call->name);
}

static bool is_dtype(Value v) {
    for (DType dtype = 0; is_str(v) && dtype < DTYPE_COUNT; dtype++)
        if (strcmp(peek_text(v), dtype_name(dtype)) == 0)
            return true;
    return derives_from(type_of(v), "paddle.dtype") || derives_from(type_of(v), "numpy.dtype");
}

// Such as "int" or "list of Tensor". A bool or a string may choose among ops, so it goes by its
// value. NULL for a name, and for what is unusual enough to have a construct of its own.
static const char *word_for(Value v, const char *parameter) {
    if (is_null(v) || (is_str(v) && strcmp(parameter, "name") == 0))
        return NULL;
    if (v.tag == TAG_INT || v.tag == TAG_FLOAT || is_symbolic(v))
        return v.tag == TAG_FLOAT ? "float" : "int";
    if (!is_object(v))
        return is_none(v) ? "None" : bool_value(v) ? "True" : "False";
    if (is_dtype(v) || (is_str(v) && strcmp(parameter, "dtype") == 0))
        return "dtype";
    if (is_str(v))
        return strcmp(parameter, "equation") == 0 ? "str" : phrase("'%s'", peek_text(v));
    if (is_tensor(v) && layout_of(v)->rank <= 1)
        return !layout_of(v)->rank                 ? "0-d Tensor"
               : dim_is(layout_of(v)->shape[0], 1) ? "Tensor of 1"
                                                   : "Tensor";
    bool is_scalar = derives_from(type_of(v), "numpy.generic");
    return is_scalar || is_tensor(v) || is_list(v) || is_tuple(v) ? full_kind_of(v) : NULL;
}

// An op cannot tell what it is given from its default, so the kind of that needs no probe.
static bool is_like_default(const char *word, Value function, const char *parameter) {
    return strcmp(word, word_for(default_of(function, parameter), parameter) ?: "") == 0;
}

// A layer keeps the arguments that it was made with under their names, perhaps as private ones.
static void add_settings(const Call *call, Value layer, Constructs *out) {
    Value making = type_lookup(library_ancestor(type_of(layer)), NAME("__init__"));
    for (uint32_t i = 1; i < count_parameters(making); i++) {
        const char *name = peek_text(parameter_name(making, i));
        Value v = peek_attribute(layer, str_intern(phrase("_%s", name)));
        v = is_null(v) ? peek_attribute(layer, str_intern(name)) : v;
        const char *word = !is_null(v) && (is_bool(v) || is_str(v)) ? word_for(v, name) : NULL;
        if (word && strcmp(word, "dtype") != 0 && !strstr(name, "name") && !strstr(name, "_attr") &&
            !is_like_default(word, making, name))
            ADD(out, DETAIL "%s as %s to %s", word, name, call->name);
    }
    Value training = peek_attribute(layer, NAME("training"));
    if (is_bool(training) && !bool_value(training))
        ADD(out, DETAIL "False as training to %s", call->name);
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

// The layer that it runs, if any.
static Value layer_of(const Call *call) {
    Value layer = call->has_receiver && strstr(call->name, ".forward")
                      ? call->operands.items[0].value
                      : call->callee;
    return is_layer(layer) ? layer : NULL_VALUE;
}

static void add_tensors(const Call *call, const char *parameter, Value v, Constructs *out) {
    Values tensors = {0};
    vec_push(&tensors, v);
    add_members(v, &tensors);
    VEC_EACH (tensor, &tensors)
        if (is_tensor(*tensor))
            add_open_axes(call, parameter, *tensor, out);
    vec_free(&tensors);
    // Some ops take a mask that the graph computes, but not one that it is handed.
    if (is_tensor(v) && !is_new(v) && traced_tensor(as_object(v))->dtype == DTYPE_BOOL)
        ADD(out, DETAIL "a bool input as %s to %s", parameter, call->name);
}

void add_arguments(const Call *call, Constructs *symbolic, Constructs *details) {
    for (size_t i = 0; i < call->operands.count; i++) {
        Value v = call->operands.items[i].value;
        const char *word = is_null(v) ? "a hidden value" : word_for(v, parameter_at(call, i));
        if (!word)
            continue;
        const char *parameter = role_of(call, i);
        add_tensors(call, parameter, v, details);
        Value symbol = symbol_in(v);
        // The op's own construct stands for a first tensor that it cannot do without.
        bool is_implied = !i && is_tensor(v) && is_null(default_of(function_of(call), parameter));
        if (!is_null(symbol))
            ADD(symbolic, "varying size %s %s%s of %s", word_for_share(v),
                symbol.tag == TAG_FLOAT ? "float " : "", parameter, call->name);
        else if (!is_implied && !is_like_default(word, function_of(call), parameter))
            ADD(details, DETAIL "%s as %s to %s", word, parameter, call->name);
    }
    if (!is_null(layer_of(call)))
        add_settings(call, layer_of(call), details);
}
