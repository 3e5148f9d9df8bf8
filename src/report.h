// The JSON report of a run. docs/commands.md describes its fields.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t passed, failed, skipped;
} TestCounts;

void report_add_tests(TestCounts counts);

// Replaces the file, or sets `errno` and returns false.
bool report_write(const char *path);
