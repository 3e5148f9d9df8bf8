// Paths as code-hosting services read them: from the repository's root, with no link among them.
#pragma once

// The checkout in which Sotto began, or else that folder itself. Lent; it ends with a slash.
const char *repository_root(void);

// Absolute for a file outside the repository, and unchanged for what is no file, such as
// "<string>". The caller frees it.
char *repository_path(const char *file);
