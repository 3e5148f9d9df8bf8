// The `%` operator of str, bytes and bytearray:
//
//     %[(key)][flags][width][.precision][length]type
#include <limits.h>

#include "interp/object/float.h"
#include "interp/object/int.h"
#include "interp/object/text/format_spec.h"
#include "interp/object/text/text.h"
#include "interp/object/tuple.h"

typedef struct {
    Text template;
    const char *cursor;
    const Value *arguments; // those not yet used
    size_t argument_count;
    Value mapping; // null unless the right operand can be one
    Value by_key;  // owned: the value that the last key found
    Buffer out;
} Interpolation;

static bool next_argument(Interpolation *state, Value *argument) {
    if (state->argument_count == 0) {
        fail(&TypeError, "not enough arguments for format string");
        return false;
    }
    state->argument_count--;
    *argument = *state->arguments++;
    return true;
}

static size_t offset_of(const Interpolation *state) {
    return (size_t)(state->cursor - state->template.bytes);
}

// Makes the value that a key names the only argument.
static bool read_key(Interpolation *state) {
    if (is_null(state->mapping))
        return fail(&TypeError, "format requires a mapping");
    state->cursor++;
    size_t start = offset_of(state);
    for (size_t depth = 1; depth; state->cursor++) {
        if (offset_of(state) == state->template.size)
            return fail(&ValueError, "incomplete format key");
        depth += (size_t)((*state->cursor == '(') - (*state->cursor == ')'));
    }
    OWNED Value key = text_value(text_between(state->template, start, offset_of(state) - 1));
    replace(&state->by_key, get_item(state->mapping, key));
    state->arguments = &state->by_key;
    state->argument_count = 1;
    return !is_null(state->by_key);
}

// A width or a precision: digits, or a star that takes the next argument.
static bool read_amount(Interpolation *state, int *amount) {
    if (*state->cursor != '*')
        return read_count(&state->cursor, amount);
    state->cursor++;
    Value argument;
    int64_t given;
    if (!next_argument(state, &argument))
        return false;
    if (!is_int(argument))
        return fail(&TypeError, "* wants int");
    if (!to_int64(argument, &given))
        return false;
    *amount = (int)given;
    return (given >= -INT_MAX && given <= INT_MAX) ||
           fail(&OverflowError, "width or precision too big");
}

static bool read_spec(Interpolation *state, FormatSpec *spec) {
    *spec = (FormatSpec){.fill = ' ', .align = '>', .precision = -1};
    if (*state->cursor == '(' && !read_key(state))
        return false;
    for (;; state->cursor++) {
        if (*state->cursor == '-')
            spec->align = '<';
        else if (*state->cursor == '+' || *state->cursor == ' ')
            spec->sign = spec->sign == '+' ? '+' : *state->cursor;
        else if (*state->cursor == '#')
            spec->alternate = true;
        else if (*state->cursor == '0')
            spec->zero_pad = true;
        else
            break;
    }
    int width = 0, precision = 0;
    if (!read_amount(state, &width))
        return false;
    if (width < 0)
        spec->align = '<';
    spec->width = (size_t)abs(width);
    if (*state->cursor == '.') {
        state->cursor++;
        if (!read_amount(state, &precision))
            return false;
        spec->precision = precision < 0 ? 0 : precision;
    }
    if (*state->cursor && strchr("hlL", *state->cursor))
        state->cursor++;
    size_t offset = offset_of(state);
    if (offset == state->template.size)
        return fail(&ValueError, "incomplete format");
    spec->type = text_next(state->template, &offset);
    state->cursor = state->template.bytes + offset;
    return check_room_for(spec->width, 2);
}

// Signs and pads the text that `format` made of a number, with at least `least_digits`.
static Value lay_out_number(FormatSpec spec, Value bare, const char *prefix, int least_digits) {
    if (is_null(bare) || !check_room_for((uint64_t)least_digits, 2))
        return NULL_VALUE;
    if (spec.zero_pad && spec.align == '>') {
        spec.fill = '0';
        spec.align = '=';
    }
    bool negative = *str_text(bare) == '-';
    size_t size = as_str(bare)->size - negative;
    Buffer magnitude = {0};
    buffer_repeat(&magnitude, '0', (size_t)least_digits > size ? (size_t)least_digits - size : 0);
    buffer_add_text(&magnitude, str_text(bare) + negative);
    Value result = format_number(&spec, negative, prefix, buffer_text(&magnitude));
    vec_free(&magnitude);
    return result;
}

static bool has_method(Value v, Value name) {
    return !is_null(type_lookup(type_of(v), name));
}

static Value convert_integer(const FormatSpec *spec, Value argument) {
    bool decimal = strchr("diu", spec->type);
    OWNED Value number = NULL_VALUE;
    if (is_int(argument))
        number = int_exact(argument);
    else if (decimal && (is_float(argument) || has_method(argument, NAME("__int__"))))
        number = call(value_of(&int_type), ARGS(argument));
    else if (acts_as_int(argument))
        number = to_index(argument);
    else
        raise_error(&TypeError, "%%%c format: %s is required, not %s", spec->type,
                    decimal ? "a real number" : "an integer", type_name(argument));
    if (is_null(number))
        return NULL_VALUE;
    OWNED Value code = str_from_code_point(decimal ? 'd' : spec->type);
    OWNED Value bare = format_value(number, code);
    const char *prefix = spec->alternate && !decimal ? (char[]){'0', (char)spec->type, '\0'} : "";
    return lay_out_number(*spec, bare, prefix, spec->precision < 0 ? 0 : spec->precision);
}

