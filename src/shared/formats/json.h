// Sotto's own values as JSON. A `json_t *` that is returned is a new reference.
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "interp/base/position.h"

// A path or a Python string may hold what JSON cannot. Each such byte becomes U+FFFD.
json_t *json_text(const char *bytes);

static inline json_t *json_count(size_t n) {
    return json_integer((json_int_t)n);
}

// Lends the text in a field. If there is none, it is empty.
static inline const char *row_text(const json_t *row, const char *field) {
    return json_string_value(json_object_get(row, field)) ?: "";
}

// Adds `file`, `line`, `column` and `function` to `row`, which it consumes and returns.
json_t *json_with_position(json_t *row, Position at);

// Replaces the file with `json`, indented, or sets `errno` and returns false.
bool json_store(const char *path, const json_t *json);
