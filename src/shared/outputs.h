// Where a command may write. No output takes the place of an input, a source file or a user's edit.
#pragma once

#include "src/shared/options.h"

// What tells an earlier output, which may be replaced, from any other file.
typedef struct OutputKind {
    const char *name, *suffix;
    bool (*is_ours)(const char *text);
    bool (*is_document)(const char *text); // whole, so worth keeping; asked if `suffix` fits
} OutputKind;

extern const OutputKind report_output, page_output;

// Complains if an option names an output that the command line also names as something else, or
// that `output_may_replace` refuses.
bool outputs_are_safe(const Options *options);

// Complains if `path` is Python source, or a file that holds something other than such an output.
bool output_may_replace(const char *path, const OutputKind *kind);

// A command that fills a folder writes and removes its files through these. `name` is a path within
// the folder. A file that is not as Sotto left it moves to `FOLDER/kept/`. They complain on
// failure.
bool folder_store(const char *folder, const char *name, const char *text);
bool folder_remove(const char *folder, const char *name);
