#include "src/frameworks/common/judging/names.h"

#include <uthash.h>

#include "interp/object/builtin_types.h"
#include "interp/object/cell.h"
#include "interp/object/class.h"
#include "interp/object/heap.h"
#include "interp/object/interpreter.h"
#include "interp/object/module.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tensor_object.h"
#include "interp/object/tuple.h"
#include "interp/vm/vm.h"

enum { FRAMES_TO_SEARCH = 50 };

const char *phrase(const char *format, ...) {
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    const char *interned = str_text(str_intern(buffer_text(&text)));
    vec_free(&text);
    return interned;
}

bool is_among(const char *name, const char *names) {
    for (const char *at = names; *name && (at = strstr(at + 1, name));)
        if (at[-1] == ' ' && at[strlen(name)] == ' ')
            return true;
    return false;
}

const char *peek_text(Value string) {
    return ((const Str *)as_object(string))->bytes;
}

static const char *text_or_null(Value v) {
    return !is_null(v) && is_str(v) ? peek_text(v) : NULL;
}

// Whose it is

static bool is_in_library(const char *module_name) {
    Value module = module_name ? dict_get(as_object(vm.modules), str_intern(module_name)) : NONE;
    if (is_null(module) && strchr(module_name, '.')) // a class may claim one that is not loaded
        return is_in_library(phrase("%.*s", (int)strcspn(module_name, "."), module_name));
    return is_exactly(module, &module_type) && ((const Module *)as_object(module))->is_library;
}

static const char *module_of_type(Type *type) {
    if (!is_class(type))
        return type->module ?: "builtins";
    return text_or_null(dict_get(as_object(type_dict(type)), NAME("__module__")));
}

static bool is_library_type(Type *type) {
    return !is_class(type) || is_in_library(module_of_type(type));
}

static const Tuple *ancestors(Type *type) {
    return as_object(type_mro(type));
}

Type *library_ancestor(Type *type) {
    const Tuple *mro = ancestors(type);
    size_t i = 0;
    while (!is_library_type(as_object(mro->items[i]))) // the last is `object`
        i++;
    return as_object(mro->items[i]);
}

bool is_user_function(Value v) {
    return is_function(v) && !is_library(code_of_function(v));
}

// Where it is published

static Value search; // `_public_names.name_of`

void names_start(void) {
    bool was_held = keyboard_is_held;
    keyboard_is_held = true;
    if (is_null(search))
        search = import_attribute("_public_names", "name_of");
    keyboard_is_held = was_held;
}

// "operator" for "_operator", and "collections" for "collections._dicts".
static const char *public_part(const char *module) {
    module += *module == '_';
    const char *private = strstr(module, "._");
    return private ? phrase("%.*s", (int)(private - module), module) : module;
}

// The program must not notice that Python code runs here, nor be able to stop it.
static const char *search_modules(Value v, const char *home) {
    const char *standard = public_part(home);
    bool collects = collector_enabled, was_held = keyboard_is_held;
    collector_enabled = false;
    keyboard_is_held = true;
    Frame *traced = vm.frame;
    vm.frame = NULL;
    vm.depth_limit += FRAMES_TO_SEARCH;
    OWNED Value found = call(
        search, ARGS(v, str_intern(home), is_in_library(standard) ? str_intern(standard) : NONE));
    release(error_take());
    vm.depth_limit -= FRAMES_TO_SEARCH;
    vm.frame = traced;
    keyboard_is_held = was_held;
    collector_enabled = collects;
    return text_or_null(found) ? phrase("%s", peek_text(found)) : NULL;
}

typedef struct {
    const void *object; // retained, so that no other gets its address
    const char *name;
    bool is_published;
    UT_hash_handle hh;
} Naming;

static Naming name_afresh(Value v) {
    const char *home, *own;
    bool may_search = !is_null(search);
    if (is_type(v)) {
        home = module_of_type(as_object(v));
        own = ((const Type *)as_object(v))->name;
    } else {
        OWNED Value module = find_attr(v, NAME("__module__"));
        OWNED Value name = find_attr(v, NAME("__qualname__"));
        home = phrase("%s", text_or_null(module) ?: "builtins");
        own = phrase("%s", text_or_null(name) ?: type_name(v));
        // The search is no part of the trace, and so cannot read a name that the trace has loaded.
        OWNED Value short_name = find_attr(v, NAME("__name__"));
        may_search &= !name.ref && !short_name.ref;
    }
    if (as_object(v) == &tensor_type)
        return (Naming){as_object(v), "Tensor", true};
    if (strcmp(home, "builtins") == 0)
        return (Naming){as_object(v), phrase("%s", own), !strchr(own, '.')};
    const char *published = may_search ? search_modules(v, home) : NULL;
    return (Naming){as_object(v), published ?: phrase("%s.%s", public_part(home), own),
                    published != NULL};
}

