// Loading and binding modules.
#include "interp/base/file.h"
#include "interp/base/limits.h"
#include "interp/object/exception.h"
#include "interp/object/frameworks.h"
#include "interp/object/heap.h"
#include "interp/object/list.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"
#include "interp/vm/deferred.h"
#include "interp/vm/search.h"
#include "interp/vm/steps.h"

Value compile_file(const char *path) {
    Buffer text = {0};
    Value code = file_read(path, LIMIT_SOURCE_BYTES, &text)
                     ? code_compile(buffer_text(&text), text.count, path, COMPILE_MODULE, ROLE_USER)
                     : raise_from_errno(path);
    vec_free(&text);
    return code;
}

static Value compile_origin(const Origin *origin) {
    return origin->embedded ? code_from_library(origin->embedded, origin->file, origin->role)
                            : compile_file(origin->file);
}

static void describe(Value module, const char *name, const Origin *origin) {
    const char *dot = strrchr(name, '.');
    int package_length = origin->folder ? (int)strlen(name) : dot ? (int)(dot - name) : 0;
    ((Module *)as_object(module))->is_library = origin->init || origin->embedded;
    module_add(module, "__package__", str_printf("%.*s", package_length, name));
    if (origin->file)
        module_add(module, "__file__", str_from_system(origin->file));
    if (origin->folder) {
        OWNED Value folder = str_from_system(origin->folder);
        module_add(module, "__path__", list_new(&folder, 1));
    }
}

static Value keep(Value name, Value module) {
    if (is_given(module))
        dict_set(as_object(vm.modules), name, module);
    return is_none(module) ? NULL_VALUE : module;
}

// The module is registered before it runs, so that imports may go in a circle.
static Value load(Value name, const Origin *origin) {
    if (!is_null(origin->loader))
        return keep(name, call(origin->loader, NO_ARGS));
    OWNED Value code = origin->file ? compile_origin(origin) : NONE;
    if (is_null(code))
        return NULL_VALUE;
    OWNED Value module = module_new(name);
    describe(module, str_text(name), origin);
    dict_set(as_object(vm.modules), name, module);
    if (origin->init)
        origin->init(module);
    else if (origin->file)
        release(run_code(code, value_of(module_dict(module)), NULL_VALUE));

    // What a module makes is there to stay, so it should bring on no collection.
    fewest_since_collection = collected_count;
    if (!error_pending())
        return retain(is_null(loaded_module(name)) ? module : loaded_module(name));
    Value error = error_take();
    if (strcmp(str_text(name), "__main__") != 0)
        dict_delete(as_object(vm.modules), name);
    error_restore(error);
    return NULL_VALUE;
}

Value import_file(const char *path, const char *name) {
    OWNED Value name_value = str_from_system(name);
    return load(name_value, &(Origin){.file = (char *)path});
}

// What the finders give that the program has put in `sys.meta_path`, before Sotto's own or after
// it. Null, with no exception pending, if none has the module.
static Value ask_finders(Value name, Value parent, bool are_first) {
    Value sys = loaded_module(NAME("sys"));
    if (error_pending() || !is_a(sys, &module_type) ||
        is_null(dict_get(module_dict(sys), str_intern("meta_path"))) ||
        is_library_module(str_text(name)))
        return NULL_VALUE;
    return keep(name,
                call_library("importlib._finders", "load", ARGS(name, parent, bool_of(are_first))));
}

// Returns null, with no exception pending, if the last part of the name does not exist.
static Value find_module(Value name) {
    Value known = loaded_module(name);
    if (!is_null(known))
        return is_none(known) ? NULL_VALUE : retain(known);
    const char *text = str_text(name), *dot = strrchr(text, '.');
    OWNED Value parent_name = dot ? str_new(text, (size_t)(dot - text)) : NULL_VALUE;
    OWNED Value parent = dot ? import_module(str_text(parent_name)) : NONE;
    if (is_null(parent) || !is_null(loaded_module(name)))
        return is_null(parent) ? NULL_VALUE : retain(loaded_module(name));
    if (trace_breaks(BREAK_IMPORT, text))
        return NULL_VALUE;

    OWNED Value module = ask_finders(name, parent, true);
    Origin origin = is_null(module) && !error_pending() ? find_origin(name, parent) : (Origin){0};
    bool found = is_found(&origin) && !error_pending();
    if (is_null(module))
        module = found ? load(name, &origin) : ask_finders(name, parent, false);
    origin_free(&origin);
    if (!found && !error_pending() && is_a(parent, &module_type) &&
        ((Module *)as_object(parent))->is_library)
        module = keep(name, call_library(keeper_of(text), "submodule", ARGS(name)));
    if (!found && is_framework_name(text)) // its package may hold a function of the same name
        return take(&module);
    if (dot && !is_null(module) && !is_proxy(parent) &&
        !set_attr(parent, str_intern(dot + 1), module))
        return NULL_VALUE;
    return take(&module);
}

Value import_module(const char *name) {
    OWNED Value name_value = str_from_system(name);
    Value module = check_stack() ? find_module(name_value) : NULL_VALUE;
    return is_null(module) && !error_pending()
               ? call_library(keeper_of(name), "refuse_module", ARGS(name_value))
               : module;
}

Value import_attribute(const char *module, const char *name) {
    OWNED Value imported = import_module(module);
    return is_null(imported) ? NULL_VALUE : get_attr(imported, str_intern(name));
}

Value call_library(const char *module, const char *function, Args args) {
    OWNED Value callable = import_attribute(module, function);
    return is_null(callable) ? NULL_VALUE : call(callable, args);
}

