#include "src/shared/formats/terminal.h"

#include <errno.h>
#include <stdarg.h>
#include <sys/stat.h>
#include <unistd.h>

#include "interp/base/file.h"

#include "interp/base/buffer.h"

bool complain(const char *format, ...) {
    Buffer line = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&line, format, arguments);
    va_end(arguments);
    fflush(stdout);
    fprintf(stderr, "sotto: %s\n", buffer_text(&line));
    vec_free(&line);
    return false;
}

bool colour_is_refused;

bool wants_colour(FILE *file) {
    const char *refusal = getenv("NO_COLOR");
    return isatty(fileno(file)) && !colour_is_refused && !(refusal && *refusal);
}

FILE *standard_stream_at(const char *path) {
    FILE *streams[] = {stdout, stderr};
    struct stat named, opened;
    for (size_t i = 0; i < COUNT_OF(streams); i++)
        if (stat(path, &named) == 0 && fstat(fileno(streams[i]), &opened) == 0 &&
            named.st_dev == opened.st_dev && named.st_ino == opened.st_ino)
            return streams[i];
    return NULL;
}

// /dev/stdout may lead to a regular file, and replacing that would lose what the program printed.
bool store_output(const char *path, const char *contents) {
    FILE *stream = standard_stream_at(path);
    if (stream)
        return fputs(contents, stream) != EOF && fflush(stream) == 0;
    return file_replace(path, contents, strlen(contents));
}

bool make_folders(const char *folder) {
    char *path = xstrdup(folder);
    for (char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
    free(path);
    return mkdir(folder, 0777) == 0 || errno == EEXIST;
}