static Naming naming_of(Value v) {
    static Naming *known;
    const Object *object = as_object(v);
    Naming *found;
    HASH_FIND_PTR(known, &object, found);
    if (found)
        return *found;
    v.ref = 0;
    Naming naming = name_afresh(v);
    // Any other may hold something of the program's, which must die when it otherwise would.
    if (!(object->flags & OBJECT_TRACED) && (naming.is_published || is_type(v))) {
        retain(v);
        found = xmalloc(sizeof *found);
        *found = naming;
        HASH_ADD_PTR(known, object, found);
    }
    return naming;
}

const char *public_name(Value v) {
    return naming_of(v).name;
}

bool is_published(Value v) {
    return naming_of(v).is_published;
}

bool derives_from(Type *type, const char *name) {
    const Tuple *mro = ancestors(type);
    for (size_t i = 0; i < mro->length; i++)
        if (is_library_type(as_object(mro->items[i])) &&
            strcmp(public_name(mro->items[i]), name) == 0)
            return true;
    return false;
}

// Methods and wrappers

static bool is_method(Value member, Value function) {
    OWNED Value inner = NULL_VALUE;
    if (is_exactly(member, &classmethod_type) || is_exactly(member, &staticmethod_type))
        member = inner = find_attr(member, NAME("__func__"));
    return is_object(member) && as_object(member) == as_object(function);
}

static bool is_private(const char *name) {
    return name[0] == '_' && name[1] != '_';
}

// Of several names for one method, this prefers the function's own, and then the first public one.
// A private one beside an attribute of its name is what calling that attribute does.
static const char *name_among_members(Type *type, Value function) {
    Dict *members = as_object(type_dict(type));
    OWNED Value own = find_attr(value_of(as_object(function)), NAME("__name__"));
    if (text_or_null(own) && !is_private(peek_text(own)) &&
        is_method(dict_get(members, own), function))
        return phrase("%s", peek_text(own));
    const char *found = NULL;
    Value name, member;
    for (size_t at = 0; dict_next(members, &at, &name, &member);)
        if (is_str(name) && (!found || *found == '_') && is_method(member, function))
            found = peek_text(name);
    return found && is_private(found) && !is_null(type_lookup(type, str_intern(found + 1)))
               ? found + 1
               : found;
}

const char *method_name(Type *type, Value function) {
    const Tuple *mro = ancestors(type);
    const char *name = NULL;
    Type *definer = NULL;
    for (size_t i = mro->length; i-- > 0;) {
        Type *ancestor = as_object(mro->items[i]);
        if (!is_library_type(ancestor))
            continue;
        if (!name && (name = name_among_members(ancestor, function)))
            definer = ancestor;
        if (name && is_subtype(ancestor, definer) && is_published(mro->items[i]))
            return phrase("%s.%s", public_name(mro->items[i]), name);
    }
    return NULL;
}

const char *wrapper_name(Value function) {
    if (!is_function(function) || is_user_function(function))
        return NULL;
    const Function *wrapper = as_object(function);
    const char *claimed = text_or_null(wrapper->module);
    if (!claimed || is_in_library(claimed)) // it has not taken the name of the user's function
        return NULL;
    const Bytecode *code = code_of_function(function)->bytecode;
    const Tuple *cells = is_given(wrapper->closure) ? as_object(wrapper->closure) : NULL;
    for (size_t i = 0; cells && i < cells->length; i++) {
        Value held = cell_get(as_object(cells->items[i]));
        Type *type = is_object(held) ? type_of(held) : &object_type;
        if (is_class(type) && is_library_type(type) && is_published(value_of(type)))
            return phrase("@%s%s", public_name(value_of(type)),
                          code->flags & CODE_GENERATOR ? " on a generator" : "");
    }
    return phrase("@%s", code->qualified_name);
}
