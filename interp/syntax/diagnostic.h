// Why source text was refused.
#pragma once

#include <stdarg.h>

#include "interp/base/memory.h"
#include "interp/base/position.h"

typedef enum {
    DIAGNOSTIC_SYNTAX,
    DIAGNOSTIC_INDENTATION,
    DIAGNOSTIC_TAB,
} DiagnosticKind;

typedef struct {
    DiagnosticKind kind;
    Span span;
    char message[256];
} Diagnostic;

static inline bool diagnosed(const Diagnostic *diagnostic) {
    return diagnostic->message[0] != '\0';
}

// Fills in a zeroed diagnostic. The first report stands, since later ones merely follow from it.
void diagnose(Diagnostic *diagnostic, DiagnosticKind kind, Span span, const char *format, ...)
    PRINTF_LIKE(4, 5);
void diagnose_list(Diagnostic *diagnostic, DiagnosticKind kind, Span span, const char *format,
                   va_list arguments) PRINTF_LIKE(4, 0);

#define syntax_error(diagnostic, ...) diagnose(diagnostic, DIAGNOSTIC_SYNTAX, __VA_ARGS__)
