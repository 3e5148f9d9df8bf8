// The `__format__` methods of numbers. They make the digits; text/format_spec.h lays them out.
#include <ctype.h>
#include <math.h>

#include "interp/object/numbers/numbers.h"
#include "interp/object/text/format_spec.h"

enum { DEFAULT_PRECISION = 6, MAX_CODE_POINT = 0x10FFFF };

static bool is_empty_spec(Value text) {
    return is_str(text) && as_str(text)->size == 0;
}

static bool type_is_among(const FormatSpec *spec, const char *types) {
    return spec->type > 0 && spec->type < 0x80 && strchr(types, spec->type);
}

// Empties `magnitude`.
static Value lay_out(const FormatSpec *spec, bool negative, const char *prefix, Buffer *magnitude) {
    if (type_is_among(spec, "XEFG"))
        VEC_EACH (c, magnitude)
            *c = (char)toupper(*c);
    Value result = format_number(spec, negative, prefix, buffer_text(magnitude));
    vec_free(magnitude);
    return result;
}

// Splices over `count` characters at `start`.
static void splice(Buffer *text, size_t start, size_t count, const char *insertion) {
    char *tail = xstrdup(buffer_text(text) + start + count);
    text->count = start;
    buffer_add_text(text, insertion);
    buffer_add_text(text, tail);
    free(tail);
}

// Type `g`; or no type, which keeps a digit after the point and so turns to exponents sooner.
static void add_general(Buffer *text, double f, int precision, const FormatSpec *spec) {
    buffer_printf(text, "%#.*e", precision - 1, f);
    int exponent = (int)strtol(strchr(buffer_text(text), 'e') + 1, NULL, 10);
    bool is_fixed = exponent >= -4 && exponent < precision - !spec->type;
    if (is_fixed) {
        text->count = 0;
        buffer_printf(text, "%#.*f", precision - 1 - exponent, f);
    }
    if (spec->alternate)
        return;
    size_t end = strcspn(buffer_text(text), "e"), kept = end;
    while (text->items[kept - 1] == '0')
        kept--;
    if (text->items[kept - 1] == '.')
        kept = is_fixed && !spec->type ? kept + 1 : kept - 1;
    splice(text, kept, end - kept, "");
}

// `f` is finite and has no sign.
static void add_digits(Buffer *text, double f, const FormatSpec *spec) {
    int precision = spec->precision < 0 ? DEFAULT_PRECISION : spec->precision;
    if (type_is_among(spec, "eE")) {
        buffer_printf(text, spec->alternate ? "%#.*e" : "%.*e", precision, f);
    } else if (type_is_among(spec, "fF%")) {
        buffer_printf(text, spec->alternate ? "%#.*f" : "%.*f", precision, f);
    } else if (spec->type || spec->precision >= 0) {
        add_general(text, f, precision ? precision : 1, spec);
    } else {
        buffer_add_float(text, f);
        if (spec->alternate && !strchr(buffer_text(text), '.'))
            splice(text, 1, 0, ".");
    }
}

static bool reads_as_zero(const char *digits) {
    return strspn(digits, "0.") == strcspn(digits, "e");
}

static Value format_double(double f, const FormatSpec *spec) {
    if (spec->precision > 0 && !check_room_for(spec->precision, 2))
        return NULL_VALUE;
    if (spec->type == '%')
        f *= 100;
    Buffer text = {0};
    if (isfinite(f))
        add_digits(&text, fabs(f), spec);
    else
        buffer_add_float(&text, fabs(f));
    bool negative =
        signbit(f) && !isnan(f) && !(spec->no_negative_zero && reads_as_zero(buffer_text(&text)));
    if (spec->type == '%')
        buffer_add_char(&text, '%');
    return lay_out(spec, negative, "", &text);
}

Value float_format(const Value *args) {
    FormatSpec spec;
    if (is_empty_spec(args[1]))
        return to_str(args[0]);
    if (!format_spec_parse(args[1], args[0], &spec))
        return NULL_VALUE;
    if (spec.type && !type_is_among(&spec, "eEfFgGn%"))
        return raise_unknown_format(&spec, args[0]);
    return format_double(float_value(args[0]), &spec);
}

