#include "src/shared/formats/json.h"

#include <utf8proc.h>

#include "interp/base/buffer.h"
#include "src/shared/formats/terminal.h"

json_t *json_text(const char *bytes) {
    Buffer valid = {0};
    while (*bytes) {
        utf8proc_int32_t c;
        utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)bytes, -1, &c);
        buffer_add_code_point(&valid, size > 0 ? c : 0xFFFD);
        bytes += size > 0 ? size : 1;
    }
    json_t *string = json_string(buffer_text(&valid));
    vec_free(&valid);
    return string;
}

json_t *json_with_position(json_t *row, Position at) {
    json_object_update_new(row, json_pack("{so si si so}", "file", json_text(at.file), "line",
                                          (int)at.span.line, "column", (int)at.span.column + 1,
                                          "function", json_text(at.function)));
    return row;
}

bool json_store(const char *path, const json_t *json) {
    char *text = json_dumps(json, JSON_INDENT(2));
    char *contents = xformat("%s\n", text);
    bool written = store_output(path, contents);
    free(contents);
    free(text);
    return written;
}
