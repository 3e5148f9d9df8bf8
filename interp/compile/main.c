// A step of the build: `sotto-embed NAME ROOT FILE...` compiles Python files, which are named from
// ROOT. It writes their texts and images to NAME.bin, and to NAME.c the array NAME
// (object/library.h), which takes that file in. A table has a text and no image.
#include "interp/base/file.h"
#include "interp/compile/compile.h"
#include "interp/compile/image.h"

static bool succeeded(bool ok, const char *path) {
    if (!ok)
        perror(path);
    return ok;
}

static bool embed(const char *path, const char *name, Buffer *contents, Buffer *table) {
    size_t start = contents->count;
    if (!succeeded(file_read(path, SIZE_MAX, contents), path))
        return false;
    size_t size = contents->count - start;
    buffer_add_char(contents, '\0');
    if (strcmp(strrchr(name, '.'), ".txt") == 0) {
        buffer_printf(table, "    {\"%s\", contents + %zu, %zu},\n", name, start, size);
        return true;
    }

    Arena arena = {0};
    Diagnostic diagnostic;
    const Bytecode *code =
        compile_source(&arena, contents->items + start, size, COMPILE_MODULE, &diagnostic);
    if (code)
        buffer_printf(table, "    {\"%s\", contents + %zu, %zu, contents + %zu},\n", name, start,
                      size, image_save(code, contents));
    else
        fprintf(stderr, "%s:%u: error: %s\n", path, diagnostic.span.line, diagnostic.message);
    arena_free(&arena);
    return code;
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs("usage: sotto-embed NAME ROOT FILE...\n", stderr);
        return EXIT_FAILURE;
    }
    char *table_path = xformat("%s.c", argv[1]), *contents_path = xformat("%s.bin", argv[1]);
    Buffer contents = {0}, table = {0};
    buffer_printf(&table,
                  "#include \"interp/object/library.h\"\n\n"
                  "extern const char contents[];\n"
                  "__asm__(\".pushsection .rodata; .balign %d; contents: .incbin \\\"%s\\\";"
                  " .popsection\");\n\n"
                  "const LibraryFile %s[] = {\n",
                  IMAGE_ALIGNMENT, contents_path, argv[1]);
    bool ok = true;
    for (int i = 3; ok && i < argc; i++) {
        char *path = xformat("%s/%s", argv[2], argv[i]);
        ok = embed(path, argv[i], &contents, &table);
        free(path);
    }
    buffer_add_text(&table, "    {0},\n};\n");
    ok = ok &&
         succeeded(file_replace(contents_path, contents.items, contents.count), contents_path) &&
         succeeded(file_replace(table_path, table.items, table.count), table_path);
    vec_free(&contents);
    vec_free(&table);
    free(contents_path);
    free(table_path);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
