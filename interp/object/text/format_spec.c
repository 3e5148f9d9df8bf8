#include "interp/object/text/format_spec.h"

#include "interp/object/text/text.h"

// Moves past the next character and returns it, if it is one of `choices`. Otherwise returns 0.
static char accept(const char **cursor, const char *choices) {
    return **cursor && strchr(choices, **cursor) ? *(*cursor)++ : '\0';
}

bool read_count(const char **cursor, int *count) {
    if (**cursor < '0' || **cursor > '9')
        return true;
    *count = 0;
    for (char digit; (digit = accept(cursor, "0123456789"));)
        if (__builtin_mul_overflow(*count, 10, count) ||
            __builtin_add_overflow(*count, digit - '0', count))
            return fail(&ValueError, "Too many decimal digits in format string");
    return true;
}

static bool check_grouping(const FormatSpec *spec) {
    const char *types = spec->grouping == '_' ? "deEfFgG%boxX" : "deEfFgG%";
    if (!spec->grouping || (spec->type <= MAX_ASCII && strchr(types, spec->type)))
        return true;
    OWNED Value type = str_from_code_point(spec->type);
    return fail(&ValueError, "Cannot specify '%c' with '%s'.", spec->grouping, str_text(type));
}

bool format_spec_parse(Value text, Value subject, FormatSpec *spec) {
    *spec = (FormatSpec){.fill = ' ', .precision = -1};
    if (!is_str(text))
        return fail(&TypeError, "__format__() argument must be str, not %s", type_name(text));
    Text view = text_of(text);
    if (view.size == 0)
        return true;

    size_t offset = 0;
    int32_t first = text_next(view, &offset);
    const char *cursor = view.bytes + offset;
    bool has_fill = (spec->align = accept(&cursor, "<>^="));
    if (!has_fill) {
        cursor = view.bytes;
        spec->align = accept(&cursor, "<>^=");
    }
    spec->sign = accept(&cursor, "+- ");
    spec->no_negative_zero = accept(&cursor, "z");
    spec->alternate = accept(&cursor, "#");
    spec->zero_pad = !has_fill && accept(&cursor, "0");
    spec->fill = has_fill ? first : spec->zero_pad ? '0' : ' ';

    int width = 0;
    if (!read_count(&cursor, &width) || !check_room_for((uint64_t)width, 2))
        return false;
    spec->width = (size_t)width;
    spec->grouping = accept(&cursor, ",_");
    if (spec->grouping && accept(&cursor, spec->grouping == ',' ? "_" : ","))
        return fail(&ValueError, "Cannot specify both ',' and '_'.");
    if (accept(&cursor, ".")) {
        if (!read_count(&cursor, &spec->precision))
            return false;
        if (spec->precision < 0)
            return fail(&ValueError, "Format specifier missing precision");
    }

    offset = (size_t)(cursor - view.bytes);
    bool has_type = offset < view.size;
    spec->type = has_type ? text_next(view, &offset) : 0;
    if (offset < view.size || (has_type && !spec->type))
        return fail(&ValueError, "Invalid format specifier '%s' for object of type '%s'",
                    view.bytes, type_name(subject));
    return check_grouping(spec);
}

Value raise_unknown_format(const FormatSpec *spec, Value subject) {
    OWNED Value type = str_from_code_point(spec->type);
    return raise_error(&ValueError, "Unknown format code '%s' for object of type '%s'",
                       str_text(type), type_name(subject));
}

// Alignment by '=' puts the padding after the first `head` bytes.
static Value pad(const FormatSpec *spec, char align, Text text, size_t head) {
    size_t length = text_count_characters(text);
    size_t margin = spec->width > length ? spec->width - length : 0;
    size_t left = align == '<' ? 0 : align == '^' ? margin / 2 : margin;
    if (align != '=')
        head = 0;
    Buffer out = {0};
    buffer_add(&out, text.bytes, head);
    buffer_fill(&out, TEXT_STR, spec->fill, left);
    buffer_add(&out, text.bytes + head, text.size - head);
    buffer_fill(&out, TEXT_STR, spec->fill, margin - left);
    return text_from_buffer(TEXT_STR, &out);
}

Value format_padded(const FormatSpec *spec, char default_align, const char *text, size_t size) {
    char align = spec->align ? spec->align : default_align;
    return pad(spec, align, (Text){text, size, TEXT_STR, .wide = true}, 0);
}

// Adds digits in groups, after enough zeros, which are grouped too, to fill `width`.
static void add_grouped(Buffer *out, Text digits, char separator, size_t group, size_t width) {
    size_t filling = width ? width - (width - 1) / (group + 1) : 0;
    size_t count = filling > digits.size ? filling : digits.size;
    for (size_t left = count; left; left--) {
        if (left < count && left % group == 0)
            buffer_add_char(out, separator);
        buffer_add_char(out, left > digits.size ? '0' : digits.bytes[digits.size - left]);
    }
}

Value format_number(const FormatSpec *spec, bool negative, const char *prefix,
                    const char *magnitude) {
    char align = spec->align ? spec->align : spec->zero_pad ? '=' : '>';
    Buffer text = {0};
    if (negative || spec->sign == '+' || spec->sign == ' ')
        buffer_add_char(&text, negative ? '-' : spec->sign);
    buffer_add_text(&text, prefix);
    size_t head = text.count;

    bool decimal = !spec->type || spec->type > MAX_ASCII || !strchr("boxX", spec->type);
    Text digits = {magnitude, strspn(magnitude, decimal ? "0123456789" : "0123456789abcdefABCDEF")};
    if (spec->grouping && digits.size) {
        size_t others = head + strlen(magnitude) - digits.size;
        bool fills_with_zeros = align == '=' && spec->fill == '0' && spec->width > others;
        add_grouped(&text, digits, spec->grouping, decimal ? 3 : 4,
                    fills_with_zeros ? spec->width - others : 0);
        magnitude += digits.size;
    }
    buffer_add_text(&text, magnitude);
    Value result = pad(spec, align, (Text){buffer_text(&text), text.count, TEXT_STR, true}, head);
    vec_free(&text);
    return result;
}
