// Why source text was refused.
#pragma once

#include "interp/base/position.h"

typedef enum {
    DIAGNOSTIC_SYNTAX,
    DIAGNOSTIC_INDENTATION,
    DIAGNOSTIC_TAB,
    DIAGNOSTIC_UNSUPPORTED, // valid Python that Sotto lacks
} DiagnosticKind;

typedef struct {
    DiagnosticKind kind;
    Span span;
    char message[256];
} Diagnostic;
