// How a text is to be compiled. These are flags.
#pragma once

typedef enum {
    COMPILE_MODULE = 0,                // statements; returns None
    COMPILE_EXPRESSION = 1,            // one expression, as `eval` takes; returns its value
    COMPILE_DECODED = 2,               // it was a string, so a coding comment means nothing
    COMPILE_POSTPONED_ANNOTATIONS = 4, // as if it had imported that feature
    COMPILE_WITHOUT_ASSERTS = 8,       // and `__debug__` is false
    COMPILE_WITHOUT_DOCSTRINGS = 16,
    COMPILE_KEEPING_ASSERTED_VALUES = 32, // see compile/asserts.c
} CompileMode;
