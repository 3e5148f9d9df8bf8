#include "interp/tensor/bindings/dialect.h"

#include "interp/object/function.h"
#include "interp/object/str.h"
#include "interp/tensor/autograd.h"
#include "interp/tensor/bases.h"
#include "interp/tensor/order.h"
#include "interp/vm/frame.h"
#include "interp/vm/vm.h"

static const Dialect plain = {"_tensor", .not_a_number = &TypeError};

const Dialect *dialect = &plain;

bool may_show_flag(const Tensor *tensor) {
    if (!tensor->needs_gradient || !tensor->history->step.is_unsure || running_role() != ROLE_USER)
        return true;
    raise_unsupported(&NotImplementedError,
                      "showing %s of a gradient that has terms from both ops and a custom "
                      "backward function is not supported; detach it first",
                      conventions.gradient_flag);
    return false;
}

static Value get_flag(Value self) {
    if (!may_show_flag(tensor_caught_up(as_tensor(self))))
        return NULL_VALUE;
    return bool_of(as_tensor(self)->needs_gradient == conventions.flag_if_needed);
}

static bool set_flag(Value self, Value value) {
    if (!is_bool(value))
        return fail(&TypeError, "%s must be a bool", conventions.gradient_flag);
    Tensor *tensor = tensor_caught_up(as_tensor(self));
    bool needs_gradient = bool_value(value) == conventions.flag_if_needed;
    if (dialect->may_set_flag && !dialect->may_set_flag(tensor, needs_gradient))
        return false;
    tensor_set_needs_gradient(tensor, needs_gradient);
    return true;
}

// Consumes `member`.
static void add_member(Type *type, const char *name, Value member) {
    dict_set(as_object(type_dict(type)), str_intern(name), member);
    release(member);
}

static void add_properties(Type *type, const PropertyDef *defs) {
    for (const PropertyDef *def = defs; def && def->name; def++)
        add_member(type, def->name, native_property_new(def, type));
}

bool is_word_among(const char *word, const char *words) {
    size_t length = strlen(word);
    for (const char *at = words; (at = strstr(at, word)); at += length)
        if ((at == words || at[-1] == ' ') && (!at[length] || at[length] == ' '))
            return true;
    return false;
}

// The name of the function that the program or a layer called. Unlike `outermost_composite`, it
// knows those that a table made.
static const char *called_function(void) {
    const char *found = NULL;
    for (Frame *frame = vm.frame; frame && frame->code->source->role == ROLE_FRAMEWORK;
         frame = frame->caller) {
        const char *name =
            str_text(((Function *)as_object(frame->slots[SLOT_FUNCTION]))->qualified_name);
        if (!strchr(name, '.'))
            found = name;
        else if (!strchr(name, '<'))
            break;
    }
    return found;
}

static bool keeps_order(void) {
    const char *function = called_function();
    return function ? dialect->keeps_order(function) && is_dialect_spoken()
                    : running_role() != ROLE_FRAMEWORK;
}

static bool is_inference_on(void) {
    Value mode = cell_get(&inference);
    return is_bool(mode) && bool_value(mode) && is_dialect_spoken();
}

bool dialect_adopt(const Dialect *chosen) {
    if (dialect != &plain)
        return dialect == chosen ||
               !is_null(raise_unsupported(&ImportError, "%s and %s in one program is not supported",
                                          dialect->package, chosen->package));
    OWNED Value module = import_module("_tensor");
    displace_frameworks(chosen->package);
    dialect = chosen;
    conventions = chosen->conventions;
    tensor_type.module = dtype_type.module = chosen->package;
    keeps_order_hook = chosen->keeps_order ? keeps_order : NULL;
    inference_hook = chosen->has_modes ? is_inference_on : NULL;
    grad_enabled.name = chosen->grad_mode;
    for (int i = 0; i < MEMBER_TABLES && chosen->member_tables[i]; i++)
        member_tables[i] = str_intern(chosen->member_tables[i]);

    static PropertyDef flag = {.get = get_flag, .set = set_flag};
    flag.name = conventions.gradient_flag;
    add_member(&tensor_type, flag.name, native_property_new(&flag, &tensor_type));
    add_properties(&tensor_type, chosen->properties);
    add_properties(&dtype_type, chosen->dtype_properties);
    for (const NativeDef *def = chosen->methods; def && def->name; def++)
        add_member(&tensor_type, def->name, native_new(def, &tensor_type));
    return !error_pending();
}
