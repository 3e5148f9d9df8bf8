// What every command does with the user's program: set up for it, run it, and judge how it ended.
#pragma once

#include <signal.h>

#include "capture/capture.h"
#include "src/shared/options.h"

// What a shell reports for a program that Ctrl-C has ended.
enum { EXIT_INTERRUPTED = 128 + SIGINT };

// The back end of this name. Complains and returns NULL if there is none.
Backend *find_backend(const char *name);

// Complains unless `path` is a file that can be read.
bool check_readable(const char *path);

// The caller frees the result. The file need not exist.
char *absolute_path(const char *path);

// The name that importing this file would give it. The caller frees it.
char *module_name_of(const char *path);

// Sets `sys.path` to `first`, and then the folders that every program has.
void set_search_path(const char *first);

void set_arguments(const char *first, char **rest, int count);

// Sets `sys.argv` and `sys.path` as Python does for the file `arguments[0]`.
void enter_file(char **arguments, int count);

// Enters that file, and runs it as the module `name`.
Value run_file(const char *name, char **arguments, int count);

// Takes the pending exception, if any, shows it as Python would, and returns the exit code.
int conclude(void);

// Calls what the program has registered with `atexit`, and forgets it.
void run_exit_functions(void);

// Runs the command's program as the main module, and concludes. If that captures nothing, calls its
// `fn` on what its `inputs` returns; if it has neither, complains.
int run_capturing(const Options *options);

// Keeps stdout for the command's own output, which can then be piped, and sends what the program
// prints to stderr. Both complain on failure.
FILE *take_over_stdout(void);
bool finish_output(FILE *out);
