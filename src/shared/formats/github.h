// Workflow commands, which GitHub Actions shows as annotations on the lines of a pull request.
#pragma once

#include <stdio.h>

#include "interp/base/position.h"

// `level` is "error", "warning" or "notice". A span on line 0 stands for the whole file. Whatever
// the texts hold, this prints one line. It gives `file` from the root of the repository.
void github_annotate(FILE *out, const char *level, const char *file, Span span, const char *title,
                     const char *message);
