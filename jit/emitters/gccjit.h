// The loop IR as libgccjit calls.
//
// libgccjit 12 has arithmetic on vectors, but cannot compare, select, convert or shuffle them. With
// AVX2 those are written as inline assembly. Otherwise they are done a lane at a time.
#pragma once

#include <libgccjit.h>

#include "jit/emitter.h"

typedef gcc_jit_rvalue Rvalue;
typedef gcc_jit_lvalue Lvalue;

// libgccjit compares types by address, so each is made once.
typedef struct {
    gcc_jit_type *lane, *whole; // an index is its own lane
    gcc_jit_type *unaligned_pointer;
    // A union, through which a vector is read as an array.
    gcc_jit_type *overlay;
    gcc_jit_field *as_vector, *as_array;
} TypeNames;

typedef struct {
    Lvalue *index;
    int64_t step;
    gcc_jit_block *test, *after;
} Loop;

typedef struct {
    const Kernel *kernel;
    bool has_avx2;
    gcc_jit_context *context;
    gcc_jit_function *function;
    gcc_jit_block *block;
    TypeNames types[TYPE_COUNT];
    unsigned local_count;
    VEC(Loop) loops;
} Translator;

// A value with its IR type. An operand that is absent has no rvalue.
typedef struct {
    Rvalue *rvalue;
    Type type;
    Lvalue *local; // that holds it, if one does
} Typed;

// Adds the routine to the context, as an exported function.
void gccjit_translate(gcc_jit_context *context, const Routine *routine, CpuLevel level);

// gccjit_vectors.c: values, and arithmetic on them.

void declare_types(Translator *t);
Lvalue *new_local(Translator *t, gcc_jit_type *type);

// A local that is yet to be assigned.
Typed new_value(Translator *t, Type type);

// Computes the expression now, into a local.
Typed computed(Translator *t, Type type, Rvalue *expression);

Typed constant(Translator *t, Type type, int64_t bits);
Typed arithmetic(Translator *t, enum gcc_jit_binary_op op, Typed a, Typed b);
Typed bitcast(Translator *t, Typed a, Type type);
Typed splat(Translator *t, Type type, Rvalue *lane);
Typed from_lanes(Translator *t, Type type, Rvalue **lanes);
void to_lanes(Translator *t, Typed vector, Rvalue **lanes);
Rvalue *cast(Translator *t, Rvalue *scalar, gcc_jit_type *type);

// "ps" or "pd", whichever has lanes as wide as `type`'s.
const char *float_suffix(Type type);

Typed smaller_index(Translator *t, Typed a, Typed b);
Typed fused(Translator *t, const Typed *operands);
Typed root(Translator *t, Typed a);
Typed convert(Translator *t, Typed a, Type type);
Typed swap_lanes(Translator *t, Typed a, int64_t bit);
Typed pick(Translator *t, Typed a, Typed b, int64_t bit);
Typed choose(Translator *t, Condition condition, const Typed *operands);

// All ones in the first `count` lanes of an integer vector with lanes as wide as `type`'s.
Typed lane_mask(Translator *t, Type type, Typed count);
Typed blend(Translator *t, Typed mask, Typed x, Typed y);

// gccjit_memory.c: the instructions that load, store or prefetch.
Typed access_memory(Translator *t, const Instruction *instruction, const Typed *operands);
