// Writing ints and floats as text that reads back as the same number.
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "interp/object/numbers/numbers.h"

bool buffer_add_magnitude(Buffer *buffer, mpz_srcptr z, int base) {
    size_t estimate = mpz_sizeinbase(z, base); // exact, or one too many
    if (base == 10 && !check_decimal_digits(estimate - 1))
        return false;
    mpz_t magnitude;
    vec_reserve(buffer, buffer->count + estimate + 2);
    char *digits = buffer->items + buffer->count;
    mpz_get_str(digits, base, mpz_roinit_n(magnitude, mpz_limbs_read(z), (mp_size_t)mpz_size(z)));
    size_t count = strlen(digits);
    buffer->count += count;
    return base != 10 || check_decimal_digits(count);
}

static Value small_int_to_decimal(int64_t i) {
    char text[sizeof "-9223372036854775808"], *end = text + sizeof text, *start = end;
    uint64_t rest = i < 0 ? -(uint64_t)i : (uint64_t)i;
    do
        *--start = (char)('0' + rest % 10);
    while (rest /= 10);
    if (i < 0)
        *--start = '-';
    return str_new(start, (size_t)(end - start));
}

Value int_to_text(Value v, int base) {
    if (base == 10 && !is_object(v))
        return small_int_to_decimal(int_value(v));
    mpz_srcptr z = VIEW(v);
    Buffer text = {0};
    if (mpz_sgn(z) < 0)
        buffer_add_char(&text, '-');
    buffer_add_text(&text, base == 16 ? "0x" : base == 8 ? "0o" : base == 2 ? "0b" : "");
    if (buffer_add_magnitude(&text, z, base))
        return str_from_buffer(&text);
    vec_free(&text);
    return NULL_VALUE;
}

// The number `digits * 10 ** exponent`.
typedef struct {
    uint64_t digits;
    int exponent;
} Decimal;

static Decimal nearest_decimal(double f, int digit_count) {
    char text[32];
    snprintf(text, sizeof text, "%.*e", digit_count - 1, f);
    Decimal decimal = {0};
    const char *c = text;
    for (; *c != 'e'; c++)
        if (*c != '.')
            decimal.digits = decimal.digits * 10 + (*c - '0');
    decimal.exponent = (int)strtol(c + 1, NULL, 10) - (digit_count - 1);
    return decimal;
}

static bool reads_as(Decimal decimal, double f) {
    char text[40];
    snprintf(text, sizeof text, "%" PRIu64 "e%d", decimal.digits, decimal.exponent);
    return strtod(text, NULL) == f;
}

// Up to DBL_DIG digits always survive a trip through a normal double, so anything shorter shows up
// there with trailing zeroes. `f` is positive.
static Decimal shortest_decimal(double f) {
    int exponent;
    bool is_power_of_two = frexp(f, &exponent) == 0.5;
    for (int count = isnormal(f) ? DBL_DIG : 1; count < DBL_DECIMAL_DIG; count++) {
        Decimal decimal = nearest_decimal(f, count);
        if (reads_as(decimal, f))
            return decimal;
        // The gap above a power of two is twice the gap below, so a farther decimal may fit there.
        decimal.digits++;
        if (is_power_of_two && reads_as(decimal, f))
            return decimal;
    }
    return nearest_decimal(f, DBL_DECIMAL_DIG);
}

static void add_decimal(Buffer *buffer, Decimal decimal) {
    for (; decimal.digits && decimal.digits % 10 == 0; decimal.exponent++)
        decimal.digits /= 10;
    char digits[24];
    int count = snprintf(digits, sizeof digits, "%" PRIu64, decimal.digits);
    int point = count + decimal.exponent; // how many digits come before it
    if (point < -3 || point > 16) {
        buffer_printf(buffer, "%c%s%se%+03d", digits[0], count > 1 ? "." : "", digits + 1,
                      point - 1);
    } else if (point <= 0) {
        buffer_printf(buffer, "0.%.*s%s", -point, "000", digits);
    } else if (point < count) {
        buffer_printf(buffer, "%.*s.%s", point, digits, digits + point);
    } else {
        buffer_add_text(buffer, digits);
        buffer_repeat(buffer, '0', point - count);
        buffer_add_text(buffer, ".0");
    }
}

void buffer_add_float(Buffer *buffer, double f) {
    if (signbit(f) && !isnan(f))
        buffer_add_char(buffer, '-');
    if (!isfinite(f))
        buffer_add_text(buffer, isnan(f) ? "nan" : "inf");
    else
        add_decimal(buffer, f == 0 ? (Decimal){0} : shortest_decimal(fabs(f)));
}

Value float_to_hex(double f) {
    return isnan(f) ? str_from_text("nan") : str_printf("%.*a", f == 0 ? 1 : 13, f);
}
