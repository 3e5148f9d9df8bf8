// The three ways to name a program: FILE, `-m MODULE` and `-c CODE`. Each starts as in Python.
#pragma once

#include "interp/object/value.h"
#include "src/shared/options.h"

static inline bool program_is_file(const Options *options) {
    return !options->module && !options->code;
}

// Whether a word that might be a FILE is rather the name of a module, such as "pkg.models.net".
bool is_dotted_name(const char *word);

// Complains of a FILE that cannot be read, or a MODULE that is no name.
bool check_program(const Options *options);

// Lends what messages call the program: its file, once that is known.
const char *program_name(const Options *options);

// Sets `sys.argv` and `sys.path`.
void enter_program(const Options *options);

// Enters the program, and returns its code unrun. The packages above a module do run.
Value compile_program(const Options *options);

// Runs the program as the module `__main__`, which it returns.
Value run_main(const Options *options);
