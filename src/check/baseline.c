#include "src/check/baseline.h"

#include <errno.h>

#include "interp/base/file.h"
#include "interp/base/limits.h"
#include "src/check/lessons.h"
#include "src/check/places.h"
#include "src/json.h"
#include "src/terminal.h"

enum { BASELINE_VERSION = 1 };

// The count of an entry that gives none.
static const size_t ANY_COUNT = SIZE_MAX;

static void free_entry(BaselineEntry *entry) {
    free(entry->file);
    free(entry->function);
    free(entry->code);
    free(entry->subject);
}

void baseline_free(Baseline *baseline) {
    VEC_EACH (entry, &baseline->entries)
        free_entry(entry);
    vec_free(&baseline->entries);
}

// Spaces do not count, so that a formatter may move them.
static int compare_subjects(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, " ");
        b += strspn(b, " ");
        if (*a != *b || !*a)
            return (unsigned char)*a - (unsigned char)*b;
    }
}

static int compare_entries(const void *left, const void *right) {
    const BaselineEntry *a = left, *b = right;
    return strcmp(a->file, b->file)
               ?: strcmp(a->function, b->function)
               ?: strcmp(a->code, b->code) ?: compare_subjects(a->subject, b->subject);
}

static BaselineEntry *find_entry(const Baseline *baseline, const BaselineEntry *key) {
    VEC_EACH (entry, &baseline->entries)
        if (compare_entries(entry, key) == 0)
            return entry;
    return NULL;
}

// Consumes `entry`.
static void add_entry(Baseline *baseline, BaselineEntry entry) {
    BaselineEntry *known = find_entry(baseline, &entry);
    if (!known) {
        vec_push(&baseline->entries, entry);
        return;
    }
    known->sites += entry.sites;
    if (__builtin_add_overflow(known->count, entry.count, &known->count))
        known->count = ANY_COUNT;
    free_entry(&entry);
}

static bool refuse(const Baseline *baseline, const char *why, const char *detail) {
    return complain("the baseline %s is damaged: %s%s; repair or delete it", baseline->path, why,
                    detail);
}

static bool read_entry(Baseline *baseline, json_t *row) {
    const char *file, *function, *code, *subject;
    json_int_t sites, count = 0;
    json_error_t error;
    if (json_unpack_ex(row, &error, 0, "{ss ss ss ss sI s?I !}", "file", &file, "function",
                       &function, "code", &code, "subject", &subject, "sites", &sites, "count",
                       &count) != 0)
        return refuse(baseline, "in an entry, ", error.text);
    if (sites < 1 || count < 0)
        return refuse(baseline, "a number is too small in the entry for ", subject);
    add_entry(baseline, (BaselineEntry){xstrdup(file), xstrdup(function), xstrdup(code),
                                        xstrdup(subject), (size_t)sites,
                                        json_object_get(row, "count") ? (size_t)count : ANY_COUNT});
    return true;
}

static bool read_document(Baseline *baseline, json_t *document) {
    json_int_t version = json_integer_value(json_object_get(document, "version"));
    json_t *rows = json_object_get(document, "accepted");
    if (version > BASELINE_VERSION)
        return complain("the baseline %s has version %lld, which needs a newer Sotto",
                        baseline->path, version);
    if (version < 1)
        return refuse(baseline, "it needs a `version`, which is a whole number", "");
    if (!json_is_array(rows) || json_object_size(document) != 2)
        return refuse(baseline, "besides its version, it must hold just a list named `accepted`",
                      "");
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (!read_entry(baseline, json_array_get(rows, i)))
            return false;
    return true;
}

static bool parse(Baseline *baseline, Buffer *text) {
    size_t mark = strncmp(buffer_text(text), "\uFEFF", strlen("\uFEFF")) ? 0 : strlen("\uFEFF");
    json_error_t error;
    json_t *document =
        json_loadb(text->items + mark, text->count - mark, JSON_REJECT_DUPLICATES, &error);
    char *where = xformat("line %d is not JSON in UTF-8: ", error.line);
    bool is_read =
        document ? read_document(baseline, document) : refuse(baseline, where, error.text);
    free(where);
    json_decref(document);
    return is_read;
}

bool baseline_read(Baseline *baseline, bool may_be_missing) {
    Buffer text = {0};
    bool is_read;
    if (file_read(baseline->path, LIMIT_SOURCE_BYTES, &text))
        is_read = parse(baseline, &text);
    else
        is_read = (errno == ENOENT && may_be_missing) ||
                  complain("cannot read the baseline %s: %s%s", baseline->path, strerror(errno),
                           errno == ENOENT ? "; --update-baseline writes it" : "");
    vec_free(&text);
    return is_read;
}

// As it will read when it comes back from the file.
static char *storable(const char *text) {
    json_t *string = json_text(text);
    char *copy = xstrdup(json_string_value(string));
    json_decref(string);
    return copy;
}

