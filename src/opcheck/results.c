#include "src/opcheck/results.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/vm/vm.h"
#include "src/shared/formats/terminal.h"
#include "src/shared/outputs.h"
#include "src/shared/program.h"

enum { FORMAT_VERSION = 1 };

#define X(constant, ...) {__VA_ARGS__},
const VerdictInfo verdicts[] = {VERDICTS(X)};
#undef X

#define X(name, meaning) name,
static const char *const coverage_names[] = {COVERAGE(X)};
#undef X

Verdict verdict_named(const char *name) {
    Verdict verdict = 0;
    while (verdict < VERDICT_COUNT && strcmp(verdicts[verdict].name, name) != 0)
        verdict++;
    return verdict;
}

size_t row_count(const json_t *row, const char *field) {
    return (size_t)json_integer_value(json_object_get(row, field));
}

bool row_covers(const json_t *row, const char *coverage) {
    const json_t *names = json_object_get(row, "coverage");
    for (size_t i = 0; i < json_array_size(names); i++)
        if (strcmp(json_string_value(json_array_get(names, i)) ?: "", coverage) == 0)
            return true;
    return false;
}

// Files

static bool cannot_write(const char *path) {
    return complain("cannot write %s: %s", path, strerror(errno));
}

// Consumes `path`, as `write_text` does `name`.
static bool make_folder(char *path) {
    bool is_made = make_folders(path) || cannot_write(path);
    free(path);
    return is_made;
}

static bool write_text(const Results *results, char *name, const char *text) {
    bool is_written = folder_store(results->folder, name, text);
    free(name);
    return is_written;
}

Value json_as_str(const json_t *json) {
    char *text = json_dumps(json, JSON_COMPACT);
    Value string = str_from_text(text);
    free(text);
    return string;
}

static bool write_reproducer(const Results *results, json_t *row) {
    OWNED Value described = json_as_str(row), settings = json_as_str(results->settings);
    OWNED Value write = import_attribute("opcheck.reproducer", "source");
    OWNED Value source = is_null(write) ? NULL_VALUE : call(write, ARGS(described, settings));
    json_object_del(row, "reproducer");
    if (is_null(source)) { // the verdict stands without it
        complain("cannot write a reproducer for line %zu:", row_count(row, "line"));
        return conclude() != EXIT_INTERRUPTED;
    }
    Buffer path = {0};
    buffer_printf(&path, "reproducers/%s_", row_text(row, "verdict"));
    if (row_count(row, "list") > 1)
        buffer_printf(&path, "%zu_", row_count(row, "list"));
    buffer_printf(&path, "%zu.py", row_count(row, "line"));
    char *whole = xformat("%s/%s", results->folder, buffer_text(&path));
    json_object_set_new(row, "reproducer", json_text(whole));
    free(whole);
    return write_text(results, buffer_take(&path), str_text(source));
}

// Those of an earlier sweep would pass for this one's. Files of other names are the user's.
static bool remove_reproducers(const Results *results) {
    bool are_removed = true;
    char *path = xformat("%s/reproducers", results->folder);
    DIR *folder = opendir(path);
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
            char *pattern = xformat("%s_+([0-9_]).py", verdicts[verdict].name);
            char *name = xformat("reproducers/%s", entry->d_name);
            if (fnmatch(pattern, entry->d_name, FNM_EXTMATCH) == 0)
                are_removed &= folder_remove(results->folder, name);
            free(name);
            free(pattern);
        }
    if (folder)
        closedir(folder);
    free(path);
    return are_removed;
}

static bool has_verdict(const json_t *row, const char *name) {
    return strcmp(row_text(row, "verdict"), name) == 0;
}

static bool write_list(const Results *results, const char *place, const char *name,
                       bool (*belongs)(const json_t *row, const char *name)) {
    Buffer text = {0};
    VEC_EACH (row, &results->rows)
        if (*row && belongs(*row, name))
            buffer_printf(&text, "%s\n", row_text(*row, "call"));
    bool is_written = write_text(results, xformat("%s%s.txt", place, name), buffer_text(&text));
    vec_free(&text);
    return is_written;
}

bool results_write_lists(const Results *results) {
    bool is_written = make_folder(xformat("%s/coverage", results->folder));
    for (Verdict verdict = 0; is_written && verdict < VERDICT_COUNT; verdict++)
        is_written = write_list(results, "", verdicts[verdict].name, has_verdict);
    for (size_t i = 0; is_written && i < COUNT_OF(coverage_names); i++)
        is_written = write_list(results, "coverage/", coverage_names[i], row_covers);
    return is_written;
}

// Consumes `other`.
static bool is_same_file(const char *path, char *other) {
    struct stat a, b;
    bool is_same =
        stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
    free(other);
    return is_same;
}

bool results_would_replace(const Results *results, const char *path) {
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (is_same_file(path, xformat("%s/%s.txt", results->folder, verdicts[verdict].name)))
            return true;
    for (size_t i = 0; i < COUNT_OF(coverage_names); i++)
        if (is_same_file(path, xformat("%s/coverage/%s.txt", results->folder, coverage_names[i])))
            return true;
    return false;
}

// Rows that are read back

// Whether `stored`, a report or the head of a journal, is of the same sweep.
static bool is_compatible(const Results *results, const json_t *stored, const char *path) {
    json_t *settings = json_object_get(stored, "settings");
    if (row_count(stored, "version") != FORMAT_VERSION)
        return complain("%s is not in version %d of its format", path, FORMAT_VERSION);
    const char *name;
    const json_t *value;
    json_object_foreach (results->settings, name, value)
        if (!json_equal(value, json_object_get(settings, name)))
            return complain("%s is from a sweep with other lists or "
                            "options: `%s` differs",
                            path, name);
    return true;
}

