// Talking to the user.
#pragma once

#include <stdio.h>

#include "interp/base/memory.h"

// Prints "sotto: " and a line to stderr, after whatever stdout holds. Returns false.
bool complain(const char *format, ...) PRINTF_LIKE(1, 2);

extern bool colour_is_refused;

// Whether `file` is a terminal, and neither that nor NO_COLOR is set.
bool wants_colour(FILE *file);

// Whichever of stdout and stderr `path` leads to, or NULL.
FILE *standard_stream_at(const char *path);

// Replaces a file that the user asked for, or sets `errno` and returns false.
bool store_output(const char *path, const char *contents);

// As `mkdir -p`. On failure, sets `errno` and returns false.
bool make_folders(const char *folder);
