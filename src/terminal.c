#include "src/terminal.h"

#include <stdarg.h>
#include <unistd.h>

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

bool wants_colour(FILE *file) {
    const char *refusal = getenv("NO_COLOR");
    return isatty(fileno(file)) && !(refusal && *refusal);
}
