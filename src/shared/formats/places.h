// What to call a position in the user's program, and the text that stands there.
//
// Paths are resolved against the folder where Sotto began, for the program may leave it.
#pragma once

#include "interp/base/buffer.h"
#include "interp/object/code.h"

// Call this before the program runs.
void places_start(void);

// Keeps `code`, whose text and qualified name then serve for the positions in it. For other
// positions the file is read again, and the function goes by its plain name.
void places_remember(Code *code);

// Line 0 of a file.
Position whole_file(const char *path);

int compare_spans(Span a, Span b);
int compare_positions(Position a, Position b);

// The path from the starting folder if the file lies under it, or else the path as it is. Lent.
const char *shown_path(const char *file);

// The caller frees these. The second leads to `file` from a resolved folder; for "", to where
// the check began.
char *path_from_start(const char *file);
char *path_from_folder(const char *file, const char *from);

// Absolute and free of links; a folder ends with a slash. NULL for what does not exist, such as
// "<string>". The caller frees them.
char *resolved_path(const char *file);
char *resolved_folder(const char *folder);

// Appends `file:line:column`, or the file alone for line 0.
void add_place(Buffer *out, Position at);

// Such as "Block.forward". Lent.
const char *qualified_function(Position at);

// Lends the file's text, which is empty if it cannot be had.
const Source *source_at(Position at);

// The text of the span on one line, which the caller frees.
char *source_text(Position at);
