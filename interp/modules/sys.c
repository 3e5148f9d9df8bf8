// The module `sys`. Every run imports it, so it runs no Python as it loads.
#include <float.h>

#include "interp/modules/modules.h"
#include "interp/modules/record.h"
#include "interp/modules/stream.h"
#include "interp/object/heap.h"
#include "interp/object/int.h"
#include "interp/object/list.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/vm/frame.h"

// The version of the language that Sotto implements.
enum { PYTHON_MAJOR = 3, PYTHON_MINOR = 11 };

static Value sys_exit(const Value *args) {
    return raise_with(&SystemExit, is_given(args[0]) ? args[0] : NULL_VALUE);
}

static Value sys_exception(const Value *args) {
    return retain(handled_exception());
}

static Value sys_exc_info(const Value *args) {
    Value exception = handled_exception();
    if (is_none(exception))
        return TUPLE(NONE, NONE, NONE);
    OWNED Value traceback = get_attr(exception, NAME("__traceback__"));
    return is_null(traceback) ? NULL_VALUE
                              : TUPLE(value_of(type_of(exception)), exception, traceback);
}

static Value sys_getframe(const Value *args) {
    int64_t depth = 0;
    if (trace_breaks(BREAK_INTROSPECTION, "sys._getframe") ||
        (!is_null(args[0]) && !to_int64(args[0], &depth)))
        return NULL_VALUE;
    Frame *frame = vm.frame;
    bool stops_at_host = running_role() == ROLE_USER; // whose frames it could not count
    while (frame && depth-- > 0 && !(stops_at_host && frame->code->source->role == ROLE_BRIDGE))
        frame = frame->caller;
    return frame ? frame_object_for_reader(frame)
                 : raise_error(&ValueError, "call stack is not deep enough");
}

static Value sys_getrecursionlimit(const Value *args) {
    return int_of(vm.depth_limit);
}

static bool to_int32(Value v, int64_t *out) {
    return to_int64(v, out) &&
           (*out <= INT32_MAX || fail(&OverflowError, "Python int too large to convert to C int"));
}

static Value sys_setrecursionlimit(const Value *args) {
    int64_t limit;
    if (!to_int32(args[0], &limit))
        return NULL_VALUE;
    if (limit < 1)
        return raise_error(&ValueError, "recursion limit must be greater or equal than 1");
    if (limit <= vm.depth)
        return raise_error(&RecursionError,
                           "cannot set the recursion limit to %d at the recursion depth %u: the "
                           "limit is too low",
                           (int)limit, vm.depth);
    vm.depth_limit = (unsigned)limit;
    return NONE;
}

static Value sys_get_int_max_str_digits(const Value *args) {
    return int_of(int_max_str_digits);
}

static Value sys_set_int_max_str_digits(const Value *args) {
    int64_t limit;
    if (!to_int32(args[0], &limit))
        return NULL_VALUE;
    if (limit != 0 && limit < INT_DIGITS_ALWAYS_ALLOWED)
        return raise_error(&ValueError, "maxdigits must be 0 or larger than %d",
                           INT_DIGITS_ALWAYS_ALLOWED);
    int_max_str_digits = (int)limit;
    return NONE;
}

// Equal strings are already one object as far as `is` can tell.
static Value sys_intern(const Value *args) {
    if (!is_exactly(args[0], &str_type))
        return raise_error(&TypeError, "intern() argument must be str, not %s", type_name(args[0]));
    return retain(args[0]);
}

static Value sys_getencoding(const Value *args) {
    return retain(NAME("utf-8"));
}

static Value sys_getfilesystemencodeerrors(const Value *args) {
    return retain(NAME("surrogateescape"));
}

// Nothing can set a trace function or a profiler.
static Value sys_get_no_hook(const Value *args) {
    return NONE;
}

static Value sys_excepthook(const Value *args) {
    return call_library("traceback", "print_exception", ARGS(args[1]));
}

static void count_reference(Value *reference, void *size) {
    *(size_t *)size += sizeof *reference;
}

