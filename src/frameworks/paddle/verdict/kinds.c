#include "src/frameworks/paddle/verdict/kinds.h"

#include "capture/tracer/trace.h"
#include "interp/object/cell.h"
#include "interp/object/class.h"
#include "interp/object/exception.h"
#include "interp/object/module.h"
#include "interp/object/protocol.h"
#include "interp/object/slice.h"
#include "interp/object/str.h"
#include "interp/object/tensor_object.h"
#include "interp/object/tuple.h"

// How far into a container to look. Without a bound, filling a list would take quadratic time.
enum { MOST_MEMBERS = 64, DEEPEST_MEMBER = 3 };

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

const char *peek_text(Value string) {
    return ((const Str *)as_object(string))->bytes;
}

Value peek_attribute(Value owner, Value name) {
    Value inherited = type_lookup(type_of(owner), name);
    if (is_given(inherited) && is_class(type_of(inherited)))
        return NULL_VALUE; // a descriptor, which would run Python code
    OWNED Value found = generic_find_attr(value_of(as_object(owner)), name);
    release(error_take());
    return found;
}

void add_members(Value container, Values *members) {
    size_t limit = members->count + MOST_MEMBERS;
    if (is_list(container)) {
        List *list = as_object(container);
        for (size_t i = 0; i < list_length(list) && members->count < limit; i++)
            vec_push(members, list_item(list, i));
    } else if (is_tuple(container)) {
        // Only the copy that a trace has opened knows which of its numbers are symbolic.
        const Tuple *opened = container.ref ? fact(container.ref)->opened : NULL;
        const Tuple *tuple = opened ?: as_object(container);
        for (size_t i = 0; i < tuple->length && members->count < limit; i++)
            vec_push(members, tuple->items[i]);
    } else if (is_dict(container)) {
        Value key, value;
        for (size_t at = 0;
             members->count < limit && dict_next(as_object(container), &at, &key, &value);)
            vec_push(members, value);
    } else if (is_slice(container)) {
        const Slice *slice = as_object(container);
        vec_push(members, slice->start);
        vec_push(members, slice->stop);
        vec_push(members, slice->step);
    }
}

// Paddle makes ints symbolic, and so what is computed from them, but no float that it loads.
bool is_symbolic(Value v) {
    Ref ref = is_number(v) && v.ref ? canonical_ref(v.ref) : 0;
    if (!ref || !fact(ref)->varies)
        return false;
    return v.tag == TAG_INT || trace.entry->tape.code.items[ref].op == TAPE_BINARY;
}

bool is_plain(Value v) {
    return !is_object(v) || is_tensor(v) || is_exactly(v, &str_type) || is_slice(v) ||
           as_object(v) == &ellipsis || derives_from(type_of(v), "dtype");
}

bool is_new(Value v) {
    return is_object(v) && (((const Object *)as_object(v))->flags & OBJECT_TRACED);
}

// Names

static const char *text_or_null(Value v) {
    return !is_null(v) && is_str(v) ? peek_text(v) : NULL;
}

