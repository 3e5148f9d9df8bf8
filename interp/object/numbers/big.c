#include "interp/object/numbers/big.h"

#include <float.h>
#include <math.h>

#include "interp/base/limits.h"
#include "interp/object/error.h"

_Static_assert(GMP_NUMB_BITS == 64 && sizeof(long) == 8, "an unboxed int is one limb, and a long");
_Static_assert(LDBL_MANT_DIG >= 64, "a long double holds a limb exactly");

mpz_srcptr int_view(Value v, IntView *view) {
    if (is_object(v)) {
        const BigInt *big = as_object(v);
        return mpz_roinit_n(view->number, big->signed_count ? big->limbs : &view->limb,
                            big->signed_count);
    }
    int64_t i = int_value(v);
    view->limb = i < 0 ? -(uint64_t)i : (uint64_t)i;
    return mpz_roinit_n(view->number, &view->limb, i < 0 ? -1 : 1);
}

bool check_int_bits(double bits) {
    return bits <= LIMIT_INT_BITS ||
           fail(&OverflowError, "integer too large: the limit is %d bits", LIMIT_INT_BITS);
}

Value int_boxed(Type *type, mpz_srcptr z) {
    size_t size = mpz_size(z) * sizeof(mp_limb_t);
    BigInt *big = object_new(type, size);
    big->signed_count = mpz_sgn(z) * (mp_size_t)mpz_size(z);
    memcpy(big->limbs, mpz_limbs_read(z), size);
    return value_of(big);
}

Value int_from_big(mpz_srcptr z) {
    if (mpz_fits_slong_p(z))
        return int_of(mpz_get_si(z));
    return check_int_bits((double)big_bit_length(z)) ? int_boxed(&int_type, z) : NULL_VALUE;
}

Value int_exact(Value v) {
    return type_of(v) == &int_type ? retain(v) : int_from_big(VIEW(v));
}

Value int_from_digits(const char *digits, int base) {
    size_t significant = strlen(digits + strspn(digits, "-0"));
    if (!check_int_bits(((double)significant - 1) * log2(base)))
        return NULL_VALUE;
    SCRATCH(z);
    mpz_set_str(z, digits, base);
    return int_from_big(z);
}

Value int_from_double(double f) {
    if (fabs(f) < 0x1p63)
        return int_of((int64_t)f);
    if (isnan(f))
        return raise_error(&ValueError, "cannot convert float NaN to integer");
    if (isinf(f))
        return raise_error(&OverflowError, "cannot convert float infinity to integer");
    SCRATCH(z);
    mpz_set_d(z, f);
    return int_from_big(z);
}

double big_log2(mpz_srcptr z) {
    long exponent;
    double fraction = mpz_get_d_2exp(&exponent, z);
    return log2(fabs(fraction)) + (double)exponent;
}

// GMP's own conversions truncate. This takes a quotient of 62 or 63 bits, and sets the lowest if
// anything was left over, so that the one rounding to double is right even for subnormals.
double big_ratio(mpz_srcptr a, mpz_srcptr b) {
    long shift = 62 + (long)big_bit_length(b) - (long)big_bit_length(a);
    SCRATCH(quotient);
    SCRATCH(rest);
    mpz_mul_2exp(quotient, a, shift > 0 ? shift : 0);
    mpz_mul_2exp(rest, b, shift < 0 ? -shift : 0);
    mpz_tdiv_qr(quotient, rest, quotient, rest);
    long double bits = mpz_get_ui(quotient) | (mpz_sgn(rest) != 0);
    double magnitude = (double)scalblnl(bits, -shift);
    return (mpz_sgn(a) < 0) != (mpz_sgn(b) < 0) ? -magnitude : magnitude;
}

bool int_to_double(Value v, double *out) {
    *out = is_object(v) ? big_ratio(VIEW(v), VIEW(int_of(1))) : (double)int_value(v);
    return isfinite(*out) || fail(&OverflowError, "int too large to convert to float");
}

void big_divide_nearest(mpz_ptr quotient, mpz_srcptr a, mpz_srcptr b) {
    SCRATCH(rest);
    mpz_fdiv_qr(quotient, rest, a, b);
    mpz_mul_2exp(rest, rest, 1);
    int order = mpz_cmp(rest, b);
    if (order > 0 || (order == 0 && mpz_odd_p(quotient)))
        mpz_add_ui(quotient, quotient, 1);
}
