// Ints as GMP sees them.
//
// A boxed int keeps its limbs inline, so it owns no memory and copies bytewise. GMP reads any int
// through a view, and writes into a scratch number that then becomes a Value.
#pragma once

#include <gmp.h>

#include "interp/object/int.h"

typedef struct {
    Object head;
    mp_size_t signed_count; // of limbs, with the sign of the number
    mp_limb_t limbs[];
} BigInt;

typedef struct {
    mpz_t number;
    mp_limb_t limb;
} IntView;

mpz_srcptr int_view(Value v, IntView *view);

// Lends the guarded value of any int, until the end of the enclosing block.
#define VIEW(v) int_view((v), &(IntView){0})

static inline void clear_scratch(mpz_t *scratch) {
    mpz_clear(*scratch);
}

// Declares a zero that is freed when it goes out of scope.
#define SCRATCH(name)                                   \
    __attribute__((cleanup(clear_scratch))) mpz_t name; \
    mpz_init(name)

// An exact int. Fails past LIMIT_INT_BITS.
Value int_from_big(mpz_srcptr z);

// An instance of `type`, which is a subclass unless `z` is too large to unbox.
Value int_boxed(Type *type, mpz_srcptr z);

// Raises OverflowError if `bits` is past LIMIT_INT_BITS. Costly operations ask before they start.
bool check_int_bits(double bits);

static inline size_t big_bit_length(mpz_srcptr z) {
    return mpz_sgn(z) ? mpz_sizeinbase(z, 2) : 0;
}

// The base-2 logarithm of the magnitude, which is not zero.
double big_log2(mpz_srcptr z);

// The double nearest to `a / b`, which may be infinite. `b` is not zero.
double big_ratio(mpz_srcptr a, mpz_srcptr b);

// Divides by a positive `b`, and rounds ties to even. `quotient` may be `a`.
void big_divide_nearest(mpz_ptr quotient, mpz_srcptr a, mpz_srcptr b);