// With no type, a part is as short as it can be: it has no ".0".
static bool add_complex_part(Buffer *text, double f, FormatSpec spec) {
    bool is_shortest = !spec.type && spec.precision < 0;
    spec.type = spec.type || is_shortest ? spec.type : 'g';
    spec.width = 0;
    OWNED Value part = format_double(f, &spec);
    if (is_null(part))
        return false;
    buffer_add_text(text, str_text(part));
    if (is_shortest && text->count > 2 && strcmp(buffer_text(text) + text->count - 2, ".0") == 0)
        text->count -= spec.alternate ? 1 : 2;
    return true;
}

// With no type, a real part of +0 is left out, and any other brings parentheses.
static Value format_complex(Complex z, FormatSpec spec) {
    bool has_real = spec.type || z.real != 0 || signbit(z.real);
    bool is_parenthesized = has_real && !spec.type;
    Buffer text = {0};
    buffer_add_text(&text, is_parenthesized ? "(" : "");
    bool ok = !has_real || add_complex_part(&text, z.real, spec);
    spec.sign = has_real ? '+' : spec.sign;
    ok = ok && add_complex_part(&text, z.imag, spec);
    buffer_add_text(&text, is_parenthesized ? "j)" : "j");
    Value result = ok ? format_padded(&spec, '>', text.items, text.count) : NULL_VALUE;
    vec_free(&text);
    return result;
}

Value complex_repr(Value self) {
    return format_complex(complex_value(self), (FormatSpec){.precision = -1});
}

Value complex_format(const Value *args) {
    FormatSpec spec;
    if (is_empty_spec(args[1]))
        return to_str(args[0]);
    if (!format_spec_parse(args[1], args[0], &spec))
        return NULL_VALUE;
    if (spec.type && !type_is_among(&spec, "eEfFgGn"))
        return raise_unknown_format(&spec, args[0]);
    if (spec.fill == '0' || spec.align == '=')
        return raise_error(&ValueError, "%s is not allowed in complex format specifier",
                           spec.fill == '0' ? "Zero padding" : "'=' alignment flag");
    return format_complex(complex_value(args[0]), spec);
}

static Value format_character(mpz_srcptr z, const FormatSpec *spec) {
    if (spec->sign || spec->alternate)
        return raise_error(&ValueError, "%s not allowed with integer format specifier 'c'",
                           spec->sign ? "Sign" : "Alternate form (#)");
    if (mpz_sgn(z) < 0 || mpz_cmp_ui(z, MAX_CODE_POINT) > 0)
        return raise_error(&OverflowError, "%%c arg not in range(0x110000)");
    Buffer text = {0};
    buffer_add_code_point(&text, (int32_t)mpz_get_ui(z));
    Value result = format_padded(spec, '>', text.items, text.count);
    vec_free(&text);
    return result;
}

static Value format_integer(mpz_srcptr z, const FormatSpec *spec) {
    int base = type_is_among(spec, "xX") ? 16 : spec->type == 'o' ? 8 : spec->type == 'b' ? 2 : 10;
    Buffer text = {0};
    if (!buffer_add_magnitude(&text, z, base)) {
        vec_free(&text);
        return NULL_VALUE;
    }
    char prefix[] = {'0', (char)spec->type, '\0'};
    return lay_out(spec, mpz_sgn(z) < 0, spec->alternate && base != 10 ? prefix : "", &text);
}

Value int_format(const Value *args) {
    FormatSpec spec;
    if (is_empty_spec(args[1]))
        return to_str(args[0]);
    if (!format_spec_parse(args[1], args[0], &spec))
        return NULL_VALUE;
    if (type_is_among(&spec, "eEfFgG%")) {
        double f;
        return int_to_double(args[0], &f) ? format_double(f, &spec) : NULL_VALUE;
    }
    if (spec.type && !type_is_among(&spec, "bcdnoxX"))
        return raise_unknown_format(&spec, args[0]);
    if (spec.precision >= 0 || spec.no_negative_zero)
        return raise_error(&ValueError, "%s not allowed in integer format specifier",
                           spec.precision >= 0 ? "Precision" : "Negative zero coercion (z)");
    return spec.type == 'c' ? format_character(VIEW(args[0]), &spec)
                            : format_integer(VIEW(args[0]), &spec);
}
