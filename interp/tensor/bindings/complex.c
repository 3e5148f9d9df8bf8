// The way from `_tensor` to complex numbers, which lib/_complex.py builds out of real ones.
//
// Whatever reads an argument refuses a complex tensor, number or dtype. `extended` turns that
// refusal into a second try in Python, so real operands pay nothing, and a function that is not
// extended can never take a tensor's pairs for its elements.
#include "interp/object/str.h"
#include "interp/tensor/bindings/bindings.h"
#include "interp/tensor/history.h"
#include "interp/vm/vm.h"

Type *complex_tensor_type;
static bool has_refused;

bool refuse_complex(const char *op) {
    has_refused = true;
    raise_unsupported(&NotImplementedError, "%s is not supported with complex numbers",
                      outermost_composite() ?: op);
    return false;
}

Value extended(const char *name, Value (*function)(const Value *), const Value *args, int count) {
    has_refused = false;
    Value result = function(args);
    if (LIKELY(!is_null(result)) || !has_refused || !error_catch(&NotImplementedError))
        return result;
    Value operands[1 + MOST_EXTENDED_ARGUMENTS] = {str_intern(name)};
    for (int i = 0; i < count; i++)
        operands[1 + i] = is_null(args[i]) ? NONE : args[i];
    result = call_library("_complex", "apply", (Args){operands, 1 + (size_t)count});
    has_refused = false;
    return result;
}

static Value refuse(const Value *args) {
    OWNED Value op = to_str(args[0]);
    if (!is_null(op))
        refuse_complex(str_text(op));
    return NULL_VALUE;
}

static Type *to_tensor_class(Value v) {
    if (is_type(v) && is_subtype(as_object(v), &tensor_type))
        return as_object(v);
    raise_error(&TypeError, "expected a class of tensors");
    return NULL;
}

static Value mark_complex(const Value *args) {
    Type *type = to_tensor_class(args[0]);
    if (type && type != &tensor_type) {
        type->flags |= TYPE_COMPLEX_TENSOR;
        complex_tensor_type = complex_tensor_type ?: as_object(retain(args[0]));
    }
    return type ? retain(args[0]) : NULL_VALUE;
}

// A view of all of a tensor, or of its pairs, as an instance of another class.
static Value retyped(const Value *args) {
    Type *type = to_tensor_class(args[1]);
    if (!type || (!is_tensor(args[0]) && !to_tensor_argument("retyped", args[0])))
        return NULL_VALUE;
    return tensor_result_as(type, tensor_retain(as_tensor(args[0])));
}

const NativeDef complex_functions[] = {
    {"refuse_complex", refuse, "op, /", PURE},
    {"mark_complex", mark_complex, "cls, /", BREAKS},
    {"retyped", retyped, "x, cls, /", GRAPH_OP},
    {0},
};
