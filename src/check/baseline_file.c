#include "src/check/baseline_file.h"

#include <errno.h>

#include "interp/base/file.h"
#include "interp/base/limits.h"
#include "src/shared/formats/terminal.h"

enum { BASELINE_VERSION = 2 };

// Each of these returns what is wrong, for the caller to free, or NULL.
typedef char *Inspection(json_t *json);

static char *blame_row(const json_t *row, const char *fault) {
    char *text = json_dumps(row, JSON_ENCODE_ANY), *placed = xformat("in %s: %s", text, fault);
    free(text);
    return placed;
}

static char *inspect_function(json_t *row) {
    const char *text;
    json_error_t error;
    if (json_unpack_ex(row, &error, 0, "{ss ss !}", "file", &text, "function", &text) != 0)
        return blame_row(row, error.text);
    return NULL;
}

static char *inspect_place(json_t *row) {
    const char *text, *subject;
    json_int_t sites, count = 0;
    json_error_t error;
    if (json_unpack_ex(row, &error, 0, "{ss ss ss ss sI s?I !}", "file", &text, "function", &text,
                       "code", &text, "subject", &subject, "sites", &sites, "count", &count) != 0)
        return blame_row(row, error.text);
    return sites < 1 || count < 0 ? blame_row(row, "a number is too small") : NULL;
}

static char *inspect_value(json_t *value) {
    return json_is_string(value) ? NULL : xstrdup("`values` must hold only strings");
}

static char *inspect_list(json_t *list, const char *name, Inspection *inspect_item) {
    char *fault = json_is_array(list) ? NULL : xformat("`%s` must be a list", name);
    for (size_t i = 0; !fault && i < json_array_size(list); i++)
        fault = inspect_item(json_array_get(list, i));
    return fault;
}

static char *inspect_entry(json_t *row) {
    const char *code = json_string_value(json_object_get(row, "code")), *file, *function;
    if (!code || strcmp(code, "retranslation") != 0)
        return inspect_place(row);
    json_t *values;
    json_int_t count = 0;
    json_error_t error;
    if (json_unpack_ex(row, &error, 0, "{ss ss ss so s?I !}", "file", &file, "function", &function,
                       "code", &code, "values", &values, "count", &count) != 0)
        return blame_row(row, error.text);
    return count < 0 ? blame_row(row, "a number is too small")
                     : inspect_list(values, "values", inspect_value);
}

static char *inspect_check(const char *name, json_t *check) {
    json_t *captured, *accepted;
    json_error_t error;
    char *fault = json_unpack_ex(check, &error, 0, "{so so !}", "captured", &captured, "accepted",
                                 &accepted) != 0
                      ? xstrdup(error.text)
                      : inspect_list(captured, "captured", inspect_function)
                            ?: inspect_list(accepted, "accepted", inspect_entry);
    char *placed = fault ? xformat("under `%s`, %s", name, fault) : NULL;
    free(fault);
    return placed;
}

static char *inspect_document(json_t *document) {
    json_t *checks = json_object_get(document, "checks"),
           *inherited = json_object_get(document, "version_1");
    if (!json_is_object(checks) || json_object_size(document) != 2U + (inherited != NULL))
        return xstrdup("besides its version, it must hold just an object named `checks`");
    char *fault = inherited ? inspect_list(inherited, "version_1", inspect_place) : NULL;
    for (void *at = json_object_iter(checks); at && !fault; at = json_object_iter_next(checks, at))
        fault = inspect_check(json_object_iter_key(at), json_object_iter_value(at));
    return fault;
}

static char *migrate_version_1(json_t *document) {
    json_t *rows = json_object_get(document, "accepted");
    if (!json_is_array(rows) || json_object_size(document) != 2)
        return xstrdup("besides its version, it must hold just a list named `accepted`");
    json_object_update_new(document, json_pack("{si s{} sO}", "version", BASELINE_VERSION, "checks",
                                               "version_1", rows));
    json_object_del(document, "accepted");
    return NULL;
}

