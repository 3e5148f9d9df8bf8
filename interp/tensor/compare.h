// Comparing two tensors element by element, and saying how they differ.
//
// With no tolerance, elements agree if their bits do, except that all NaNs are one. The tensors
// have one shape, and both hold floats or neither does. Not for stand-ins.
#pragma once

#include "interp/base/buffer.h"
#include "interp/tensor/tensor.h"

enum { MISMATCHES_LISTED = 100 };

// Finite numbers agree if |actual - expected| <= absolute + relative * |expected|. An infinity or a
// NaN agrees only with itself.
typedef struct {
    double relative, absolute;
} Tolerance;

// What rounding may do to a result in `dtype` that adds up `terms` numbers of about size 1.
Tolerance tolerance_for(DType dtype, int64_t terms);

typedef struct {
    double absolute, relative;
    uint64_t ulps; // steps from one value of the actual dtype to the next
} Distance;

Distance numbers_distance(Number actual, Number expected, DType dtype);

// `tolerance` may be NULL, here and below. An expected value that is wider than `dtype` also agrees
// with what it rounds to.
bool numbers_agree(Number actual, Number expected, DType dtype, const Tolerance *tolerance);

// Places are row-major indices.
typedef struct {
    int64_t count, elements;
    Distance largest; // each measure on its own, among the mismatches
    int64_t longest_run, longest_run_start;
    int64_t first[MISMATCHES_LISTED];
} Mismatches;

// Returns whether all elements agree, and fills `found` either way.
bool tensors_agree(const Tensor *actual, const Tensor *expected, const Tolerance *tolerance,
                   Mismatches *found);

// Appends an element's full index, such as "[1, 0, 3]"; nothing for a tensor of rank 0.
void tensor_print_index(const Tensor *tensor, int64_t place, Buffer *out);

// Appends an element with the fewest digits that tell it from its neighbours in its dtype.
void tensor_print_element(const Tensor *tensor, int64_t place, Buffer *out);

// Appends a line of statistics, and then a line for each of the first `listed` mismatches. The last
// line has no newline.
void mismatches_describe(const Mismatches *found, const Tensor *actual, const Tensor *expected,
                         int listed, Buffer *out);
