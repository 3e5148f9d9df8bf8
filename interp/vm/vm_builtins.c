// The builtins that look at the calling frame, or run code.
#include "interp/object/bytes.h"
#include "interp/object/class.h"
#include "interp/object/function.h"
#include "interp/object/hooks.h"
#include "interp/object/list.h"
#include "interp/object/module.h"
#include "interp/object/path.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"
#include "interp/vm/deferred.h"
#include "interp/vm/steps.h"

// A base that is not a class, such as `Generic[T]`, says through `__mro_entries__` what it stands
// for.
static Value resolve_bases(Value written) {
    OWNED Value bases = list_new(NULL, 0);
    FOR_EACH (base, written) {
        OWNED Value resolve = is_type(base) ? NULL_VALUE : find_attr(base, NAME("__mro_entries__"));
        OWNED Value entries = is_null(resolve) ? TUPLE(base) : call(resolve, ARGS(written));
        if (error_pending() || !list_extend(as_object(bases), entries))
            return NULL_VALUE;
    }
    return tuple_from_iterable(bases);
}

static Value take_metaclass(Value bases, Dict *keywords) {
    OWNED Value given = retain(dict_get(keywords, NAME("metaclass")));
    dict_delete(keywords, NAME("metaclass"));
    if (is_null(given))
        given = retain(
            value_of(as_tuple(bases)->length ? type_of(as_tuple(bases)->items[0]) : &type_type));
    if (!is_type(given))
        return take(&given);
    Type *chosen = choose_metaclass(as_object(given), bases);
    if (chosen)
        return retain(value_of(chosen));
    OWNED Value conflict = error_take();
    OWNED Value joined = call_library("types", "_join_metaclasses", ARGS(given, bases));
    if (is_none(joined))
        error_restore(take(&conflict));
    return is_none(joined) ? NULL_VALUE : take(&joined);
}

static Value prepare_namespace(Value metaclass, Value name, Value bases, Value keywords) {
    OWNED Value prepare = find_attr(metaclass, NAME("__prepare__"));
    OWNED Value args = TUPLE(name, bases);
    if (is_null(prepare))
        return error_pending() ? NULL_VALUE : dict_new();
    return call_unpacked(prepare, args, keywords);
}

static bool run_class_body(Value body, Value namespace) {
    Frame *frame = NULL;
    OWNED Value result = call_enter(body, NO_ARGS, &frame);
    if (frame) {
        replace(&frame->slots[SLOT_NAMESPACE], retain(namespace));
        result = frame_complete(frame);
    }
    return !is_null(result);
}

static Value build_class(const Value *args) {
    Value body = args[0], name = args[1], written_bases = args[2], keywords = args[3];
    if (!is_function(body) || !is_str(name))
        return raise_error(&TypeError, "__build_class__() takes a function and a name");
    if (trace_breaks(BREAK_CLASS, str_text(name)))
        return NULL_VALUE;
    OWNED Value bases = resolve_bases(written_bases);
    OWNED Value metaclass =
        is_null(bases) ? NULL_VALUE : take_metaclass(bases, as_object(keywords));
    OWNED Value namespace =
        is_null(metaclass) ? NULL_VALUE : prepare_namespace(metaclass, name, bases, keywords);
    if (is_null(namespace) || !run_class_body(body, namespace) ||
        (!value_same(bases, written_bases) &&
         !set_item(namespace, NAME("__orig_bases__"), written_bases)))
        return NULL_VALUE;
    OWNED Value class_args = TUPLE(name, bases, namespace);
    return offer_definition(call_unpacked(metaclass, class_args, keywords));
}

static Value builtin_import(const Value *args) {
    int64_t level = 0;
    if (!is_str(args[0]))
        return raise_error(&TypeError, "module name must be a string");
    if (!is_null(args[4]) && !to_int64(args[4], &level))
        return NULL_VALUE;
    if (level < 0)
        return raise_error(&ValueError, "level must be >= 0");
    return import_name(args[0], args[1], args[3], level);
}

static bool is_source_text(Value source) {
    return is_str(source) || is_bytes_like(source);
}