// An estimate, in Sotto's own layout: the object, and a Value for each thing that it refers to.
static Value sys_getsizeof(const Value *args) {
    OWNED Value declared = call_special(args[0], NAME("__sizeof__"), NO_ARGS);
    if (!is_null(declared) || error_pending())
        return is_null(declared) ? NULL_VALUE : to_index(declared);
    size_t size = sizeof(Value);
    if (is_object(args[0])) {
        size = ((const Object *)as_object(args[0]))->size;
        object_visit(as_object(args[0]), count_reference, &size);
    }
    return int_of((int64_t)size);
}

static const NativeDef functions[] = {
    {"exit", sys_exit, "status=, /", PURE},
    {"exception", sys_exception, "", PURE},
    {"exc_info", sys_exc_info, "", PURE},
    {"_getframe", sys_getframe, "depth=, /", PURE},
    {"getrecursionlimit", sys_getrecursionlimit, ""},
    {"setrecursionlimit", sys_setrecursionlimit, "limit, /"},
    {"get_int_max_str_digits", sys_get_int_max_str_digits, ""},
    {"set_int_max_str_digits", sys_set_int_max_str_digits, "maxdigits"},
    {"intern", sys_intern, "string, /", PURE},
    {"getdefaultencoding", sys_getencoding, "", PURE},
    {"getfilesystemencoding", sys_getencoding, "", PURE},
    {"getfilesystemencodeerrors", sys_getfilesystemencodeerrors, "", PURE},
    {"gettrace", sys_get_no_hook, "", PURE},
    {"getprofile", sys_get_no_hook, "", PURE},
    {"excepthook", sys_excepthook, "exctype, value, traceback, /"},
    {"__excepthook__", sys_excepthook, "exctype, value, traceback, /"},
    {"getsizeof", sys_getsizeof, "object, default="},
    {0},
};

bool offer_to_excepthook(Value exception) {
    Value sys = dict_get(as_object(vm.modules), NAME("sys"));
    Value names = is_null(sys) ? NULL_VALUE : instance_dict(sys);
    OWNED Value hook =
        is_null(names) ? NULL_VALUE : retain(dict_get(as_object(names), NAME("excepthook")));
    if (is_null(hook) || (native_def(hook) && native_def(hook)->function == sys_excepthook))
        return false;
    OWNED Value traceback = get_attr(exception, NAME("__traceback__"));
    OWNED Value result = is_null(traceback)
                             ? NULL_VALUE
                             : call(hook, ARGS(value_of(type_of(exception)), exception, traceback));
    return !is_null(result);
}

// What CPython's options would have to be for it to behave as Sotto does.
static Value flags(void) {
    // clang-format off
#define FLAGS(X)                                                                                 \
    X(0, debug, 0) X(1, inspect, 0) X(2, interactive, 0) X(3, optimize, 0)                       \
    X(4, dont_write_bytecode, 1) X(5, no_user_site, 0) X(6, no_site, 0)                          \
    X(7, ignore_environment, 0) X(8, verbose, 0) X(9, bytes_warning, 0) X(10, quiet, 0)          \
    X(11, hash_randomization, 0) X(12, isolated, 0) X(13, dev_mode, 0) X(14, utf8_mode, 1)       \
    X(15, warn_default_encoding, 0) X(16, safe_path, 0) X(17, int_max_str_digits, -1)
    // clang-format on
#define X(index, name, value) RECORD_FIELD(#name, index),
    static const PropertyDef fields[] = {FLAGS(X){0}};
#undef X
    static Type type = RECORD_TYPE("sys", "flags", fields);
#define X(index, name, value) int_of(value),
    return record_new(&type, (const Value[]){FLAGS(X)});
#undef X
}

static Value version_info(void) {
    static const PropertyDef fields[] = {
        RECORD_FIELD("major", 0),        RECORD_FIELD("minor", 1),  RECORD_FIELD("micro", 2),
        RECORD_FIELD("releaselevel", 3), RECORD_FIELD("serial", 4), {0},
    };
    static Type type = RECORD_TYPE("sys", "version_info", fields);
    return record_new(&type, (const Value[]){int_of(PYTHON_MAJOR), int_of(PYTHON_MINOR), int_of(0),
                                             NAME("final"), int_of(0)});
}

