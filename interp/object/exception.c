#include "interp/object/exception.h"

#include "interp/object/dict.h"
#include "interp/object/int.h"
#include "interp/object/list.h"
#include "interp/object/native.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"

Value exception_new(Type *type, Value args) {
    ExceptionObject *self = object_new(type, 0);
    self->args = retain(args);
    return value_of(self);
}

Value unsupported_new(Type *type, Value message) {
    OWNED Value args = TUPLE(message);
    Value exception = exception_new(type, args);
    SET_EXCEPTION_FIELD(exception, is_unsupported, bool_of(true));
    return exception;
}

bool exception_is_unsupported(Value exception) {
    return is_given(EXCEPTION_FIELD(exception, is_unsupported));
}

void exception_set_context(Value exception, Value handled) {
    if (!is_given(handled) || identical(exception, handled))
        return;
    // A program can tie contexts into a loop of its own, so the walk is bounded.
    Value link = handled;
    for (int steps = 0; is_given(link) && steps < 1000; steps++) {
        Value next = EXCEPTION_FIELD(link, context);
        if (is_given(next) && identical(next, exception)) {
            SET_EXCEPTION_FIELD(link, context, NULL_VALUE);
            break;
        }
        link = next;
    }
    SET_EXCEPTION_FIELD(exception, context, handled);
}

static Tuple *args_of(Value exception) {
    return as_tuple(EXCEPTION_FIELD(exception, args));
}

static Value argument_or_none(Value exception, size_t index, size_t fewest) {
    const Tuple *args = args_of(exception);
    return args->length > index && args->length >= fewest ? args->items[index] : NONE;
}

Value stop_iteration_value(Value exception) {
    return argument_or_none(exception, 0, 1);
}

static Value exception_construct(const Value *args) {
    Type *type = as_object(args[0]);
    if (type == &OSError && as_tuple(args[1])->length > 1 &&
        as_tuple(args[1])->items[0].tag == TAG_INT)
        type = type_for_errno(int_value(as_tuple(args[1])->items[0]));
    return exception_new(type, args[1]);
}

static Value exception_init(const Value *args) {
    SET_EXCEPTION_FIELD(args[0], args, args[1]);
    return NONE;
}

static Value with_traceback(const Value *args) {
    return set_attr(args[0], NAME("__traceback__"), args[1]) ? retain(args[0]) : NULL_VALUE;
}

static Value add_note(const Value *args) {
    if (!is_str(args[1]))
        return raise_error(&TypeError, "note must be a str, not '%s'", type_name(args[1]));
    OWNED Value notes = find_attr(args[0], NAME("__notes__"));
    if (is_null(notes)) {
        notes = list_new(NULL, 0);
        if (error_pending() || !set_attr(args[0], NAME("__notes__"), notes))
            return NULL_VALUE;
    }
    return call_method(notes, NAME("append"), ARGS(args[1]));
}

static Value os_error_str(const Tuple *args) {
    OWNED Value pattern = str_from_text(args->length > 2 ? "[Errno {}] {}: {!r}" : "[Errno {}] {}");
    return call_method(pattern, NAME("format"), (Args){args->items, args->length});
}

static Value syntax_error_str(Value self, const Tuple *args) {
    OWNED Value pattern = str_from_text("{} ({.filename}, line {.lineno})");
    return call_method(pattern, NAME("format"), ARGS(args->items[0], self, self));
}

static Value exception_str(Value self) {
    const Tuple *args = args_of(self);
    if (args->length == 0)
        return str_from_text("");
    if (args->length == 1)
        return is_a(self, &KeyError) ? to_repr(args->items[0]) : to_str(args->items[0]);
    if (is_a(self, &OSError) && args->length <= 3)
        return os_error_str(args);
    if (is_a(self, &SyntaxError))
        return syntax_error_str(self, args);
    return to_str(EXCEPTION_FIELD(self, args));
}

static Value exception_repr(Value self) {
    const Tuple *args = args_of(self);
    OWNED Value text = to_repr(args->length == 1 ? args->items[0] : EXCEPTION_FIELD(self, args));
    if (is_null(text))
        return NULL_VALUE;
    return str_printf(args->length == 1 ? "%s(%s)" : "%s%s", type_name(self), str_text(text));
}

static bool set_args(Value self, Value iterable) {
    if (is_null(iterable))
        return fail(&TypeError, "args may not be deleted");
    OWNED Value args = tuple_from_iterable(iterable);
    if (!is_null(args))
        SET_EXCEPTION_FIELD(self, args, args);
    return !is_null(args);
}

static bool is_none_or(Value v, const Type *type, const char *attribute) {
    return is_none(v) || (!is_null(v) && is_a(v, type)) ||
           fail(&TypeError, "%s must be a %s or None", attribute, type->name);
}

static bool set_traceback(Value self, Value traceback) {
    if (!is_none_or(traceback, &traceback_type, "__traceback__"))
        return false;
    SET_EXCEPTION_FIELD(self, traceback, traceback);
    return true;
}

static bool set_context(Value self, Value context) {
    if (!is_none_or(context, &BaseException, "__context__"))
        return false;
    SET_EXCEPTION_FIELD(self, context, context);
    return true;
}

