// `_sotto`: what the library written in Python needs from the interpreter. Also `_weakref` and
// `gc`.
#include "interp/modules/modules.h"
#include "interp/object/builtin_types.h"
#include "interp/object/bytes.h"
#include "interp/object/cell.h"
#include "interp/object/class.h"
#include "interp/object/exception.h"
#include "interp/object/frameworks.h"
#include "interp/object/function.h"
#include "interp/object/heap.h"
#include "interp/object/hooks.h"
#include "interp/object/list.h"
#include "interp/object/path.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/text/text.h"
#include "interp/object/tuple.h"
#include "interp/syntax/coding.h"
#include "interp/syntax/lexer.h"
#include "interp/vm/generator.h"
#include "interp/vm/search.h"

static Value unsupported(const Value *args) {
    OWNED Value what = to_str(args[0]);
    OWNED Value message =
        is_null(what) ? NULL_VALUE : str_printf("%s is not supported", str_text(what));
    return is_null(message) ? NULL_VALUE : unsupported_new(&NotImplementedError, message);
}

static Value expect(const Value *args) {
    if (is_exception(args[0]) && program_hooks.expecting)
        program_hooks.expecting(args[0]);
    return NONE;
}

// A program that asks this can tell a gap from an error, and so is not misled by catching one.
static Value is_unsupported(const Value *args) {
    bool is_gap = is_exception(args[0]) && exception_is_unsupported(args[0]);
    if (is_gap && vm.frame && !is_library(vm.frame->code))
        expect(args);
    return bool_of(is_gap);
}

