#include "src/shared/formats/repository.h"

#include <unistd.h>

#include "src/shared/formats/places.h"

static bool is_within(const char *path, const char *folder) {
    return strncmp(path, folder, strlen(folder)) == 0;
}

static bool is_checkout(const char *folder) {
    char *path = xformat("%s.git", folder);
    bool exists = access(path, F_OK) == 0;
    free(path);
    return exists;
}

// GitHub's workspace goes before a submodule in it. Without `.git` it is either an unpacked archive
// or the folder above several checkouts.
static char *find_root(void) {
    const char *named = getenv("GITHUB_WORKSPACE");
    char *start = path_from_start(""), *workspace = named && *named ? resolved_folder(named) : NULL;
    const char *outer = workspace && is_within(start, workspace) ? workspace : NULL;
    char *root = xstrdup(outer && is_checkout(outer) ? outer : start);
    while (*root && !is_checkout(root)) {
        root[strlen(root) - 1] = '\0';
        *(*root ? strrchr(root, '/') + 1 : root) = '\0';
    }
    if (!*root || (outer && !is_within(root, outer))) {
        free(root);
        root = xstrdup(outer ?: start);
    }
    free(workspace);
    free(start);
    return root;
}

const char *repository_root(void) {
    static char *root;
    return root = root ?: find_root();
}

char *repository_path(const char *file) {
    char *path = resolved_path(file);
    if (!path)
        return xstrdup(shown_path(file));
    size_t skipped = is_within(path, repository_root()) ? strlen(repository_root()) : 0;
    return memmove(path, path + skipped, strlen(path + skipped) + 1);
}
