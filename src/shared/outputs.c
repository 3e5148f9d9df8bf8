#include "src/shared/outputs.h"

#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "interp/base/file.h"
#include "src/shared/formats/json.h"
#include "src/shared/formats/terminal.h"

// Outputs that the user names

static bool is_json(const char *text) {
    json_t *json = json_loads(text, 0, NULL);
    bool is_whole = json;
    json_decref(json);
    return is_whole;
}

static bool is_report(const char *text) {
    json_t *json = json_loads(text, 0, NULL);
    bool has_fields = json_object_get(json, "backend") && json_object_get(json, "translations");
    json_decref(json);
    return has_fields;
}

static bool is_markup(const char *text) {
    return strchr(text, '<');
}

static bool is_page(const char *text) {
    return strstr(text, "<title>sotto trace");
}

const OutputKind report_output = {"report", "*.json", is_report, is_json};
const OutputKind page_output = {"trace page", "*.htm?(l)", is_page, is_markup};

static bool fits(const char *pattern, const char *path) {
    return path && fnmatch(pattern, path, FNM_EXTMATCH) == 0;
}

static bool is_stream(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && (!S_ISREG(status.st_mode) || standard_stream_at(path));
}

bool output_may_replace(const char *path, const OutputKind *kind) {
    if (is_stream(path))
        return true;
    char *target = realpath(path, NULL);
    bool is_source = fits("*.py?(i|w)", path) || fits("*.py?(i|w)", target);
    free(target);
    if (is_source)
        return complain("will not write a %s to %s, which is the name of a source file", kind->name,
                        path);
    Buffer contents = {0};
    bool is_empty = !file_read(path, INT32_MAX, &contents) ? errno != EACCES : !contents.count;
    const char *text = buffer_text(&contents);
    bool may = is_empty || kind->is_ours(text) ||
               (contents.count && fits(kind->suffix, path) && !kind->is_document(text));
    vec_free(&contents);
    return may ||
           complain("will not replace %s, which is not a %s; delete it, or give another name", path,
                    kind->name);
}

// The caller frees it. The file need not exist.
static char *canonical(const char *path) {
    char *whole = realpath(path, NULL);
    if (whole)
        return whole;
    const char *slash = strrchr(path, '/');
    char *given = slash ? xformat("%.*s/", (int)(slash - path), path) : xstrdup(".");
    char *folder = realpath(given, NULL);
    whole = folder ? xformat("%s/%s", folder, slash ? slash + 1 : path) : xstrdup(path);
    free(folder);
    free(given);
    return whole;
}

static bool is_apart(const Option *output, const char *other) {
    char *a = canonical(*output->text), *b = canonical(other);
    bool differs = strcmp(a, b) != 0;
    free(a);
    free(b);
    return differs || complain("--%s would replace %s, which the command also uses otherwise",
                               output->name, other);
}

static bool is_safe(const Option *output, const Options *options, const Option *const tables[2]) {
    if (is_stream(*output->text))
        return true;
    for (int i = 0; i < options->operand_count; i++) {
        const char *word = options->operands[i], *sign = *word == '-' ? strchr(word, '=') : NULL;
        if (!is_apart(output, sign ? sign + 1 : word))
            return false;
    }
    for (int i = 0; i < 2; i++)
        for (const Option *other = tables[i]; other && other->name; other++)
            if (other != output && other->text && *other->text && !is_apart(output, *other->text))
                return false;
    return output_may_replace(*output->text, output->writes);
}

bool outputs_are_safe(const Options *options) {
    const Option *const tables[] = {common_options, options->command->options};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const Option *option = tables[i]; option && option->name; option++)
            if (option->writes && *option->text && !is_safe(option, options, tables))
                return false;
    return true;
}

// Folders of outputs. Each has a ledger, with a line for the digest of each file that was written.

#define LEDGER ".written"

enum { DIGEST_SIZE = sizeof "0123456789abcdef" };

static void digest_of(const char *name, const char *text, size_t size, char digest[DIGEST_SIZE]) {
    const uint64_t fnv_prime = 0x100000001B3;
    uint64_t hash = 0xCBF29CE484222325;
    for (; *name; name++)
        hash = (hash ^ (uint8_t)*name) * fnv_prime;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ (uint8_t)text[i]) * fnv_prime;
    snprintf(digest, DIGEST_SIZE, "%016" PRIx64, hash);
}

// Lends the set of its digests, which is read once.
static json_t *ledger_of(const char *folder) {
    static json_t *ledgers;
    ledgers = ledgers ?: json_object();
    if (!json_object_get(ledgers, folder)) {
        char *path = xformat("%s/" LEDGER, folder), digest[DIGEST_SIZE];
        json_t *digests = json_object();
        FILE *file = fopen(path, "re");
        while (file && fscanf(file, "%16s", digest) == 1)
            json_object_set_nocheck(digests, digest, json_null());
        if (file)
            fclose(file);
        json_object_set_new_nocheck(ledgers, folder, digests);
        free(path);
    }
    return json_object_get(ledgers, folder);
}

// If this fails, the file is only kept for longer than it need be.
static void enter_in_ledger(const char *folder, const char *digest) {
    if (json_object_get(ledger_of(folder), digest))
        return;
    json_object_set(ledger_of(folder), digest, json_null());
    char *path = xformat("%s/" LEDGER, folder);
    FILE *file = fopen(path, "ae");
    if (file) {
        fprintf(file, "%s\n", digest);
        fclose(file);
    }
    free(path);
}

static bool keep(const char *folder, const char *path) {
    const char *leaf = strrchr(path, '/') + 1;
    char *shelf = xformat("%s/kept", folder), *place = xformat("%s/%s", shelf, leaf);
    struct stat status;
    for (int number = 2; lstat(place, &status) == 0; number++) {
        free(place);
        place = xformat("%s/%d_%s", shelf, number, leaf);
    }
    bool is_kept = make_folders(shelf) && rename(path, place) == 0;
    if (is_kept)
        complain("%s may have been edited, so it is now %s", path, place);
    else
        complain("cannot move %s to %s: %s", path, place, strerror(errno));
    free(place);
    free(shelf);
    return is_kept;
}

// Afterwards nothing is lost if `path` gives way to a file with the digest `next`.
static bool make_way(const char *folder, const char *name, const char *path, const char *next) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !status.st_size)
        return true;
    Buffer contents = {0};
    char digest[DIGEST_SIZE];
    file_read(path, INT32_MAX, &contents);
    digest_of(name, buffer_text(&contents), contents.count, digest);
    vec_free(&contents);
    return strcmp(digest, next) == 0 || json_object_get(ledger_of(folder), digest) ||
           keep(folder, path);
}

bool folder_store(const char *folder, const char *name, const char *text) {
    char *path = xformat("%s/%s", folder, name), digest[DIGEST_SIZE];
    digest_of(name, text, strlen(text), digest);
    bool is_stored = make_way(folder, name, path, digest) &&
                     (file_replace(path, text, strlen(text)) ||
                      complain("cannot write %s: %s", path, strerror(errno)));
    if (is_stored && *text)
        enter_in_ledger(folder, digest);
    free(path);
    return is_stored;
}

bool folder_remove(const char *folder, const char *name) {
    char *path = xformat("%s/%s", folder, name);
    bool is_clear = make_way(folder, name, path, "");
    if (is_clear)
        unlink(path);
    free(path);
    return is_clear;
}
