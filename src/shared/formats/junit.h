// JUnit XML, in the part of it that both Ant's schema and Jenkins's accept.
#pragma once

#include <stdio.h>

#include "interp/base/memory.h"

typedef enum { JUNIT_PASSED, JUNIT_FAILURE, JUNIT_ERROR, JUNIT_SKIPPED, JUNIT_RESULTS } JunitResult;

// The strings are lent, and may hold any bytes. The last three serve only if it did not pass.
typedef struct {
    const char *class_name, *name;
    double seconds;
    JunitResult result;
    const char *type, *message, *details;
} JunitCase;

typedef struct {
    const char *name, *output;
    VEC(JunitCase) cases;
} JunitSuite;

void junit_print(FILE *out, const JunitSuite *suites, size_t count);
