// The builtins that read and write. They go through whatever `sys.stdin` and `sys.stdout` are now.
#include "interp/modules/builtins.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"
#include "interp/vm/vm.h"

static bool write_to(Value file, Value v) {
    OWNED Value text = to_str(v);
    OWNED Value outcome = is_null(text) ? text : call_method(file, NAME("write"), ARGS(text));
    return !is_null(outcome);
}

static bool flush(Value file) {
    OWNED Value outcome = call_method(file, NAME("flush"), NO_ARGS);
    return !is_null(outcome);
}

static bool check_optional_text(const char *name, Value v) {
    return !is_given(v) || is_str(v) ||
           fail(&TypeError, "%s must be None or a string, not %s", name, type_name(v));
}

static Value builtin_print(const Value *args) {
    const Tuple *values = as_tuple(args[0]);
    Value separator = args[1], end = args[2];
    int flushes = is_null(args[4]) ? 0 : truth(args[4]);
    if (flushes < 0)
        return NULL_VALUE;
    OWNED Value file = is_given(args[3]) ? retain(args[3]) : import_attribute("sys", "stdout");
    if (!is_given(file))
        return take(&file);
    if (!check_optional_text("sep", separator) || !check_optional_text("end", end))
        return NULL_VALUE;
    for (size_t i = 0; i < values->length; i++)
        if ((i && !write_to(file, is_given(separator) ? separator : NAME(" "))) ||
            !write_to(file, values->items[i]))
            return NULL_VALUE;
    return none_if(write_to(file, is_given(end) ? end : NAME("\n")) && (!flushes || flush(file)));
}

static Value builtin_input(const Value *args) {
    OWNED Value output = import_attribute("sys", "stdout");
    if (is_null(output) || (!is_null(args[0]) && !write_to(output, args[0])))
        return NULL_VALUE;
    // A stand-in for `sys.stdout` need not have `flush`.
    if (!flush(output) && !error_catch(&Exception))
        return NULL_VALUE;
    OWNED Value input = import_attribute("sys", "stdin");
    OWNED Value line = is_null(input) ? input : call_method(input, NAME("readline"), NO_ARGS);
    if (is_null(line))
        return NULL_VALUE;
    if (!is_str(line))
        return raise_error(&TypeError, "object.readline() returned non-string");
    const Str *text = as_str(line);
    if (!text->size)
        return raise_error(&EOFError, "EOF when reading a line");
    return str_new(text->bytes, text->size - (text->bytes[text->size - 1] == '\n'));
}

static Value builtin_open(const Value *args) {
    OWNED Value opener = import_attribute("_io", "open");
    return is_null(opener) ? opener : call_unpacked(opener, args[0], args[1]);
}

const NativeDef io_builtins[] = {
    {"input", builtin_input, "prompt=, /", BREAKS},
    {"open", builtin_open, "*args, **kwargs", BREAKS},
    {"print", builtin_print, "*args, sep=, end=, file=, flush=", BREAKS},
    {0},
};