static Value compile_text(Value source, const char *path, CompileMode mode) {
    if (!is_source_text(source))
        return raise_error(&TypeError, "source must be a string, bytes or code object");
    if (trace_breaks(BREAK_INTROSPECTION, "compile"))
        return NULL_VALUE;
    size_t size = is_str(source) ? as_str(source)->size : 0;
    const char *text = is_str(source) ? str_text(source) : bytes_contents(source, &size);
    while (mode & COMPILE_EXPRESSION && size && (*text == ' ' || *text == '\t')) {
        text++;
        size--;
    }
    Role role = running_role() >= ROLE_STANDARD ? ROLE_STANDARD : ROLE_USER;
    return code_compile(text, size, path, mode | (is_str(source) ? COMPILE_DECODED : 0), role);
}

// Syntax trees are the `ast` module's, and Sotto compiles the text that one stands for.
static Value text_of_tree(Value tree) {
    OWNED Value class = import_attribute("ast", "AST");
    int is_tree = is_null(class) ? -1 : is_instance(tree, class);
    if (!is_tree)
        return raise_error(&TypeError, "compile() arg 1 must be a string, bytes or AST object");
    return is_tree < 0 ? NULL_VALUE : call_library("ast", "unparse", ARGS(tree));
}

// CPython's flags for `compile`. Those of the other future features change nothing in Python 3.
enum {
    FLAG_ONLY_AST = 0x400,
    FLAG_ANNOTATIONS = 0x1000000,
    FLAGS_OF_OLD_FEATURES = 0xBE0010,
    FLAGS_LACKING = 0x407200,
};

static bool read_options(Value flags, Value optimize, int64_t *bits, CompileMode *mode) {
    int64_t level = 0;
    if ((!is_null(flags) && !to_int64(flags, bits)) ||
        (!is_null(optimize) && !to_int64(optimize, &level)))
        return false;
    if (*bits & ~(FLAG_ONLY_AST | FLAG_ANNOTATIONS | FLAGS_OF_OLD_FEATURES | FLAGS_LACKING))
        return fail(&ValueError, "compile(): unrecognised flags");
    if (*bits & FLAGS_LACKING)
        return !is_null(raise_unsupported(&ValueError, "compile() flags %#x are not supported",
                                          (unsigned)(*bits & FLAGS_LACKING)));
    *mode = (*bits & FLAG_ANNOTATIONS ? COMPILE_POSTPONED_ANNOTATIONS : 0) |
            (level > 0 ? COMPILE_WITHOUT_ASSERTS : 0) |
            (level > 1 ? COMPILE_WITHOUT_DOCSTRINGS : 0);
    return (level >= -1 && level <= 2) || fail(&ValueError, "compile(): invalid optimize value");
}

// The library's future features are its own affair.
static CompileMode inherited_mode(void) {
    return running_role() == ROLE_USER &&
                   vm.frame->code->bytecode->flags & CODE_POSTPONED_ANNOTATIONS
               ? COMPILE_POSTPONED_ANNOTATIONS
               : COMPILE_MODULE;
}

static Value builtin_compile(const Value *args) {
    OWNED Value path = path_encode(args[1]);
    int64_t flags = 0;
    CompileMode mode = COMPILE_MODULE;
    if (is_null(path) || !read_options(args[3], args[5], &flags, &mode))
        return NULL_VALUE;
    if (!is_str(args[2]))
        return raise_error(&TypeError, "compile() argument 'mode' must be str");
    if (flags & FLAG_ONLY_AST)
        return call_library("ast", "parse", (Args){args, 3});
    int stands_alone = is_null(args[4]) ? 0 : truth(args[4]);
    if (stands_alone < 0)
        return NULL_VALUE;
    if (!stands_alone)
        mode |= inherited_mode();
    const char *kind = str_text(args[2]);
    if (strcmp(kind, "single") == 0)
        return raise_unsupported(&ValueError, "compile() mode 'single' is not supported");
    if (strcmp(kind, "eval") == 0)
        mode |= COMPILE_EXPRESSION;
    else if (strcmp(kind, "exec") != 0)
        return raise_error(&ValueError, "compile() mode must be 'exec', 'eval' or 'single'");
    OWNED Value text = is_source_text(args[0]) ? retain(args[0]) : text_of_tree(args[0]);
    return is_null(text) ? NULL_VALUE : compile_text(text, path_text(path), mode);
}

