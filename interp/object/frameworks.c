#include "interp/object/frameworks.h"

#include "interp/object/class.h"
#include "interp/object/dict.h"
#include "interp/object/interpreter.h"
#include "interp/object/module.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"

FrameworkNames framework_names;
bool (*framework_call_hook)(const Function *function, const Code *code, Value *arguments);

const FrameworkName *framework_of(const char *module) {
    size_t length = strcspn(module, ".");
    VEC_EACH (it, &framework_names)
        if (strncmp(it->package, module, length) == 0 && !it->package[length])
            return it;
    return NULL;
}

bool is_framework_name(const char *module) {
    const FrameworkName *framework = framework_of(module);
    return framework && framework->is_brought;
}

void displace_frameworks(const char *package) {
    VEC_EACH (it, &framework_names)
        it->is_brought &= !it->is_reserved || !strcmp(it->package, package);
}

const char *keeper_of(const char *module) {
    return is_framework_name(module) ? "_names" : "_gaps";
}

static bool is_program_running(void) {
    return current_globals() && running_role() != ROLE_FRAMEWORK;
}

bool is_framework_module_to_program(Value v) {
    if (!is_a(v, &module_type) || !((Module *)as_object(v))->is_library || !is_program_running())
        return false;
    Value name = dict_get(module_dict(v), NAME("__name__"));
    return is_str(name) && is_framework_name(str_text(name));
}

bool is_overview(Value name) {
    const char *text = str_text(name);
    return *text == '_' && (strcmp(text, "__all__") == 0 || strcmp(text, "__dict__") == 0);
}

// Lends the class whose real counterpart might have the attribute, or returns NULL.
static Type *listed_class(Value owner, Value name) {
    Type *type = is_type(owner) ? as_object(owner) : type_of(owner);
    bool is_worth_asking = (type->flags & TYPE_LISTED) && strncmp(str_text(name), "__", 2) != 0 &&
                           is_program_running();
    return is_worth_asking ? type : NULL;
}

Value framework_member(Value owner, Value name) {
    Type *type = listed_class(owner, name);
    if (!type || (error_pending() && !is_null(type_lookup(type, name)))) // a property has failed
        return NULL_VALUE;
    OWNED Value error = error_take();
    Value found = call_library("_names.members", "member",
                               ARGS(value_of(type), name, bool_of(!is_type(owner))));
    if (is_none(found))
        error_restore(take(&error));
    return is_none(found) ? NULL_VALUE : found;
}

void suggest_framework_member(Value owner, Value name) {
    Type *type = listed_class(owner, name);
    if (!type)
        return;
    OWNED Value error = error_take();
    release(call_library("_names.members", "suggest", ARGS(error, value_of(type), name)));
    if (!error_pending())
        error_restore(take(&error));
}

Value member_tables[MEMBER_TABLES];

bool is_member_table(Value name) {
    for (int i = 0; i < MEMBER_TABLES; i++)
        if (is_str(name) && is_str(member_tables[i]) &&
            str_equal(as_str(name), as_str(member_tables[i])))
            return true;
    return false;
}

bool is_sublayer_table(Value name) {
    return is_member_table(name) && str_equal(as_str(name), as_str(member_tables[1]));
}

Value layer_member(Value owner, Value name) {
    Type *type = type_of(owner);
    if (!(type->flags & TYPE_LISTED) || !is_class(type))
        return NULL_VALUE;
    Value hook = type_lookup(type, NAME("__sotto_members__"));
    if (is_null(hook) || as_object(hook) != as_object(type_lookup(type, NAME("__getattr__"))))
        return NULL_VALUE;
    Value attributes = instance_dict(owner), found = NULL_VALUE;
    for (int i = 0; i < MEMBER_TABLES && is_null(found) && !is_null(attributes); i++) {
        Value table = dict_get(as_object(attributes), member_tables[i]);
        if (!is_dict(table))
            break;
        found = dict_get(as_object(table), name);
    }
    return found;
}