static Value float_info(void) {
    static const PropertyDef fields[] = {
        RECORD_FIELD("max", 0),   RECORD_FIELD("max_exp", 1),  RECORD_FIELD("max_10_exp", 2),
        RECORD_FIELD("min", 3),   RECORD_FIELD("min_exp", 4),  RECORD_FIELD("min_10_exp", 5),
        RECORD_FIELD("dig", 6),   RECORD_FIELD("mant_dig", 7), RECORD_FIELD("epsilon", 8),
        RECORD_FIELD("radix", 9), RECORD_FIELD("rounds", 10),  {0},
    };
    static Type type = RECORD_TYPE("sys", "float_info", fields);
    return record_new(
        &type, (const Value[]){float_of(DBL_MAX), int_of(DBL_MAX_EXP), int_of(DBL_MAX_10_EXP),
                               float_of(DBL_MIN), int_of(DBL_MIN_EXP), int_of(DBL_MIN_10_EXP),
                               int_of(DBL_DIG), int_of(DBL_MANT_DIG), float_of(DBL_EPSILON),
                               int_of(FLT_RADIX), int_of(FLT_ROUNDS)});
}

typedef struct {
    Object head;
    Value name, version, cache_tag;
} Implementation;

static Value implementation_repr(Value self) {
    return str_printf("namespace(name='sotto', cache_tag=None, version=(%d, %d, 0, 'final', 0))",
                      PYTHON_MAJOR, PYTHON_MINOR);
}

static Value implementation(void) {
    static const PropertyDef fields[] = {
        {FIELD_PROPERTY("name", Implementation, name)},
        {FIELD_PROPERTY("version", Implementation, version)},
        {FIELD_PROPERTY("cache_tag", Implementation, cache_tag)},
        {0},
    };
    static Type type = {NATIVE_TYPE("implementation", Implementation), .module = "sys",
                        .field_count = 3, .repr = implementation_repr, .properties = fields};
    Implementation *self = object_new(&type, 0);
    self->name = retain(NAME("sotto"));
    self->version = version_info();
    return value_of(self);
}

static Value builtin_module_names(void) {
#define X(name) str_intern(#name),
    const Value names[] = {NATIVE_MODULES(X)};
#undef X
    return tuple_new(names, COUNT_OF(names));
}

static Value executable(void) {
    char *path = realpath("/proc/self/exe", NULL);
    Value result = str_from_system(path ? path : "");
    free(path);
    return result;
}

static void add_stream(Value module, FILE *file, const char *name) {
    OWNED Value label = str_printf("<%s>", name), original = str_printf("__%s__", name);
    Value stream = standard_stream_new(file, str_text(label));
    module_add(module, str_text(original), retain(stream));
    module_add(module, name, stream);
}

void sys_module_init(Value module) {
    enum { FINAL_RELEASE = 0xF0, MAX_CODE_POINT = 0x10FFFF };
    module_add_functions(module, functions);
    module_add(module, "argv", retain(vm.argv));
    module_add(module, "path", retain(vm.path));
    module_add(module, "modules", retain(vm.modules));
    add_stream(module, stdin, "stdin");
    add_stream(module, stdout, "stdout");
    add_stream(module, stderr, "stderr");

    module_add(module, "version", str_printf("%d.%d.0 (Sotto)", PYTHON_MAJOR, PYTHON_MINOR));
    module_add(module, "version_info", version_info());
    module_add(module, "hexversion",
               int_of(PYTHON_MAJOR << 24 | PYTHON_MINOR << 16 | FINAL_RELEASE));
    module_add(module, "implementation", implementation());
    module_add(module, "executable", executable());
    module_add(module, "builtin_module_names", builtin_module_names());
    module_add(module, "flags", flags());
    module_add(module, "dont_write_bytecode", bool_of(true));
    module_add(module, "warnoptions", list_new(NULL, 0));

    module_add(module, "platform", str_from_text("linux"));
    module_add(module, "byteorder",
               str_from_text(__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? "big" : "little"));
    module_add(module, "maxsize", int_of(INT64_MAX));
    module_add(module, "maxunicode", int_of(MAX_CODE_POINT));
    module_add(module, "float_info", float_info());
    module_add(module, "float_repr_style", str_from_text("short"));
}
