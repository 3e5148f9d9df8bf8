// Files on C's stdio: the binary ones that `open` makes, and the three standard text streams.
//
// The standard streams share their FILE with the rest of the program, so what a script prints and
// what Sotto prints stay in order. Every other text file is `io.TextIOWrapper`, in Python.
#pragma once

#include <stdio.h>

#include "interp/object/type.h"

extern Type binary_stream_type, standard_stream_type;

typedef struct {
    bool readable, writable;
    bool owns_file; // closing the stream closes the FILE
} StreamAccess;

// `name` and `mode` are just what the attributes of those names report.
Value binary_stream_new(FILE *file, StreamAccess access, Value name, Value mode);

// What the program last wrote to stdout, or 0 if it has written nothing.
extern char last_output_byte;

// `file` is stdin, stdout or stderr.
Value standard_stream_new(FILE *file, const char *name);