static Value absolute_name(Value name, Value globals, int64_t level) {
    if (level <= 0)
        return as_str(name)->size ? retain(name) : raise_error(&ValueError, "Empty module name");
    Value package =
        is_dict(globals) ? dict_get(as_object(globals), NAME("__package__")) : NULL_VALUE;
    if (!is_str(package) || !as_str(package)->size)
        return raise_error(&ImportError, "attempted relative import with no known parent package");
    const char *start = str_text(package), *end = start + as_str(package)->size;
    for (; level > 1 && end; level--)
        end = memrchr(start, '.', (size_t)(end - start));
    if (!end)
        return raise_error(&ImportError, "attempted relative import beyond top-level package");
    return str_printf("%.*s%s%s", (int)(end - start), start, as_str(name)->size ? "." : "",
                      str_text(name));
}

// The names in `from package import ...` may be submodules that nothing has loaded yet.
static bool load_submodules(Value package, Value package_name, Value wanted) {
    if (is_framework_module_to_program(package)) // it loads them as they are asked for
        return true;
    if (!is_a(package, &module_type) || is_null(dict_get(module_dict(package), NAME("__path__"))))
        return true;
    FOR_EACH (name, wanted) {
        if (!is_str(name))
            return fail(&TypeError, "Item in ``from list'' must be str, not %s", type_name(name));
        if (!is_null(dict_get(module_dict(package), name)))
            continue;
        bool is_star = strcmp(str_text(name), "*") == 0;
        OWNED Value all =
            retain(is_star ? dict_get(module_dict(package), NAME("__all__")) : NULL_VALUE);
        OWNED Value full_name = str_printf("%s.%s", str_text(package_name), str_text(name));
        if (!is_star)
            release(find_module(full_name));
        if (error_pending() ||
            (!is_null(all) && !(check_stack() && load_submodules(package, package_name, all))))
            return false;
    }
    return !error_pending();
}

Value import_name(Value name, Value globals, Value wanted, int64_t level) {
    OWNED Value full_name = absolute_name(name, globals, level);
    OWNED Value module = is_null(full_name) ? NULL_VALUE : import_module(str_text(full_name));
    int wants_names = is_null(module) ? -1 : is_given(wanted) ? truth(wanted) : 0;
    if (wants_names < 0 || (wants_names && !load_submodules(module, full_name, wanted)))
        return NULL_VALUE;
    if (wants_names || level > 0)
        return take(&module);
    OWNED Value top = str_new(str_text(name), strcspn(str_text(name), "."));
    return import_module(str_text(top));
}

Value import_statement(Frame *frame, Value name, Value wanted, int64_t level) {
    Value deferred = level ? NONE : defer_import(frame, name, wanted);
    return is_none(deferred) ? import_name(name, frame_globals(frame), wanted, level) : deferred;
}

// Whether it is only Sotto's version of the module that has no such name.
static bool is_lacking(Value module, Value name) {
    if (!is_a(module, &module_type) || !((Module *)as_object(module))->is_library)
        return false;
    release(get_attr(module, name));
    OWNED Value error = error_take();
    return !is_null(error) && exception_is_unsupported(error);
}

Value import_from(Value module, Value name) {
    Value value = find_attr(module, name);
    OWNED Value module_name =
        is_null(value) && !error_pending() ? get_attr(module, NAME("__name__")) : NULL_VALUE;
    if (is_null(module_name))
        return value;
    // In a circle of imports, a submodule is registered before its package holds it.
    const char *text = is_str(module_name) ? str_text(module_name) : "?";
    OWNED Value full_name = str_printf("%s.%s", text, str_text(name));
    if (is_given(loaded_module(full_name)))
        return retain(loaded_module(full_name));
    Value hosted = is_proxy(module) ? find_module(full_name) : NULL_VALUE;
    if (!is_null(hosted) || error_pending())
        return hosted;
    if (is_framework_name(text))
        return call_library("_names", "import_unheld", ARGS(module_name, name));
    if (is_lacking(module, name))
        return raise_unsupported(&ImportError, "%s is not supported", str_text(full_name));
    return raise_error(&ImportError, "cannot import name '%s' from '%s'", str_text(name), text);
}

bool import_star(Frame *frame, Value module) {
    OWNED Value names = find_attr(module, NAME("__all__"));
    bool public_only = is_null(names);
    if (public_only && !error_pending() && is_proxy(module))
        names = call_special(module, NAME("__dir__"), NO_ARGS);
    else if (public_only && !error_pending() && is_framework_module_to_program(module))
        names = call_library("_names", "starred", ARGS(module));
    else if (public_only && !error_pending() && !is_null(instance_dict(module)) &&
             copy_deferred(instance_dict(module), frame))
        names = list_from_iterable(instance_dict(module));
    if (is_null(names))
        return !error_pending();
    FOR_EACH (name, names) {
        if (!is_str(name))
            return fail(&TypeError, "Item in __all__ must be str, not %s", type_name(name));
        if (public_only && str_text(name)[0] == '_')
            continue;
        OWNED Value value = is_proxy(module) ? import_from(module, name) : get_attr(module, name);
        if (is_null(value) || !store_name(frame, name, value, NULL))
            return false;
    }
    return !error_pending();
}

Value find_module_code(const char *name, bool *is_package) {
    Origin origin = find_origin_by_name(name);
    *is_package = origin.folder;
    if (!is_null(origin.loader))
        raise_unsupported(&ImportError, "running %s as a program is not supported", name);
    Value code = error_pending() ? NULL_VALUE : origin.file ? compile_origin(&origin) : NONE;
    origin_free(&origin);
    return code;
}
