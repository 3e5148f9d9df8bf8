#include "src/shared/formats/places.h"

#include <unistd.h>

#include "interp/base/file.h"
#include "interp/base/limits.h"
#include "interp/object/excerpt.h"
#include "interp/object/str.h"

static char *start_folder; // ends with a slash
static VEC(Code *) codes;
static VEC(Source *) sources_read;

void places_start(void) {
    char *folder = getcwd(NULL, 0);
    start_folder = xformat("%s/", folder && folder[1] ? folder : "");
    free(folder);
}

void places_remember(Code *code) {
    retain(value_of(code));
    vec_push(&codes, code);
}

Position whole_file(const char *path) {
    return (Position){str_text(str_intern(path)), ""};
}

int compare_spans(Span a, Span b) {
    return (int)(a.line - b.line)
               ?: (int)(a.column - b.column)
               ?: (int)(a.end_line - b.end_line) ?: (int)(a.end_column - b.end_column);
}

int compare_positions(Position a, Position b) {
    return strcmp(shown_path(a.file), shown_path(b.file)) ?: compare_spans(a.span, b.span);
}

const char *shown_path(const char *file) {
    size_t length = strlen(start_folder);
    if (strncmp(file, start_folder, length) == 0)
        file += length;
    while (strncmp(file, "./", 2) == 0)
        file += 1 + strspn(file + 1, "/");
    return file;
}

char *path_from_start(const char *file) {
    return xformat("%s%s", *file == '/' ? "" : start_folder, file);
}

char *resolved_path(const char *file) {
    char *path = path_from_start(file), *resolved = realpath(path, NULL);
    free(path);
    return resolved;
}

char *resolved_folder(const char *folder) {
    char *path = resolved_path(folder);
    char *result = path ? xformat("%s/", path[1] ? path : "") : NULL;
    free(path);
    return result;
}

char *path_from_folder(const char *file, const char *from) {
    char *to = *file ? resolved_path(file) : xstrdup(start_folder);
    Buffer path = {0};
    if (to) {
        size_t shared = 0;
        for (size_t i = 0; to[i] && to[i] == from[i]; i++)
            shared = to[i] == '/' ? i + 1 : shared;
        for (const char *slash = from + shared; (slash = strchr(slash, '/')); slash++)
            buffer_add_text(&path, "../");
        file = to + shared;
    }
    buffer_add_text(&path, file);
    free(to);
    return buffer_take(&path);
}

void add_place(Buffer *out, Position at) {
    buffer_add_text(out, shown_path(at.file));
    if (at.span.line)
        buffer_printf(out, ":%u:%u", at.span.line, at.span.column + 1);
}

static bool starts_an_instruction(const Bytecode *code, Span span) {
    for (uint32_t pc = 0; pc < code->instruction_count; pc++)
        if (code->spans[pc].line == span.line && code->spans[pc].column == span.column)
            return true;
    return false;
}

static const Code *code_at(Position at) {
    VEC_EACH (code, &codes)
        if ((*code)->source->path == at.file && strcmp((*code)->bytecode->name, at.function) == 0 &&
            starts_an_instruction((*code)->bytecode, at.span))
            return *code;
    return NULL;
}

const char *qualified_function(Position at) {
    const Code *code = code_at(at);
    return code ? code->bytecode->qualified_name : at.function;
}

const Source *source_at(Position at) {
    const Code *code = code_at(at);
    if (code)
        return code->source;
    VEC_EACH (other, &codes)
        if ((*other)->source->path == at.file)
            return (*other)->source;
    VEC_EACH (source, &sources_read)
        if ((*source)->path == at.file)
            return *source;

    char *path = path_from_start(at.file);
    Buffer text = {0};
    file_read(path, LIMIT_SOURCE_BYTES, &text);
    free(path);
    Source source = {.path = at.file, .size = text.count};
    source.text = buffer_take(&text);
    vec_push(&sources_read, xmemdup(&source, sizeof source));
    return vec_last(&sources_read);
}

char *source_text(Position at) {
    Buffer text = {0};
    source_add_span(source_at(at), at.span, &text);
    return buffer_take(&text);
}
