// Lists of recorded calls, in PaddleAPITest's notation:
//
//     paddle.sum(Tensor([2, 3],"float32"), axis=list[0,], dtype=Dtype(float64), )
//
// It borrows Python's tokens and literals, but has a grammar of its own in which nothing can be
// computed. This module knows no Python object, so tests/fuzzers can run it alone.
#pragma once

#include "interp/base/arena.h"
#include "interp/syntax/diagnostic.h"

typedef struct {
    uint32_t number;
    const char *text; // terminated, with no space around it
} ListLine;

typedef VEC(ListLine) ListLines;

// Appends the lines that are neither blank nor comments. Their text belongs to `arena`. Fails, with
// a diagnostic, only if the bytes are not UTF-8 text.
bool notation_split(Arena *arena, const char *bytes, size_t size, ListLines *lines,
                    Diagnostic *diagnostic);

// Returns a node of interp/syntax/ast.h that belongs to `arena`, or NULL and a diagnostic.
//
// It is a CALL, with the API's dotted name, and with `items` and `keywords`. A value is a CONSTANT
// that is not bytes, a UNARY minus of one that is a number, a LIST, a TUPLE, a SLICE of three, or a
// CALL that stands for an object: `Tensor` of a list of sizes and a string, `Dtype`, `VarType` or
// `type` of a string, or `complex`.
const struct Node *notation_parse(Arena *arena, const char *line, size_t size,
                                  Diagnostic *diagnostic);
