#include "interp/base/file.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_read(const char *path, size_t limit, Buffer *contents) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    char block[16384];
    for (size_t count; contents->count <= limit && (count = fread(block, 1, sizeof block, file));)
        buffer_add(contents, block, count);
    int error = ferror(file) ? errno : 0;
    fclose(file);
    errno = error;
    return !error;
}

static bool write_file(const char *path, const char *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    bool written = fwrite(bytes, 1, size, file) == size;
    return fclose(file) == 0 && written;
}

bool file_replace(const char *path, const char *bytes, size_t size) {
    // A device or a pipe, such as /dev/stdout, is written to; a link keeps pointing where it did.
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return write_file(path, bytes, size);
    char *target = realpath(path, NULL) ?: xstrdup(path);
    char *draft = xformat("%s.%d.tmp", target, (int)getpid());
    bool replaced = write_file(draft, bytes, size) && rename(draft, target) == 0;
    int error = errno;
    if (!replaced)
        unlink(draft);
    free(draft);
    free(target);
    errno = error;
    return replaced;
}