static bool is_in_library(const char *module_name) {
    Value module = module_name ? dict_get(as_object(vm.modules), str_intern(module_name)) : NONE;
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

bool derives_from(Type *type, const char *name) {
    const Tuple *mro = ancestors(type);
    for (size_t i = 0; i < mro->length; i++) {
        Type *ancestor = as_object(mro->items[i]);
        if (strcmp(ancestor->name, name) == 0 && is_library_type(ancestor))
            return true;
    }
    return false;
}

static const Code *code_of(Value function) {
    return as_object(((const Function *)as_object(function))->code);
}

bool is_user_function(Value v) {
    return is_function(v) && !is_library(code_of(v));
}

// Leaves out the modules into which Sotto happens to divide a package.
static const char *within_package(const char *module, const char *name) {
    static const char *const inner_packages[] = {
        "numpy.fft",     "paddle.fft",           "paddle.signal",
        "numpy.linalg",  "numpy.random",         "os.path",
        "paddle.linalg", "paddle.nn.functional", "paddle.nn.initializer",
        "paddle.nn",     "paddle.optimizer",     "paddle.vision",
    };
    for (size_t i = 0; i < COUNT_OF(inner_packages); i++)
        if (strncmp(module, inner_packages[i], strlen(inner_packages[i])) == 0)
            return phrase("%s.%s", inner_packages[i], name);
    if (strcmp(module, "builtins") == 0)
        return phrase("%s", name);
    if (strcmp(module, "_tensor") == 0)
        return phrase("paddle.%s", name);
    return phrase("%.*s.%s", (int)strcspn(module, "."), module, name);
}

// The bools in a closure, which are all that tells `no_grad`'s wrapper from `enable_grad`'s.
static const char *switches_of(const Function *function) {
    const char *switches = "";
    const Tuple *cells = is_given(function->closure) ? as_object(function->closure) : NULL;
    for (size_t i = 0; cells && i < cells->length; i++) {
        Value contents = cell_get(as_object(cells->items[i]));
        if (is_bool(contents))
            switches = phrase("%s[%s]", switches, bool_value(contents) ? "True" : "False");
    }
    return switches;
}

static const char *name_of_function(Value v) {
    const Function *function = as_object(v);
    const char *home = text_or_null(dict_get(as_object(function->globals), NAME("__name__")));
    const char *claimed = text_or_null(function->module);
    const char *name = code_of(v)->bytecode->qualified_name;
    if (claimed && !is_in_library(claimed)) // a wrapper has taken the name of the user's function
        return within_package(home ?: "builtins", phrase("%s%s", name, switches_of(function)));
    // One that a factory made has been given its public name.
    name = text_or_null(function->qualified_name) ?: name;
    if (strstr(name, "<locals>"))
        name = text_or_null(function->name) ?: name;
    return within_package(claimed ?: home ?: "builtins", name);
}

const char *public_name(Value v) {
    v.ref = 0;
    if (is_type(v))
        return within_package(module_of_type(as_object(v)), ((const Type *)as_object(v))->name);
    if (is_function(v))
        return name_of_function(v);
    if (!native_def(v) && !slot_wrapper_owner(v))
        return phrase("%s.__call__", kind_of(v));
    OWNED Value name = find_attr(v, NAME("__qualname__"));
    OWNED Value module = find_attr(v, NAME("__module__"));
    return within_package(text_or_null(module) ?: "builtins", text_or_null(name) ?: type_name(v));
}

// Kinds

static bool defines(Type *type, Value name) {
    return !is_null(type_lookup(type, name));
}

static const char *kind_of_dataclass(Type *type) {
    const Tuple *mro = ancestors(type);
    for (size_t i = 0; i + 1 < mro->length; i++)
        if (!defines(as_object(mro->items[i]), NAME("__dataclass_fields__")))
            return "derived dataclass";
    return "dataclass";
}

static bool is_container_of_layers(Type *type) {
    return derives_from(type, "Sequential") || derives_from(type, "LayerList") ||
           derives_from(type, "LayerDict") || derives_from(type, "ParameterList");
}

const char *kind_of_instances(Type *type) {
    static const struct {
        const char *ancestor, *kind;
    } families[] = {
        {"Tensor", "Tensor"}, {"ndarray", "ndarray"},   {"generic", "NumPy scalar"},
        {"Enum", "enum"},     {"type", "class"},        {"module", "module"},
        {"Size", "list"},     {"TopKRetType", "tuple"},
    };
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (derives_from(type, families[i].ancestor))
            return families[i].kind;
    if (derives_from(type, "Layer") && !is_container_of_layers(type))
        return "Layer";
    if (is_subtype(type, &BaseException))
        return is_class(type) ? "user exception" : "exception";
    if (is_subtype(type, &tuple_type) && defines(type, NAME("_fields")))
        return "namedtuple";
    Type *ancestor = library_ancestor(type);
    if (ancestor == type)
        return public_name(value_of(type));
    if (defines(type, NAME("__dataclass_fields__")))
        return kind_of_dataclass(type);
    if (ancestor == &object_type || derives_from(ancestor, "ABC") ||
        derives_from(ancestor, "Generic"))
        return "object";
    return phrase("%s subclass", public_name(value_of(ancestor)));
}

const char *kind_of(Value v) {
    if (is_symbolic(v))
        return v.tag == TAG_INT ? "symbolic int" : "symbolic float";
    if (is_number(v) || type_of(v) == &int_type)
        return "number";
    if (is_none(v))
        return "None";
    if (is_function(v))
        return is_user_function(v) ? "function" : "library function";
    if (native_def(v) || (is_type(v) && !is_class(as_object(v)) && !((Type *)as_object(v))->module))
        return "builtin";
    const char *kind = kind_of_instances(type_of(v));
    // Paddle follows the iterators and views that it sees made, and no others.
    bool is_view = !is_class(type_of(v)) && strncmp(type_name(v), "dict_", strlen("dict_")) == 0;
    return (type_of(v)->next || is_view) && !is_new(v) ? phrase("outside %s", kind) : kind;
}

// What a container holds besides constants. Each of these hides the ones before it.
typedef enum { CONSTANTS, CONTAINERS, OBJECTS, ARRAYS, TENSORS } Contents;

static Contents contents_of(Value container, int depth) {
    Values members = {0};
    add_members(container, &members);
    Contents most = CONSTANTS;
    VEC_EACH (member, &members) {
        Type *type = type_of(*member);
        Contents found = OBJECTS;
        if (is_plain(*member)) {
            found = is_tensor(*member) ? TENSORS : CONSTANTS;
        } else if (is_list(*member) || is_tuple(*member) || is_dict(*member)) {
            found = depth < DEEPEST_MEMBER ? contents_of(*member, depth + 1) : CONSTANTS;
            found = found > CONTAINERS ? found : CONTAINERS;
        } else if (derives_from(type, "ndarray")) {
            found = ARRAYS;
        }
        most = found > most ? found : most;
    }
    vec_free(&members);
    return most;
}

const char *full_kind_of(Value v) {
    static const char *const suffixes[] = {"", " of containers", " of objects", " of ndarray",
                                           " of Tensor"};
    return phrase("%s%s", kind_of(v), suffixes[contents_of(v, 1)]);
}

const char *kind_for_iteration(Value v) {
    return kind_with_method(v, NAME("__iter__")) ?: kind_of(v);
}

const char *kind_with_method(Value v, Value method_name) {
    Value method = type_lookup(type_of(v), method_name);
    return is_user_function(method) ? phrase("%s with %s", kind_of(v), peek_text(method_name))
                                    : NULL;
}