static BaselineEntry entry_for(const Baseline *baseline, const Finding *finding) {
    char *file = path_from_neighbour(finding->position.file, baseline->program);
    BaselineEntry entry = {storable(file),
                           storable(qualified_function(finding->position)),
                           storable(finding->code),
                           storable(finding->subject),
                           1,
                           finding->count};
    free(file);
    return entry;
}

static bool needs_entry(const Finding *finding) {
    return finding->subject && !finding->cuts_run_short &&
           (finding->severity == SEVERITY_ERROR || finding->severity == SEVERITY_WARNING);
}

static Baseline baseline_of(const Baseline *like, const Findings *findings) {
    Baseline found = {like->path, like->program};
    VEC_EACH (finding, findings)
        if (needs_entry(finding))
            add_entry(&found, entry_for(like, finding));
    return found;
}

// Sites that share an entry cannot be told apart, so they are accepted or refused together.
static void judge(Finding *finding, const BaselineEntry *found, const BaselineEntry *allowed) {
    finding->is_accepted =
        allowed && found->sites <= allowed->sites && found->count <= allowed->count;
    if (finding->is_accepted)
        return;
    char *message = finding->message;
    if (!allowed)
        finding->message = xformat("%s; not in the baseline", message);
    else if (found->sites > allowed->sites)
        finding->message = xformat("%s; %zu such places, but the baseline accepts %zu", message,
                                   found->sites, allowed->sites);
    else
        finding->message = xformat("%s; %zu times, but the baseline accepts %zu", message,
                                   found->count, allowed->count);
    finding->severity = SEVERITY_ERROR;
    free(message);
}

static void add_remark(const Baseline *baseline, Findings *findings, Severity severity,
                       char *message) {
    vec_push(findings, (Finding){lesson_of(CHECK_BASELINE).code, severity,
                                 whole_file(baseline->path), .message = message});
}

static void point_out_fixed(const Baseline *baseline, const Baseline *found, Findings *findings) {
    VEC_EACH (allowed, &baseline->entries) {
        const BaselineEntry *now = find_entry(found, allowed);
        if (now && now->sites >= allowed->sites)
            continue;
        add_remark(baseline, findings, SEVERITY_NOTE,
                   xformat("%s at `%s` in %s (%s) is %sfixed; run with --update-baseline",
                           allowed->code, allowed->subject, allowed->function, allowed->file,
                           now ? "partly " : ""));
    }
}

void baseline_apply(const Baseline *baseline, Findings *findings) {
    Baseline found = baseline_of(baseline, findings);
    VEC_EACH (finding, findings) {
        if (!needs_entry(finding))
            continue;
        BaselineEntry key = entry_for(baseline, finding);
        judge(finding, find_entry(&found, &key), find_entry(baseline, &key));
        free_entry(&key);
    }
    if (findings_are_complete(findings))
        point_out_fixed(baseline, &found, findings);
    baseline_free(&found);
}

// One line for each entry, in an order that does not depend on the program's.
static char *text_of(const Baseline *baseline) {
    Buffer text = {0};
    buffer_printf(&text, "{\n  \"version\": %d,\n  \"accepted\": [", BASELINE_VERSION);
    VEC_EACH (entry, &baseline->entries) {
        json_t *row = json_pack("{ss ss ss ss so so*}", "file", entry->file, "function",
                                entry->function, "code", entry->code, "subject", entry->subject,
                                "sites", json_count(entry->sites), "count",
                                entry->count == ANY_COUNT ? NULL : json_count(entry->count));
        char *line = json_dumps(row, 0);
        buffer_printf(&text, "%s\n    %s", entry == baseline->entries.items ? "" : ",", line);
        free(line);
        json_decref(row);
    }
    buffer_add_text(&text, "\n  ]\n}\n");
    return buffer_take(&text);
}

void baseline_update(Baseline *baseline, Findings *findings) {
    if (!findings_are_complete(findings)) {
        add_remark(baseline, findings, SEVERITY_NOTE,
                   xstrdup("not written, because the check did not finish cleanly"));
        return;
    }
    Baseline found = baseline_of(baseline, findings);
    VEC_EACH (entry, &found.entries) {
        const BaselineEntry *old = find_entry(baseline, entry);
        entry->count = old && old->count == ANY_COUNT ? ANY_COUNT : entry->count;
    }
    size_t count = found.entries.count;
    if (count)
        qsort(found.entries.items, count, sizeof(BaselineEntry), compare_entries);
    char *path = path_from_start(baseline->path), *text = text_of(&found);
    baseline_free(baseline);
    baseline->entries = found.entries;
    if (file_replace(path, text, strlen(text)))
        add_remark(baseline, findings, SEVERITY_NOTE,
                   xformat("written, with %zu %s", count, count == 1 ? "entry" : "entries"));
    else
        add_remark(baseline, findings, SEVERITY_NO_VERDICT,
                   xformat("cannot be written: %s", strerror(errno)));
    free(text);
    free(path);
}