// The number itself, which a trace takes for a variable at once.
static Value varying(const Value *args) {
    return retain(loosened(args[0]));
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

static Value raise_unreadable(const Diagnostic *diagnostic) {
    return raise_error(&SyntaxError, "%s (line %u)", diagnostic->message, diagnostic->span.line);
}

// A file's bytes as the lexer sees them.
static Value source_text(const Value *args) {
    if (!is_bytes(args[0]))
        return raise_error(&TypeError, "expected bytes, not %s", type_name(args[0]));
    Arena arena = {0};
    Diagnostic diagnostic = {0};
    Cursor cursor;
    size_t size;
    const char *text = bytes_contents(args[0], &size);
    text = decode_source(&arena, text, &size, &diagnostic);
    Value result = source_open(&arena, text, size, &cursor, &diagnostic)
                       ? str_new(cursor.at, (size_t)(cursor.end - cursor.at))
                       : raise_unreadable(&diagnostic);
    arena_free(&arena);
    return result;
}

static Value list_logical_lines(const Tokens *tokens) {
    Value lines = list_new(NULL, 0);
    const Token *first = NULL;
    VEC_EACH (token, tokens) {
        if (token->kind == TOKEN_NEWLINE && first) {
            OWNED Value line = TUPLE(int_of(first->span.line - 1), int_of(token->span.line),
                                     int_of(first->span.column));
            list_append(as_object(lines), line);
            first = NULL;
        } else if (!first && token->kind > TOKEN_DEDENT) {
            first = token;
        }
    }
    return lines;
}

// For each logical line of a text: its bounds as a slice of the real lines, and its column.
static Value logical_lines(const Value *args) {
    if (!is_str(args[0]))
        return raise_error(&TypeError, "expected str, not %s", type_name(args[0]));
    Arena arena = {0};
    Diagnostic diagnostic = {0};
    Cursor cursor;
    Tokens tokens = {0};
    bool ok = source_open(&arena, str_text(args[0]), as_str(args[0])->size, &cursor, &diagnostic) &&
              tokenize(cursor, false, &tokens, &diagnostic);
    Value lines = ok ? list_logical_lines(&tokens) : raise_unreadable(&diagnostic);
    vec_free(&tokens);
    arena_free(&arena);
    return lines;
}

// What `\N{name}` stands for.
static Value named_character(const Value *args) {
    Value character = call_library("unicodedata", "lookup", ARGS(args[0]));
    if (is_null(character) && error_catch(&ImportError))
        return raise_unsupported(&NotImplementedError,
                                 "\\N{...} is not supported without Python's unicodedata");
    return character;
}

static Value compile_program_file(const Value *args) {
    OWNED Value path = path_encode(args[0]);
    return is_null(path) ? NULL_VALUE : compile_file(path_text(path));
}

static Value compile_tests(const Value *args) {
    if (!is_bytes(args[0]))
        return raise_error(&TypeError, "expected bytes, not %s", type_name(args[0]));
    size_t size;
    const char *text = bytes_contents(args[0], &size);
    OWNED Value path = path_encode(args[1]);
    return is_null(path) ? NULL_VALUE
                         : code_compile(text, size, path_text(path),
                                        COMPILE_KEEPING_ASSERTED_VALUES, ROLE_USER);
}

static Value forget_modules(const Value *args) {
    forget_user_modules();
    return NONE;
}

// None if there is no such module, True if the host has it, or else its file and its folder.
static Value origin_of(const Value *args) {
    if (!is_str(args[0]))
        return raise_error(&TypeError, "expected str, not %s", type_name(args[0]));
    Origin origin = find_origin_by_name(str_text(args[0]));
    OWNED Value file = origin.file ? str_from_system(origin.file) : NONE;
    OWNED Value folder = origin.folder ? str_from_system(origin.folder) : NONE;
    Value answer = error_pending()           ? NULL_VALUE
                   : !is_null(origin.loader) ? bool_of(true)
                   : is_found(&origin)       ? TUPLE(file, folder)
                                             : NONE;
    origin_free(&origin);
    return answer;
}

static Value knows_codec(const Value *args) {
    return bool_of(!is_str(args[0]) || has_codec(str_text(args[0])));
}

static Value native_base(const Value *args) {
    return is_type(args[0])
               ? retain(value_of(native_of(as_object(args[0]))))
               : raise_error(&TypeError, "expected a class, not %s", type_name(args[0]));
}

static Value signature_of(const Value *args) {
    const NativeDef *def = native_def(args[0]);
    return def ? str_from_text(def->signature) : raise_error(&ValueError, "no signature found");
}

// Whether hashing it would need the address of an instance that the present trace has made.
static bool hashes_new_address(Value v) {
    if (!is_object(v) || is_outside(as_object(v)))
        return false;
    for (size_t i = 0; is_tuple(v) && i < as_tuple(v)->length; i++)
        if (hashes_new_address(as_tuple(v)->items[i]))
            return true;
    Value hash = is_class(type_of(v)) ? type_lookup(type_of(v), NAME("__hash__")) : NONE;
    return slot_wrapper_owner(hash) == &object_type;
}

static Value awaits_address(const Value *args) {
    return bool_of(is_tracing() && hashes_new_address(args[0]));
}

// Under a trace, the value is guarded, and so is never symbolic.
static Value constant(const Value *args) {
    return retain(pinned(args[0]));
}

// A decorator for what is native in the real thing.
static Value as_builtin(const Value *args) {
    if (!is_function(args[0]))
        return raise_error(&TypeError, "expected a function, not %s", type_name(args[0]));
    ((Code *)as_object(((Function *)as_object(args[0]))->code))->is_builtin = true;
    return retain(args[0]);
}

static Value note_failed_test(const Value *args) {
    if (!is_exception(args[0]))
        return raise_error(&TypeError, "expected an exception, not %s", type_name(args[0]));
    if (program_hooks.test_failed)
        program_hooks.test_failed(args[0]);
    return NONE;
}

// A dict from the packages of those that are brought, or else reserved, to whether they are both.
static Value frameworks(bool brought) {
    Value found = dict_new();
    VEC_EACH (it, &framework_names)
        if (brought ? it->is_brought : it->is_reserved)
            dict_set(as_object(found), str_intern(it->package),
                     bool_of(it->is_brought && it->is_reserved));
    return found;
}

static Value reserved(const Value *args) {
    return frameworks(false);
}

void _sotto_module_init(Value module) {
    static const NativeDef functions[] = {
        {"unsupported", unsupported, "what, /", PURE},
        {"varying", varying, "number, /", PURE},
        {"is_unsupported", is_unsupported, "exception, /", PURE},
        {"reserved", reserved, "", PURE},
        {"expect", expect, "exception, /", PURE},
        {"note_failed_test", note_failed_test, "exception, /", BREAKS},
        {"format_exception", format_exception, "exception, /", BREAKS},
        {"source_text", source_text, "data, /", PURE},
        {"logical_lines", logical_lines, "text, /", PURE},
        {"constant", constant, "value, /", PURE},
        {"as_builtin", as_builtin, "function, /", BREAKS},
        {"named_character", named_character, "name, /", PURE},
        {"compile_file", compile_program_file, "path, /", BREAKS},
        {"compile_tests", compile_tests, "data, path, /", BREAKS},
        {"forget_user_modules", forget_modules, "", BREAKS},
        {"find_origin", origin_of, "name, /", BREAKS},
        {"awaits_address", awaits_address, "key, /", PURE},
        {"has_codec", knows_codec, "name, /", PURE},
        {"native_base", native_base, "cls, /", PURE},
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
        {"FrameType", &frame_type},
        {"GeneratorType", &generator_type},
        {"TracebackType", &traceback_type},
        {"MappingProxyType", &mappingproxy_type},
    };
    module_add_functions(module, functions);
    module_add_functions(module, table_functions);
    for (size_t i = 0; i < COUNT_OF(types); i++)
        module_add(module, types[i].name, retain(value_of(types[i].type)));
    module_add(module, "frameworks", frameworks(true));
}

void _weakref_module_init(Value module) {
    module_add_type(module, &weakref_type);
}

static Value gc_collect(const Value *args) {
    return int_of((int64_t)collect_cycles());
}

// Sotto has no generations, and paces itself. But a first threshold of 0 stops it, as in CPython.
static struct {
    bool is_enabled;
    int64_t thresholds[3];
} settings = {true, {700, 10, 10}};

static Value apply_settings(bool is_enabled) {
    settings.is_enabled = is_enabled;
    collector_enabled = is_enabled && settings.thresholds[0];
    return NONE;
}

static Value gc_enable(const Value *args) {
    return apply_settings(true);
}

static Value gc_disable(const Value *args) {
    return apply_settings(false);
}

static Value gc_is_enabled(const Value *args) {
    return bool_of(settings.is_enabled);
}

static Value gc_get_threshold(const Value *args) {
    const int64_t *limits = settings.thresholds;
    return TUPLE(int_of(limits[0]), int_of(limits[1]), int_of(limits[2]));
}

static Value gc_set_threshold(const Value *args) {
    for (size_t i = 0; i < COUNT_OF(settings.thresholds); i++)
        if (!is_null(args[i]) && !to_int64(args[i], &settings.thresholds[i]))
            return NULL_VALUE;
    return apply_settings(settings.is_enabled);
}

void gc_module_init(Value module) {
    static const NativeDef functions[] = {
        {"collect", gc_collect, "generation=", BREAKS},
        {"enable", gc_enable, "", BREAKS},
        {"disable", gc_disable, "", BREAKS},
        {"get_threshold", gc_get_threshold, "", BREAKS},
        {"set_threshold", gc_set_threshold, "first, second=, third=, /", BREAKS},
        {"isenabled", gc_is_enabled, "", BREAKS},
        {0},
    };
    module_add_functions(module, functions);
}
