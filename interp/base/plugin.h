// Plug-ins lie beside the program, so that only the runs that use one pay for loading it.
#pragma once

// Loads libsotto-NAME.so, and finds a symbol in it. On failure, returns NULL and sets `*error`,
// which the caller frees.
const void *plugin_load(const char *name, const char *symbol, char **error);