static Value convert_float(const FormatSpec *spec, Value argument) {
    double number;
    if (!to_double(argument, &number))
        return NULL_VALUE;
    OWNED Value code = str_printf("%s.%d%c", spec->alternate ? "#" : "",
                                  spec->precision < 0 ? 6 : spec->precision, spec->type);
    OWNED Value bare = format_value(float_of(number), code);
    return lay_out_number(*spec, bare, "", 0);
}

static Value convert_character(TextKind kind, Value argument) {
    bool in_str = kind == TEXT_STR;
    if ((in_str ? is_str(argument) : is_bytes_like(argument)) && text_length(argument) == 1)
        return retain(argument);
    if (!acts_as_int(argument))
        return raise_error(&TypeError, "%%c requires int or %s", in_str ? "char" : "a single byte");
    int64_t c;
    if (!to_int64(argument, &c))
        return NULL_VALUE;
    if (c < 0 || c > (in_str ? MAX_CODE_POINT : MAX_BYTE))
        return raise_error(&OverflowError, "%%c arg not in range(%s)", in_str ? "0x110000" : "256");
    return in_str ? str_from_code_point((int32_t)c) : bytes_new(&(char){(char)c}, 1);
}

static Value convert_bytes(Value argument) {
    Value bytes = is_bytes_like(argument) ? retain(argument) : bytes_by_method(argument);
    if (!is_null(bytes) || error_pending())
        return bytes;
    return raise_error(&TypeError,
                       "%%b requires a bytes-like object, or an object that implements __bytes__, "
                       "not '%s'",
                       type_name(argument));
}

// A str or a bytes-like object. In a template of bytes, a str is always ASCII.
static Value convert(const Interpolation *state, const FormatSpec *spec, Value argument) {
    bool in_str = state->template.kind == TEXT_STR;
    int32_t type = spec->type;
    if (type == 's' || (type == 'b' && !in_str))
        return in_str ? to_str(argument) : convert_bytes(argument);
    if (type == 'r' || type == 'a') {
        OWNED Value repr = to_repr(argument);
        return is_null(repr) || (type == 'r' && in_str) ? take(&repr) : str_escape_non_ascii(repr);
    }
    if (type == 'c')
        return convert_character(state->template.kind, argument);
    bool visible = type >= ' ' && type < MAX_ASCII;
    if (visible && strchr("diuoxX", type))
        return convert_integer(spec, argument);
    if (visible && strchr("eEfFgG", type))
        return convert_float(spec, argument);
    size_t index = text_count_characters(text_between(state->template, 0, offset_of(state))) - 1;
    return raise_error(&ValueError, "unsupported format character '%c' (0x%x) at index %zu",
                       visible ? type : '?', type, index);
}

// The cursor is just past a '%'.
static bool add_conversion(Interpolation *state) {
    if (*state->cursor == '%') {
        buffer_add_char(&state->out, *state->cursor++);
        return true;
    }
    FormatSpec spec;
    Value argument;
    if (!read_spec(state, &spec) || !next_argument(state, &argument))
        return false;
    OWNED Value converted = convert(state, &spec, argument);
    if (is_null(converted))
        return false;
    Text text = text_of(converted);
    if (spec.precision >= 0 && strchr("sbra", spec.type))
        text = text_truncate(text, (size_t)spec.precision);
    size_t length = text_count_characters(text);
    size_t margin = spec.width > length ? spec.width - length : 0;
    buffer_repeat(&state->out, ' ', spec.align == '>' ? margin : 0);
    bool ok = buffer_add_view(&state->out, text);
    buffer_repeat(&state->out, ' ', spec.align == '<' ? margin : 0);
    return ok;
}

Value text_interpolate(Value template, Value arguments) {
    // Conversions run Python code, which could change a bytearray under the cursor.
    OWNED Value fixed = is_str(template) ? retain(template) : bytes_from_object(template);
    Interpolation state = {
        .template = text_of(fixed), .arguments = &arguments, .argument_count = 1};
    if (is_tuple(arguments)) {
        const Tuple *tuple = as_tuple(arguments);
        state.arguments = tuple->items;
        state.argument_count = tuple->length;
    } else if (!is_str(arguments) && (is_str(template) || !is_bytes_like(arguments)) &&
               has_method(arguments, NAME("__getitem__"))) {
        state.mapping = arguments;
    }

    bool ok = true;
    state.cursor = state.template.bytes;
    while (ok && offset_of(&state) < state.template.size) {
        char c = *state.cursor++;
        if (c == '%')
            ok = add_conversion(&state);
        else
            buffer_add_char(&state.out, c);
    }
    if (ok && state.argument_count && is_null(state.mapping))
        ok = fail(&TypeError, "not all arguments converted during %s formatting",
                  is_str(template) ? "string" : "bytes");
    release(state.by_key);
    return text_finish(text_of(template).kind, &state.out, ok);
}
