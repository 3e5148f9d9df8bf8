// Sotto's own values as JSON. Each function returns a new reference.
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "interp/base/position.h"

// A path or a Python string may hold what JSON cannot. Each such byte becomes U+FFFD.
json_t *json_text(const char *bytes);

static inline json_t *json_count(size_t n) {
    return json_integer((json_int_t)n);
}

// Adds `file`, `line`, `column` and `function` to `row`, which it consumes and returns.
json_t *json_with_position(json_t *row, Position at);

// Replaces the file with `json`, indented, or sets `errno` and returns false.
bool json_store(const char *path, const json_t *json);
