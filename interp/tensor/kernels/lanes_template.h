// The loops that lanes.h describes. The including file defines LANES, the table's name, and
// has chosen an instruction set.
//
// The loops are plain C for the compiler to vectorise. It may not reorder or contract float
// arithmetic, so how it does that cannot change a result.
#pragma once

#ifndef __clang__
#pragma GCC optimize("vect-cost-model=dynamic", "no-trapping-math", "no-math-errno", \
                     "fp-contract=off")
#define INDEPENDENT _Pragma("GCC ivdep")
#else
#define INDEPENDENT
#endif

#include "interp/tensor/kernels/lanes.h"
#include "interp/tensor/kernels/scalars.h"

#define UNROLLED _Pragma("GCC unroll 8")
// Too few copies to unroll a loop over lanes before it is vectorised, but enough afterwards.
#define VECTORS_UNROLLED _Pragma("GCC unroll 4")

// Nothing reads errno here. Unless it is told so, GCC will not vectorise a square root.
float sqrtf(float) __attribute__((const));  // NOLINT(readability-redundant-declaration)
double sqrt(double) __attribute__((const)); // NOLINT(readability-redundant-declaration)

// X(dtype, stored type, working type, the element x widened, the value x narrowed)
#define STORAGE(X)                                                    \
    X(BOOL, uint8_t, int32_t, x, x & 1)                               \
    X(UINT8, uint8_t, int32_t, x, x)                                  \
    X(INT8, int8_t, int32_t, x, x)                                    \
    X(INT16, int16_t, int32_t, x, x)                                  \
    X(INT32, int32_t, int32_t, x, x)                                  \
    X(INT64, int64_t, int64_t, x, x)                                  \
    X(FLOAT16, int16_t, float, float16_unpack(x), float16_pack(x))    \
    X(BFLOAT16, int16_t, float, bfloat16_unpack(x), bfloat16_pack(x)) \
    X(FLOAT32, float, float, x, x)                                    \
    X(FLOAT64, double, double, x, x)

#define COPY_LOOP(To, to, to_stride, From, from, from_stride, value) \
    INDEPENDENT for (int64_t i = 0; i < count; i++) {                \
        From x = ((const From *)(from))[i * (from_stride)];          \
        ((To *)(to))[i * (to_stride)] = (To)(value);                 \
    }

#define DEFINE_STORAGE(dtype, Stored, T, widened, narrowed)                                     \
    static void load_##dtype(void *run, const void *elements, int64_t stride, int64_t count) {  \
        if (stride == 1)                                                                        \
            COPY_LOOP(T, run, 1, Stored, elements, 1, widened)                                  \
        else if (stride == 0)                                                                   \
            COPY_LOOP(T, run, 1, Stored, elements, 0, widened)                                  \
        else                                                                                    \
            COPY_LOOP(T, run, 1, Stored, elements, stride, widened)                             \
    }                                                                                           \
    static void store_##dtype(void *elements, int64_t stride, const void *run, int64_t count) { \
        if (stride == 1)                                                                        \
            COPY_LOOP(Stored, elements, 1, T, run, 1, narrowed)                                 \
        else                                                                                    \
            COPY_LOOP(Stored, elements, stride, T, run, 1, narrowed)                            \
    }
STORAGE(DEFINE_STORAGE)

// The result has the type of `value`. A unary op's `b` is its `a`.
#define DEFINE_LOOP(name, T, second, value)                                                 \
    static void name(void *result, const void *as, const void *bs, const void *cs,          \
                     int64_t count) {                                                       \
        INDEPENDENT for (int64_t i = 0; i < count; i++) {                                   \
            T a = ((const T *)as)[i], b __attribute__((unused)) = ((const T *)(second))[i]; \
            ((__typeof__(value) *)result)[i] = (value);                                     \
        }                                                                                   \
    }

