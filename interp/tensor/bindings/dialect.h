// What a tensor does differently in each framework.
//
// A process has one Tensor type. It is plain until a framework is imported, and then speaks that
// one's dialect for good. Whatever Python can add to the type, such as `__iadd__` or a method
// `size`, the framework's package adds, and needs no row here.
#pragma once

#include "interp/object/frameworks.h"
#include "interp/tensor/bindings/bindings.h"
#include "interp/tensor/conventions.h"
#include "interp/tensor/indexing.h"

// Any function may be NULL. One that fails has raised.
typedef struct {
    const char *package;     // as in the repr of a dtype
    Conventions conventions; // of promotion and of gradients
    const char *grad_mode;   // what guards call it
    const char *printer;     // the module whose `describe` gives a tensor's repr
    Type *not_a_number;      // the error for `float(x)` of many elements, and `len(x)` of rank 0
    // If given, these replace it for `len(x)`, and for `bool(x)` and `x.item()`.
    Type *no_length, *ambiguous;
    // If given, these replace the ValueError or TypeError for shapes or dtypes that do not fit, and
    // the ValueError for an axis out of range. Another package, such as NumPy, keeps those.
    Type *misfit, *wrong_axis;
    const NativeDef *methods;
    const PropertyDef *properties, *dtype_properties;
    const char *grad_class; // the attribute that, unless it is None, is the class of `x.grad`
    const char *member_tables[MEMBER_TABLES]; // of layers; see `layer_member`

    // Consumes a new list, and gives `x.shape`.
    Value (*shape_from)(Value sizes);
    // Reads the argument of `reshape`.
    bool (*read_new_shape)(Value sizes, const Layout *old, Shape *shape);
    // Whether all the leaves of nested data promote, and a tensor among them is one number.
    bool joins_leaves;
    // Whether a Python number in such data may become an element of this dtype.
    bool (*holds)(DType dtype, Value number);
    // Where integers are tracked, whether a cast between them and floats passes on a gradient when
    // it is a step of this function of the library. That is NULL in an operator or a subscript.
    bool (*crosses_kinds)(const char *function, bool to_floats);
    // Whether the pointwise steps of this function of the library keep the order that their
    // operands have in memory (see order.h). The program's own operators then do too.
    bool (*keeps_order)(const char *function);
    // Whether the cells `inference` (see history.h) and `refuses_nan` are heeded.
    bool has_modes;
    bool (*may_set_flag)(const Tensor *tensor, bool needs_gradient);

    // These apply to the user's own code alone, so that composites mean the same everywhere.
    bool needs_positive_truth;                 // a negative element or a NaN is false
    bool converts_strictly;                    // a float is no index, and `item` takes none
    bool (*may_meet)(Value left, Value right); // asked first, by all operators but `@`
    Value (*operate)(BinaryOp op, Value left, Value right);
    // The number that a string stands for in a comparison with a tensor of this dtype.
    Value (*number_in_text)(const char *text, DType dtype);
    // Whether the result of a subscript is its source over again, with the same history.
    bool (*is_same_again)(const Tensor *source, const IndexItem *items, size_t count,
                          const Tensor *result);
    bool (*adjust_subscript)(IndexItem *items, const Value *keys, size_t count);
    // Whether a list that is the whole subscript means the tuple of its items.
    bool (*is_many_indices)(Value list);
    bool (*read_index)(Value key, IndexItem *item);
    bool (*may_assign)(DType dtype, const IndexItem *items, size_t count, Value value);
} Dialect;

extern const Dialect *dialect;

// Raises if the type speaks another already.
bool dialect_adopt(const Dialect *chosen);

// Whether the running op is the program's own or a step of the dialect's package, and not of
// another.
bool is_dialect_spoken(void);

// Raises if the program asks whether a tensor needs a gradient, and that is unsure.
bool may_show_flag(const Tensor *tensor);

// Whether the running code is the user's, or the standard library's, as in `operator.getitem`.
bool is_on_users_behalf(void);

// Whether `words`, which are parted by spaces, have this one.
bool is_word_among(const char *word, const char *words);

// An operator as it is with no dialect.
Value tensor_operate(BinaryOp op, Value left, Value right);

// One item of a subscript as it is with no dialect. Its tensor belongs to the caller's scope.
bool read_index(Value key, IndexItem *item);

// For a dialect's `methods` and properties.
Value tensor_get_count(Value self);
Value tensor_grad(const Value *args);
Value tensor_retain_grads(const Value *args);
Value dtype_get_name(Value self);
