// Sotto's own Python: files that the build has compiled into the program.
//
// Each layer adds its folders, and says what part their code plays. Together they look like one
// folder, LIBRARY_ROOT, so a path or a module's name never has to tell what its code is.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define LIBRARY_ROOT "<sotto>"

typedef enum {
    ROLE_USER,
    ROLE_HOSTED, // it runs in the host, and is here only for tracebacks
    // The rest are the library, which tracebacks and events look past.
    ROLE_STANDARD,
    ROLE_BRIDGE, // to the host: tracebacks leave it out, and Ctrl-C does not stop it
    ROLE_FRAMEWORK,
    ROLE_COMMAND,
} Role;

typedef struct {
    const char *path; // from the root, such as "collections/__init__.py"
    const char *source;
    size_t size;
    const char *image; // of its bytecode (compile/image.h); NULL for a table
} LibraryFile;

// `files` ends with an all-zero row. `sotto_python` in cmake/layers.cmake makes such arrays.
void library_add(const LibraryFile *files, Role role);

// NULL if there is none. `role` may be NULL.
const LibraryFile *library_find(const char *path, Role *role);
