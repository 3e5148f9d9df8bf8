// The functions of `operator` that are Python's operators. They are native so that, as in CPython,
// one stored in a class does not become a method. lib/operator.py has the rest.
#include "interp/modules/modules.h"
#include "interp/object/protocol.h"

// X(name, signature, result)
#define OTHER_FUNCTIONS(X)                                                 \
    X(contains, "a, b, /", bool_from_answer(contains(args[0], args[1])))   \
    X(delitem, "a, b, /", none_if(set_item(args[0], args[1], NULL_VALUE))) \
    X(getitem, "a, b, /", get_item(args[0], args[1]))                      \
    X(index, "a, /", to_index(args[0]))                                    \
    X(is_, "a, b, /", bool_of(identical(args[0], args[1])))                \
    X(is_not, "a, b, /", bool_of(!identical(args[0], args[1])))            \
    X(not_, "a, /", negation(truth(args[0])))                              \
    X(setitem, "a, b, c, /", none_if(set_item(args[0], args[1], args[2]))) \
    X(truth, "a, /", bool_from_answer(truth(args[0])))

// The binary operators, by the names that `operator` gives them: X(name, in-place name, operator)
#define BINARY_FUNCTIONS(X)              \
    X(add, iadd, ADD)                    \
    X(sub, isub, SUBTRACT)               \
    X(mul, imul, MULTIPLY)               \
    X(matmul, imatmul, MATMUL)           \
    X(truediv, itruediv, DIVIDE)         \
    X(floordiv, ifloordiv, FLOOR_DIVIDE) \
    X(mod, imod, REMAINDER)              \
    X(pow, ipow, POWER)                  \
    X(lshift, ilshift, SHIFT_LEFT)       \
    X(rshift, irshift, SHIFT_RIGHT)      \
    X(and_, iand, AND)                   \
    X(or_, ior, OR)                      \
    X(xor, ixor, XOR)

#define BINARY(name, inplace_name, op)                                  \
    FUNCTION(name, "a, b, /", binary_op(BINARY_##op, args[0], args[1])) \
    FUNCTION(inplace_name, "a, b, /", inplace_op(BINARY_##op, args[0], args[1]))
#define UNARY(op, symbol, name) FUNCTION(name, "a, /", unary_op(UNARY_##op, args[0]))
#define COMPARE(op, symbol, name) \
    FUNCTION(name, "a, b, /", compare_op(COMPARE_##op, args[0], args[1]))
#define ALL_FUNCTIONS \
    BINARY_FUNCTIONS(BINARY) UNARY_OPS(UNARY) COMPARE_OPS(COMPARE) OTHER_FUNCTIONS(FUNCTION)

static Value negation(int answer) {
    return answer < 0 ? NULL_VALUE : bool_of(!answer);
}

#define FUNCTION(name, signature, result)             \
    static Value operator_##name(const Value *args) { \
        return result;                                \
    }
ALL_FUNCTIONS
#undef FUNCTION

#define FUNCTION(name, signature, result) {#name, operator_##name, signature, PURE},
static const NativeDef functions[] = {ALL_FUNCTIONS{0}};
#undef FUNCTION

void _operator_module_init(Value module) {
    module_add_functions(module, functions);
}