static bool is_row(const Results *results, const json_t *row) {
    return json_is_integer(json_object_get(row, "index")) &&
           row_count(row, "index") < results->rows.count && row_verdict(row) != VERDICT_COUNT;
}

static bool take_rows(Results *results, const json_t *rows, const char *path) {
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        if (!is_row(results, row))
            return complain("%s is damaged: row %zu of `calls`", path, i + 1);
        json_t **place = &results->rows.items[row_count(row, "index")];
        if (*place)
            return complain("%s repeats line %zu of %s, which an earlier report has", path,
                            row_count(row, "line"), row_text(row, "file"));
        *place = json_incref(row);
    }
    return true;
}

static bool take_report(Results *results, const json_t *report, const char *path) {
    json_t *settings = json_object_get(report, "settings");
    size_t calls = row_count(settings, "calls");
    if (!json_is_array(json_object_get(report, "calls")) || !calls || calls > LIMIT_SOURCE_BYTES)
        return complain("%s is not a report of sotto opcheck", path);
    if (!results->settings) {
        results->settings = json_incref(settings);
        results->expected = calls;
        while (results->rows.count < calls)
            vec_push(&results->rows, NULL);
    }
    return is_compatible(results, report, path) &&
           take_rows(results, json_object_get(report, "calls"), path);
}

bool results_merge(Results *results, const char *given) {
    struct stat status;
    bool is_folder = stat(given, &status) == 0 && S_ISDIR(status.st_mode);
    char *path = xformat("%s%s", given, is_folder ? "/report.json" : "");
    json_error_t error;
    json_t *report = NULL;
    if (check_readable(path) && !(report = json_load_file(path, 0, &error)))
        complain("%s:%d: not a report of sotto opcheck: %s", path, error.line, error.text);
    bool is_taken = report && take_report(results, report, path);
    json_decref(report);
    free(path);
    return is_taken;
}

// The journal: its head, and then a row on each line.

// Consumes `json`.
static bool log_line(const Results *results, json_t *json) {
    bool is_logged = json_dumpf(json, results->journal, JSON_COMPACT) == 0 &&
                     fputc('\n', results->journal) != EOF && fflush(results->journal) == 0;
    json_decref(json);
    return is_logged ||
           complain("cannot write the journal in %s: %s", results->folder, strerror(errno));
}

// Takes the rows up to the first line that is not whole, and sets `*kept` to where that begins.
static bool read_journal(Results *results, const char *path, off_t *kept) {
    char *line = NULL;
    size_t room = 0;
    bool is_ours = true, is_whole = true;
    rewind(results->journal);
    for (ssize_t size;
         is_ours && is_whole && (size = getline(&line, &room, results->journal)) > 0;) {
        json_t *json = line[size - 1] == '\n' ? json_loadb(line, (size_t)size, 0, NULL) : NULL;
        is_whole = json && (!*kept || is_row(results, json));
        if (is_whole && !*kept)
            is_ours = is_compatible(results, json, path);
        else if (is_whole && !results->rows.items[row_count(json, "index")])
            results->rows.items[row_count(json, "index")] = json_incref(json);
        *kept += is_whole ? size : 0;
        json_decref(json);
    }
    free(line);
    return is_ours;
}

static bool open_journal(Results *results, const char *path, bool resumes) {
    results->journal = fopen(path, "a+e");
    if (!results->journal)
        return cannot_write(path);
    // Some shared file systems have no locks, and that is no reason to stop.
    if (flock(fileno(results->journal), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return complain("another sweep is using %s; give this one its own --out", results->folder);
    off_t kept = 0;
    if (resumes && !read_journal(results, path, &kept))
        return false;
    if (ftruncate(fileno(results->journal), kept) != 0 || fseek(results->journal, 0, SEEK_END) != 0)
        return cannot_write(path);
    if (kept)
        return true;
    return remove_reproducers(results) &&
           log_line(results,
                    json_pack("{si sO}", "version", FORMAT_VERSION, "settings", results->settings));
}

// A sweep may have been killed while it wrote the head.
static bool is_journal(const char *text) {
    const char *head = "{\"version\":";
    return strncmp(text, head, strnlen(text, strlen(head))) == 0;
}

static const OutputKind journal_output = {"journal", "", is_journal};

bool results_open(Results *results, bool resumes) {
    char *journal = xformat("%s/journal.jsonl", results->folder);
    char *report = xformat("%s/report.json", results->folder);
    bool is_open = output_may_replace(journal, &journal_output) &&
                   output_may_replace(report, &report_output) &&
                   make_folder(xformat("%s/reproducers", results->folder)) &&
                   open_journal(results, journal, resumes);
    if (is_open) // if this sweep is killed, a merge must not find the last one's
        unlink(report);
    free(report);
    free(journal);
    return is_open;
}

bool results_add(Results *results, json_t *row) {
    json_t **place = &results->rows.items[row_count(row, "index")];
    json_decref(*place);
    *place = row;
    return (!verdicts[row_verdict(row)].has_reproducer || write_reproducer(results, row)) &&
           log_line(results, json_incref(row));
}

void results_free(Results *results) {
    if (results->journal)
        fclose(results->journal);
    VEC_EACH (row, &results->rows)
        json_decref(*row);
    vec_free(&results->rows);
    json_decref(results->settings);
    free(results->folder);
}