// Globals gain `__builtins__`, except a module's: CPython's have it already, so nothing changes.
static bool name_builtins_in(Dict *globals) {
    return !is_null(dict_get(globals, NAME("__package__"))) ||
           !is_null(dict_get(globals, NAME("__builtins__"))) ||
           dict_set(globals, NAME("__builtins__"), vm.builtins);
}

static Value evaluate(const Value *args, CompileMode mode) {
    if (is_given(args[1]) && !is_dict(args[1]))
        return raise_error(&TypeError, "globals must be a dict, not %s", type_name(args[1]));
    if (is_given(args[2]) && is_null(type_lookup(type_of(args[2]), NAME("__getitem__"))))
        return raise_error(&TypeError, "locals must be a mapping, not %s", type_name(args[2]));
    OWNED Value code = is_exactly(args[0], &code_type)
                           ? retain(args[0])
                           : compile_text(args[0], "<string>", mode | inherited_mode());
    if (is_null(code))
        return NULL_VALUE;
    if (((Code *)as_object(code))->bytecode->flags & CODE_FUNCTION)
        return raise_unsupported(&TypeError,
                                 "evaluating a function's code object is not supported");
    Value globals = is_given(args[1]) ? args[1] : frame_globals(vm.frame);
    if (!name_builtins_in(as_object(globals)))
        return NULL_VALUE;
    OWNED Value namespace = is_given(args[2])   ? retain(args[2])
                            : is_given(args[1]) ? retain(globals)
                                                : frame_locals(vm.frame);
    return run_code(code, globals, namespace);
}

static Value builtin_eval(const Value *args) {
    return evaluate(args, COMPILE_EXPRESSION);
}

static Value builtin_exec(const Value *args) {
    OWNED Value result = evaluate(args, COMPILE_MODULE);
    return none_if(!is_null(result));
}

static Value builtin_globals(const Value *args) {
    return settle_deferred(frame_globals(vm.frame)) ? retain(frame_globals(vm.frame)) : NULL_VALUE;
}

static Value builtin_locals(const Value *args) {
    return settle_deferred(frame_slot(vm.frame, SLOT_NAMESPACE)) ? frame_locals(vm.frame)
                                                                 : NULL_VALUE;
}

static Value builtin_vars(const Value *args) {
    Value dict = is_null(args[0]) ? builtin_locals(args) : find_attr(args[0], NAME("__dict__"));
    if (is_null(dict) && !error_pending())
        fail(&TypeError, "vars() argument must have __dict__ attribute");
    return dict;
}

static Value builtin_dir(const Value *args) {
    if (is_a(args[0], &module_type) && !settle_deferred(instance_dict(args[0])))
        return NULL_VALUE;
    OWNED Value names =
        is_null(args[0]) ? builtin_locals(args) : call_special(args[0], NAME("__dir__"), NO_ARGS);
    OWNED Value list = is_null(names) ? NULL_VALUE : list_from_iterable(names);
    return !is_null(list) && list_sort(as_object(list), NULL_VALUE, false) ? take(&list)
                                                                           : NULL_VALUE;
}

void add_vm_builtins(Value module) {
    static const NativeDef functions[] = {
        {"__build_class__", build_class, "body, name, /, *bases, **keywords", PURE},
        {"__import__", builtin_import, "name, globals=, locals=, fromlist=, level=", PURE},
        {"compile", builtin_compile,
         "source, filename, mode, flags=, dont_inherit=, optimize=", PURE},
        {"eval", builtin_eval, "source, globals=, locals=, /", PURE},
        {"exec", builtin_exec, "source, globals=, locals=, /", PURE},
        {"globals", builtin_globals, "", PURE},
        {"locals", builtin_locals, "", PURE},
        {"vars", builtin_vars, "object=, /", PURE},
        {"dir", builtin_dir, "object=, /", PURE},
        {0},
    };
    module_add_functions(module, functions);
}