static bool set_cause(Value self, Value cause) {
    if (!is_none_or(cause, &BaseException, "__cause__"))
        return false;
    SET_EXCEPTION_FIELD(self, cause, cause);
    SET_EXCEPTION_FIELD(self, suppress_context, bool_of(true));
    return true;
}

static Value get_suppress_context(Value self) {
    Value flag = EXCEPTION_FIELD(self, suppress_context);
    return bool_of(is_bool(flag) && bool_value(flag));
}

#define EXCEPTION_TYPE(its_name)                                                        \
    NATIVE_TYPE(its_name, ExceptionObject), .flags = TYPE_SUBCLASSABLE | TYPE_HAS_DICT, \
                                            .guard = GUARD_TYPE, .field_count = 6,      \
                                            .repr = exception_repr, .str = exception_str

Type BaseException = {
    EXCEPTION_TYPE("BaseException"),
    .methods =
        (const NativeDef[]){
            {"__new__", exception_construct, "cls, /, *args, **kwargs", PURE},
            {"__init__", exception_init, "self, /, *args", PURE},
            {"with_traceback", with_traceback, "self, traceback, /", PURE},
            {"add_note", add_note, "self, note, /", PURE},
            {0},
        },
    .properties =
        (const PropertyDef[]){
            {FIELD_PROPERTY("args", ExceptionObject, args), .set = set_args},
            {FIELD_PROPERTY("__traceback__", ExceptionObject, traceback), .set = set_traceback},
            {FIELD_PROPERTY("__context__", ExceptionObject, context), .set = set_context},
            {FIELD_PROPERTY("__cause__", ExceptionObject, cause), .set = set_cause},
            {FIELD_PROPERTY("__suppress_context__", ExceptionObject, suppress_context),
             .get = get_suppress_context, .writable = true},
            {0},
        },
};

#define X(name, its_base) Type name = {EXCEPTION_TYPE(#name), .base = &its_base};
EXCEPTION_TYPES(X)
#undef X

// Some types name their arguments. Such an attribute reads from `args` until a program sets it.
static Value named_argument(Value self, Value name, Value by_default) {
    Value assigned = dict_get(as_object(instance_dict(self)), name);
    return retain(is_null(assigned) ? by_default : assigned);
}

static Value syntax_detail(Value self, size_t index) {
    Value details = argument_or_none(self, 1, 2);
    bool present = is_tuple(details) && index < as_tuple(details)->length;
    return present ? as_tuple(details)->items[index] : NONE;
}

static Value exit_code(Value self) {
    return args_of(self)->length > 1 ? EXCEPTION_FIELD(self, args) : argument_or_none(self, 0, 1);
}

#define NAMED_ARGUMENTS(X)                    \
    X(value, argument_or_none(self, 0, 1))    \
    X(code, exit_code(self))                  \
    X(errno_, argument_or_none(self, 0, 2))   \
    X(strerror, argument_or_none(self, 1, 2)) \
    X(path, argument_or_none(self, 2, 3))     \
    X(name, NONE)                             \
    X(msg, argument_or_none(self, 0, 1))      \
    X(filename, syntax_detail(self, 0))       \
    X(lineno, syntax_detail(self, 1))         \
    X(offset, syntax_detail(self, 2))         \
    X(text, syntax_detail(self, 3))

#define X(attribute, by_default)                                          \
    static Value get_##attribute(Value self) {                            \
        return named_argument(self, NAME(#attribute), by_default);        \
    }                                                                     \
    static bool set_##attribute(Value self, Value value) {                \
        return dict_set(as_object(instance_dict(self)), NAME(#attribute), \
                        is_null(value) ? NONE : value);                   \
    }
NAMED_ARGUMENTS(X)
#undef X

#define ARGUMENT(its_name, attribute) \
    { its_name, get_##attribute, set_##attribute }

static Value import_error_init(const Value *args) {
    exception_init(args);
    return none_if(is_null(args[2]) || set_name(args[0], args[2]));
}

void exception_types_init(void) {
    static const PropertyDef stop_iteration[] = {ARGUMENT("value", value), {0}};
    static const PropertyDef system_exit[] = {ARGUMENT("code", code), {0}};
    static const PropertyDef import_error[] = {ARGUMENT("name", name), ARGUMENT("msg", msg), {0}};
    static const PropertyDef os_error[] = {
        ARGUMENT("errno", errno_), ARGUMENT("strerror", strerror), ARGUMENT("filename", path), {0}};
    static const PropertyDef syntax_error[] = {
        ARGUMENT("msg", msg),       ARGUMENT("filename", filename), ARGUMENT("lineno", lineno),
        ARGUMENT("offset", offset), ARGUMENT("text", text),         {0}};
    static const NativeDef import_error_methods[] = {
        {"__init__", import_error_init, "self, /, *args, name=", PURE}, {0}};
    StopIteration.properties = stop_iteration;
    SystemExit.properties = system_exit;
    ImportError.properties = import_error;
    ImportError.methods = import_error_methods;
    OSError.properties = os_error;
    SyntaxError.properties = syntax_error;
}
