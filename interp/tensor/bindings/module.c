// `_tensor`, the native module on which the frameworks are written.
#include "interp/object/module.h"
#include "interp/object/list.h"
#include "interp/object/str.h"
#include "interp/tensor/bindings/bindings.h"
#include "interp/tensor/exchange.h"

// Unlike a NotImplementedError, this lets `hasattr` answer False.
static Value lack_attribute(const Value *args) {
    OWNED Value name = to_str(args[0]);
    return is_null(name)
               ? NULL_VALUE
               : raise_unsupported(&AttributeError, "%s is not supported", str_text(name));
}

// For each primitive, its name and the dtypes that it takes. The manual's table comes from this.
static Value op_table(const Value *args) {
    Value rows = list_new(NULL, 0);
    for (const OpInfo *op = op_info; op < op_info + OP_COUNT; op++) {
        OWNED Value name = str_printf("%s", op->name), row = list_new(&name, 1);
        for (DType dtype = 0; dtype < DTYPE_COUNT; dtype++) {
            OWNED Value taken = dtype_value(dtype);
            if (op->dtypes & 1U << dtype)
                list_append(as_object(row), taken);
        }
        list_append(as_object(rows), row);
    }
    return rows;
}

static const NativeDef functions[] = {
    {"lack_attribute", lack_attribute, "name, /", PURE},
    {"op_table", op_table, "", PURE},
    {0},
};

static void add_cell(Value module, const char *name, Cell *cell, Value contents) {
    cell_set(cell, contents);
    module_add(module, name, retain(value_of(cell)));
}

void tensor_module_init(Value module) {
    module_add_type(module, &tensor_type);
    module_add_type(module, &dtype_type);
    module_add_functions(module, functions);
    module_add_functions(module, primitive_functions);
    module_add_functions(module, shape_functions);
    module_add_functions(module, autograd_functions);
    module_add_functions(module, memory_functions);
    module_add_functions(module, complex_functions);
    module_add_functions(module, lapack_functions);
    add_ranks(module);

    OWNED Value float32 = dtype_value(DTYPE_FLOAT32);
    add_cell(module, "default_dtype", &default_dtype, float32);
    add_cell(module, "grad_enabled", &grad_enabled, bool_of(true));
    add_cell(module, "inference", &inference, bool_of(false));
    add_cell(module, "refuses_nan", &refuses_nan, bool_of(false));
    add_cell(module, "random_seed", &random_seed, int_of(world.rank));
    add_cell(module, "random_counter", &random_counter, int_of(0));
    autograd_install();
}
