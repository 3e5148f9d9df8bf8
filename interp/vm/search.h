// Finding modules.
//
// A name is looked for among the native modules, along `sys.path`, in the embedded library, and
// last among what is installed for the host (stdlib/_outside.py). Sotto's own modules come before a
// folder of installed packages even if that is on `sys.path`.
#pragma once

#include "interp/object/library.h"
#include "interp/object/module.h"

// Where a module is. One that has only a `folder` is a namespace package.
typedef struct {
    void (*init)(Value module);
    const LibraryFile *embedded;
    Role role; // of that file
    char *file, *folder;
    Value loader; // or else what gives the module, when called
} Origin;

static inline bool is_found(const Origin *origin) {
    return origin->init || origin->file || origin->folder || !is_null(origin->loader);
}

void origin_free(Origin *origin);

// `parent` is the package, or None. An exception may be pending afterwards.
Origin find_origin(Value name, Value parent);

// The same, having imported the package.
Origin find_origin_by_name(const char *name);

// Lends the entry of `sys.modules`, or returns null.
Value loaded_module(Value name);
