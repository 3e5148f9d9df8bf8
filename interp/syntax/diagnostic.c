#include "interp/syntax/diagnostic.h"

#include <stdio.h>

#include "interp/syntax/source.h"

void diagnose_list(Diagnostic *diagnostic, DiagnosticKind kind, Span span, const char *format,
                   va_list arguments) {
    if (diagnosed(diagnostic))
        return;
    diagnostic->kind = kind;
    diagnostic->span = span;
    size_t length = vsnprintf(diagnostic->message, sizeof diagnostic->message, format, arguments);
    if (length < sizeof diagnostic->message)
        return;
    // A long name filled the message. Cut it between characters, so that it stays valid UTF-8.
    char *cut = diagnostic->message + sizeof diagnostic->message - sizeof "...";
    while (is_continuation_byte(*cut))
        cut--;
    memcpy(cut, "...", sizeof "...");
}

void diagnose(Diagnostic *diagnostic, DiagnosticKind kind, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnose_list(diagnostic, kind, span, format, arguments);
    va_end(arguments);
}
