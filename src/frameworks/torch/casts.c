// The mode of `autocast`, and the way to its rules, which are in torch/_casts.py.
#include "interp/object/cell.h"
#include "interp/object/dict.h"
#include "interp/object/interpreter.h"
#include "interp/object/module.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"
#include "src/frameworks/torch/dialect.h"

static Cell autocast_dtype = {.head = IMMORTAL(&cell_type), .name = "the dtype of torch.autocast"};
static Value rules; // by the name of the function

bool torch_has_cast_rule(Value name) {
    return !is_null(dict_get(as_object(rules), name));
}

bool torch_is_casting(void) {
    return !is_none(cell_get(&autocast_dtype));
}

bool torch_cast_arguments(Value name, Value *arguments, size_t count) {
    Value caller =
        running_role() == ROLE_FRAMEWORK ? dict_get(current_globals(), NAME("__name__")) : NONE;
    OWNED Value given = tuple_new(arguments, count);
    OWNED Value cast =
        call_library("torch._casts", "for_call", (Args){(Value[]){name, caller, given}, 3});
    for (size_t i = 0; !is_null(cast) && i < count; i++) {
        OWNED Value old = arguments[i];
        arguments[i] = retain(as_tuple(cast)->items[i]);
    }
    return !is_null(cast);
}

void torch_add_casts(Value module) {
    cell_set(&autocast_dtype, NONE);
    module_add(module, "autocast_dtype", retain(value_of(&autocast_dtype)));
    rules = dict_new();
    module_add(module, "cast_rules", rules);
}