#define DEFINE_MAP(dtype, T, op, value) \
    DEFINE_LOOP(map_##op##_##dtype, T, IS_UNARY_##op ? as : bs, value)
#define DEFINE_MAPS(op, types, value) FOR_##types(DEFINE_MAP, op, value)

#define X(constant, name, form, dtypes) IS_UNARY_##constant = FORM_##form == FORM_UNARY,
enum { OPS(X) };
#undef X

FORMULAS(DEFINE_MAPS)
CALLS(DEFINE_MAPS)

#define DEFINE_WHERE(dtype, T, ...)                                                     \
    static void map_WHERE_##dtype(void *result, const void *conditions, const void *as, \
                                  const void *bs, int64_t count) {                      \
        INDEPENDENT for (int64_t i = 0; i < count; i++) {                               \
            T a = ((const T *)as)[i], b = ((const T *)bs)[i];                           \
            ((T *)result)[i] = choose(((const Whole *)conditions)[i], a, b);            \
        }                                                                               \
    }
FOR_NUMBERS(DEFINE_WHERE, )

#define DEFINE_CAST(dtype, T, to, value) DEFINE_LOOP(cast_##dtype##_##to, T, as, value)
#define DEFINE_CASTS(to, types, value) FOR_##types(DEFINE_CAST, to, value)
CASTS(DEFINE_CASTS)

#define DEFINE_FOLD(dtype, T, op, value)                                              \
    FORMULA void join_##op##_##dtype(T *lanes, const T *others, int64_t count) {      \
        VECTORS_UNROLLED for (int64_t i = 0; i < count; i++) {                        \
            T a = lanes[i], b = others[i];                                            \
            lanes[i] = (value);                                                       \
        }                                                                             \
    }                                                                                 \
    static void fold_##op##_##dtype(void *result, const void *block, int64_t count) { \
        T identity, lanes[REDUCE_LANES];                                              \
        reduce_identity(OP_##op, DTYPE_##dtype, &identity);                           \
        for (int i = 0; i < REDUCE_LANES; i++)                                        \
            lanes[i] = identity;                                                      \
        const T *next = block;                                                        \
        for (; count >= REDUCE_LANES; count -= REDUCE_LANES, next += REDUCE_LANES)    \
            join_##op##_##dtype(lanes, next, REDUCE_LANES);                           \
        join_##op##_##dtype(lanes, next, count);                                      \
        UNROLLED for (int half = REDUCE_LANES / 2; half > 0; half /= 2) {             \
            join_##op##_##dtype(lanes, lanes + half, half);                           \
        }                                                                             \
        *(T *)result = lanes[0];                                                      \
    }
#define DEFINE_FOLDS(op, types, value) FOR_##types(DEFINE_FOLD, op, value)
JOINERS(DEFINE_FOLDS)

#define STORAGE_ENTRY(dtype, ...) \
    .load[DTYPE_##dtype] = load_##dtype, .store[DTYPE_##dtype] = store_##dtype,
#define CAST_ENTRY(dtype, T, to) .cast[DTYPE_##dtype][DTYPE_##to] = cast_##dtype##_##to,
#define CAST_ENTRIES(to, types, value) FOR_##types(CAST_ENTRY, to)
#define OP_ENTRY(dtype, T, table, op) .table[OP_##op][DTYPE_##dtype] = table##_##op##_##dtype,
#define MAP_ENTRIES(op, types, value) FOR_##types(OP_ENTRY, map, op)
#define FOLD_ENTRIES(op, types, value) FOR_##types(OP_ENTRY, fold, op)

// clang-format off
const Lanes LANES = {
    STORAGE(STORAGE_ENTRY)
    CASTS(CAST_ENTRIES)
    FORMULAS(MAP_ENTRIES)
    CALLS(MAP_ENTRIES)
    MAP_ENTRIES(WHERE, NUMBERS, )
    JOINERS(FOLD_ENTRIES)
};
// clang-format on
