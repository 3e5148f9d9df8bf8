// A baseline on disk. docs/check.md describes the format.
//
// A document in memory is always of the latest version, and has been checked. Version 1 did not
// say whose its entries were, and only a run can translate them. So they wait under `version_1`.
#pragma once

#include "src/shared/formats/json.h"

// Complains and returns NULL unless all of the file is understood. `shown` is its name for that.
json_t *baseline_file_read(const char *path, const char *shown, bool may_be_missing);

// Checks are written in the order of their names, and each row on a line. On failure, sets `errno`
// and returns false.
bool baseline_file_write(const char *path, json_t *document);

// A list of the keys of `object`, in order.
json_t *sorted_keys(json_t *object);
