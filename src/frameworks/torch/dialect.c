#include "src/frameworks/torch/dialect.h"

#include "interp/object/module.h"

static const Dialect torch = {
    .package = "torch",
    .conventions = {.mixes_kinds = true, .gradient_flag = "requires_grad", .flag_if_needed = true},
    .grad_mode = "torch.is_grad_enabled()",
    .not_a_number = &RuntimeError,
    .misfit = &RuntimeError,
    .wrong_axis = &IndexError,
    .member_tables = {"_parameters", "_modules", "_buffers"},
    .shape_from = torch_size_from,
};

void torch_module_init(Value module) {
    if (dialect_adopt(&torch))
        module_add_type(module, &torch_size_type);
}
