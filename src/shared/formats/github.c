#include "src/shared/formats/github.h"

#include <stdlib.h>
#include <string.h>

#include "src/shared/formats/json.h"
#include "src/shared/formats/repository.h"

static void print_escaped(FILE *out, const char *text, const char *special) {
    json_t *valid = json_text(text);
    for (const char *c = json_string_value(valid); *c; c++)
        fprintf(out, strchr(special, *c) ? "%%%02X" : "%c", *c);
    json_decref(valid);
}

void github_annotate(FILE *out, const char *level, const char *file, Span span, const char *title,
                     const char *message) {
    static const char in_data[] = "%\r\n", in_property[] = "%\r\n:,";
    fprintf(out, "::%s file=", level);
    char *path = repository_path(file);
    print_escaped(out, path, in_property);
    free(path);
    if (span.line)
        fprintf(out, ",line=%u,col=%u", span.line, span.column + 1);
    if (span.line == span.end_line && span.end_column > span.column)
        fprintf(out, ",endColumn=%u", span.end_column);
    fputs(",title=", out);
    print_escaped(out, title, in_property);
    fputs("::", out);
    print_escaped(out, message, in_data);
    fputc('\n', out);
}
