// Building graphs by hand, and running them on a back end.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "interp/tensor/dim.h"
#include "interp/tensor/kernels/kernels.h"
#include "interp/tensor/kernels/machine.h"
#include "jit/jit.h"

// How an argument gets its value on a run: `a * b + c`, or for a free one, `a` plus the growth.
typedef struct {
    bool is_free, is_float;
    Dim a, b, c;
} Recipe;

typedef struct {
    Graph graph;
    VEC(Recipe) recipes;
} Builder;

void builder_free(Builder *builder);

Dim symbolic_size(Builder *builder, int64_t hint);
Number symbolic_float(Builder *builder);
Dim multiply_add(Builder *builder, Dim a, Dim b, Dim c);

// Only the rank and the shape are set.
Layout shape_of(const int64_t *sizes, size_t rank);
#define SHAPE(...) shape_of((int64_t[]){__VA_ARGS__}, sizeof((int64_t[]){__VA_ARGS__}) / 8)

Layout dense(Builder *builder, Layout shape);
DType dtype_of(const Builder *builder, Operand operand);

// Adds the node, with a dense layout of the given shape, and returns all of it.
Operand add_node(Builder *builder, Node node, Layout shape);

Operand input(Builder *builder, DType dtype, Layout shape);

// A `fill` with no axes, broadcast to the shape and dtype of `like`.
Operand scalar(Builder *builder, Number number, Operand like);

// For pointwise ops and those along the last axis, except gather.
Operand apply(Builder *builder, Op op, const Operand *operands);
#define APPLY(builder, op, ...) apply(builder, OP_##op, (Operand[]){__VA_ARGS__})

Operand cast(Builder *builder, Operand a, DType dtype);

// `region` is a view of the dense `base`.
Operand write_into(Builder *builder, Operand base, Operand region, Operand values);

Operand swap_axes(Operand a, int first, int second);
Operand insert_axis(Operand a, int axis, Dim size);
Operand slice(Builder *builder, Operand a, int axis, int64_t start, int64_t count, int64_t step);

// A reduction of each row, broadcast along that row.
Operand row_reduction(Builder *builder, Op op, Operand a);

void output(Builder *builder, Operand a);

// The buffers of one run. AddressSanitizer does not watch generated code, so each ends where
// a fault begins.
typedef struct {
    bool has_succeeded;
    Number *arguments;
    VEC(void *) inputs, outputs;
} Outcome;

// Runs on inputs that depend only on the graph, with each free argument grown by `growth`.
Outcome run_graph(const Builder *builder, Executable *executable, int64_t growth);
void outcome_free(Outcome *outcome);

// Compiles, and fails the test if that fails. The caller frees the result.
Executable *compile_graph(Backend *backend, const Builder *builder);

// Whether a run has the bits that replay's has, all NaNs being equal. Prints the first difference.
bool agrees_with_replay(const Builder *builder, Executable *executable, int64_t growth);

// The same for both JITs, asserted, at the traced sizes and at larger ones.
void assert_jits_agree(const Builder *builder);

// What the back end prints for the graph. The caller frees it.
char *listing_of(const char *backend, const Builder *builder, Listing listing);

// The workloads, on a float32 matrix.
Operand softmax(Builder *builder, Operand x);
Operand layer_norm(Builder *builder, Operand x);
