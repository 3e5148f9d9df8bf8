#include "interp/object/library.h"

#include "interp/base/memory.h"

typedef struct {
    const LibraryFile *files;
    Role role;
} Folder;

static VEC(Folder) folders;

void library_add(const LibraryFile *files, Role role) {
    vec_push(&folders, (Folder){files, role});
}

const LibraryFile *library_find(const char *path, Role *role) {
    VEC_EACH (folder, &folders) {
        for (const LibraryFile *file = folder->files; file->path; file++) {
            if (strcmp(file->path, path) != 0)
                continue;
            if (role)
                *role = folder->role;
            return file;
        }
    }
    return NULL;
}