static json_t *parse(Buffer *text, const char *shown) {
    size_t mark = strncmp(buffer_text(text), "\uFEFF", strlen("\uFEFF")) ? 0 : strlen("\uFEFF");
    json_error_t error;
    json_t *document =
        json_loadb(text->items + mark, text->count - mark, JSON_REJECT_DUPLICATES, &error);
    json_int_t version = json_integer_value(json_object_get(document, "version"));
    char *fault = NULL;
    if (version > BASELINE_VERSION)
        complain("the baseline %s has version %lld, which needs a newer Sotto", shown, version);
    else if (!document)
        fault = xformat("line %d is not JSON in UTF-8: %s", error.line, error.text);
    else if (version < 1)
        fault = xstrdup("it needs a `version`, which is a whole number");
    else if (!(fault = (version == 1 ? migrate_version_1(document) : NULL)
                           ?: inspect_document(document)))
        return document;
    if (fault)
        complain("the baseline %s is damaged: %s; repair or delete it", shown, fault);
    free(fault);
    json_decref(document);
    return NULL;
}

json_t *baseline_file_read(const char *path, const char *shown, bool may_be_missing) {
    Buffer text = {0};
    json_t *document = NULL;
    if (file_read(path, LIMIT_SOURCE_BYTES, &text))
        document = parse(&text, shown);
    else if (errno == ENOENT && may_be_missing)
        document = json_pack("{si s{}}", "version", BASELINE_VERSION, "checks");
    else
        complain("cannot read the baseline %s: %s%s", shown, strerror(errno),
                 errno == ENOENT ? "; --update-baseline writes it" : "");
    vec_free(&text);
    return document;
}

static int compare_keys(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

json_t *sorted_keys(json_t *object) {
    VEC(const char *) keys = {0};
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        vec_push(&keys, json_object_iter_key(at));
    if (keys.count)
        qsort((void *)keys.items, keys.count, sizeof *keys.items, compare_keys);
    json_t *list = json_array();
    VEC_EACH (key, &keys)
        json_array_append_new(list, json_string(*key));
    vec_free(&keys);
    return list;
}

static void add_json(Buffer *out, const json_t *json) {
    char *text = json_dumps(json, JSON_ENCODE_ANY);
    buffer_add_text(out, text);
    free(text);
}

static void add_rows(Buffer *out, const json_t *owner, const char *name, int indent) {
    const json_t *rows = json_object_get(owner, name);
    buffer_printf(out, "\n%*s\"%s\": [", indent, "", name);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        buffer_printf(out, "%s\n%*s", i ? "," : "", indent + 2, "");
        add_json(out, json_array_get(rows, i));
    }
    buffer_printf(out, "\n%*s]", indent, "");
}

bool baseline_file_write(const char *path, json_t *document) {
    json_t *checks = json_object_get(document, "checks"), *names = sorted_keys(checks);
    Buffer text = {0};
    buffer_printf(&text, "{\n  \"version\": %d,\n  \"checks\": {", BASELINE_VERSION);
    for (size_t i = 0; i < json_array_size(names); i++) {
        const json_t *name = json_array_get(names, i),
                     *check = json_object_get(checks, json_string_value(name));
        buffer_add_text(&text, i ? ",\n    " : "\n    ");
        add_json(&text, name);
        buffer_add_text(&text, ": {");
        add_rows(&text, check, "captured", 6);
        buffer_add_char(&text, ',');
        add_rows(&text, check, "accepted", 6);
        buffer_add_text(&text, "\n    }");
    }
    buffer_add_text(&text, "\n  }");
    if (json_object_get(document, "version_1")) {
        buffer_add_char(&text, ',');
        add_rows(&text, document, "version_1", 2);
    }
    buffer_add_text(&text, "\n}\n");
    json_decref(names);
    bool is_written = file_replace(path, text.items, text.count);
    vec_free(&text);
    return is_written;
}
