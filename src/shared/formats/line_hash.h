// The fingerprint by which GitHub's code scanning follows an alert as its line moves.
//
// It is computed as GitHub's upload action computes it, for that warns of any other value.
#pragma once

#include <stddef.h>

// For line `line` of the UTF-8 `text`, counting from 1. The caller frees it.
char *line_hash(const char *text, size_t size, size_t line);
