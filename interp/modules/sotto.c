// `_sotto`: what the library written in Python needs from the interpreter. Also `_weakref` and
// `gc`.
#include "interp/modules/modules.h"
#include "interp/object/builtin_types.h"
#include "interp/object/cell.h"
#include "interp/object/exception.h"
#include "interp/object/function.h"
#include "interp/object/heap.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"
#include "interp/vm/generator.h"

static Value unsupported(const Value *args) {
    OWNED Value what = to_str(args[0]);
    OWNED Value message =
        is_null(what) ? NULL_VALUE : str_printf("%s is not supported", str_text(what));
    return is_null(message) ? NULL_VALUE : unsupported_new(&NotImplementedError, message);
}

static Value is_unsupported(const Value *args) {
    return bool_of(is_exception(args[0]) && exception_is_unsupported(args[0]));
}

static Value format_exception(const Value *args) {
    if (!is_exception(args[0]))
        return raise_error(&TypeError, "expected an exception, not %s", type_name(args[0]));
    Buffer text = {0};
    exception_format(&text, args[0]);
    Value result = str_from_system(buffer_text(&text));
    vec_free(&text);
    return result;
}

static Value caller(const Value *args) {
    int64_t depth;
    if (!to_int64(args[0], &depth))
        return NULL_VALUE;
    Frame *frame = vm.frame;
    for (; depth > 0 && frame->caller; depth--)
        frame = frame->caller;
    Position at = code_position(frame->code, frame->pc);
    OWNED Value file = str_from_system(at.file);
    return TUPLE(frame_globals(frame), file, int_of(at.span.line));
}

// What `\N{name}` stands for.
static Value named_character(const Value *args) {
    Value character = call_library("unicodedata", "lookup", ARGS(args[0]));
    if (is_null(character) && error_catch(&ImportError))
        return raise_unsupported(&NotImplementedError,
                                 "\\N{...} is not supported without Python's unicodedata");
    return character;
}

static Value signature_of(const Value *args) {
    const NativeDef *def = native_def(args[0]);
    return def ? str_from_text(def->signature) : raise_error(&ValueError, "no signature found");
}

// Under a trace, the value is guarded, and so is never symbolic.
static Value constant(const Value *args) {
    return retain(pinned(args[0]));
}

void _sotto_module_init(Value module) {
    static const NativeDef functions[] = {
        {"unsupported", unsupported, "what, /", PURE},
        {"is_unsupported", is_unsupported, "exception, /", PURE},
        {"format_exception", format_exception, "exception, /", BREAKS},
        {"caller", caller, "depth, /", BREAKS},
        {"constant", constant, "value, /", PURE},
        {"named_character", named_character, "name, /", PURE},
        {"signature_of", signature_of, "function, /", PURE},
        {0},
    };
    static const struct {
        const char *name;
        Type *type;
    } types[] = {
        {"FunctionType", &function_type},
        {"MethodType", &method_type},
        {"BuiltinFunctionType", &native_type},
        {"ModuleType", &module_type},
        {"CodeType", &code_type},
        {"CellType", &cell_type},
        {"GeneratorType", &generator_type},
        {"TracebackType", &traceback_type},
        {"MappingProxyType", &mappingproxy_type},
    };
    module_add_functions(module, functions);
    for (size_t i = 0; i < COUNT_OF(types); i++)
        module_add(module, types[i].name, retain(value_of(types[i].type)));
}

void _weakref_module_init(Value module) {
    module_add_type(module, &weakref_type);
}

static Value gc_collect(const Value *args) {
    return int_of((int64_t)collect_cycles());
}

static Value gc_enable(const Value *args) {
    collector_enabled = true;
    return NONE;
}

static Value gc_disable(const Value *args) {
    collector_enabled = false;
    return NONE;
}

static Value gc_is_enabled(const Value *args) {
    return bool_of(collector_enabled);
}

void gc_module_init(Value module) {
    static const NativeDef functions[] = {
        {"collect", gc_collect, "generation=", BREAKS},
        {"enable", gc_enable, "", BREAKS},
        {"disable", gc_disable, "", BREAKS},
        {"isenabled", gc_is_enabled, "", BREAKS},
        {0},
    };
    module_add_functions(module, functions);
}
