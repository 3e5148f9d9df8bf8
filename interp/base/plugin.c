#include "interp/base/plugin.h"

#include <dlfcn.h>

#include "interp/base/memory.h"

const void *plugin_load(const char *name, const char *symbol, char **error) {
    char *program = realpath("/proc/self/exe", NULL);
    if (!program) {
        *error = xstrdup("the program's folder is unknown");
        return NULL;
    }
    *strrchr(program, '/') = '\0';
    char *path = xformat("%s/libsotto-%s.so", program, name);
    void *plugin = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    const void *found = plugin ? dlsym(plugin, symbol) : NULL;
    if (!found)
        *error = xstrdup(dlerror());
    free(path);
    free(program);
    return found;
}
