// What the files of `int`, `bool`, `float` and `complex` share.
//
// An operator first offers unboxed operands to base/number.h, where symbolic ones stay symbolic.
// Only what that declines is computed here, from guarded values.
#pragma once

#include "interp/object/complex.h"
#include "interp/object/float.h"
#include "interp/object/native.h"
#include "interp/object/numbers/big.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"

// A number hashes to its value modulo the prime 2 ** HASH_BITS - 1, so equal ones hash alike.
enum { HASH_BITS = 61, HASH_OF_INFINITY = 314159 };
#define HASH_MODULUS (((uint64_t)1 << HASH_BITS) - 1)

static inline int64_t signed_hash(uint64_t residue, bool negative) {
    int64_t hash = negative ? -(int64_t)residue : (int64_t)residue;
    return hash == -1 ? -2 : hash;
}

// Operators (arithmetic.c).
Value int_binary(BinaryOp op, Value left, Value right);
Value int_unary(UnaryOp op, Value self);
Value int_compare(CompareOp op, Value self, Value other);
int int_truth(Value self);
Value float_binary(BinaryOp op, Value left, Value right);
Value float_unary(UnaryOp op, Value self);
Value float_compare(CompareOp op, Value self, Value other);
int float_truth(Value self);

// `base ** exponent` (complex.c).
Value complex_power(Complex base, Complex exponent);

// The number that any float holds, unboxed.
Value float_exact(Value v);

// `int(v)` for any float, which stays symbolic if it is.
Value float_truncated(Value v);

// Reading text (parse.c). `text` is a string or bytes, and a `base` of 0 is taken from the prefix.
Value int_parse(Value text, int base);
Value float_parse(Value text);
Value float_parse_hex(Value text);
bool complex_parse(Value text, Complex *out);

// Raises ValueError if `count` is past `int_max_str_digits`.
bool check_decimal_digits(size_t count);

// Writing text (print.c).
bool buffer_add_magnitude(Buffer *buffer, mpz_srcptr z, int base);
Value float_to_hex(double f);

// The `__format__` methods (format.c).
Value int_format(const Value *args);
Value float_format(const Value *args);
Value complex_format(const Value *args);
Value complex_repr(Value self);
