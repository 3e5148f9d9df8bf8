// Entries are rows of JSON, as in the file. An index is an object that holds them by their keys.
#include "src/check/baseline.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <sys/file.h>
#include <unistd.h>

#include "src/check/baseline_file.h"
#include "src/check/profile.h"
#include "src/check/variations.h"
#include "src/shared/findings/lessons.h"
#include "src/shared/formats/places.h"
#include "src/shared/formats/terminal.h"

// Which entries a finding needs: those of today, or the one that version 1 would have written.
typedef enum { KEYS_OF_VERSION_1, KEYS_OF_TODAY } Keys;

static char *folder_of(const char *file) {
    char *path = resolved_path(file) ?: path_from_start(file);
    char *folder = resolved_folder(dirname(path)) ?: path_from_start("");
    free(path);
    return folder;
}

Baseline baseline_at(const char *path, const char *program) {
    return (Baseline){path, folder_of(path), program ? folder_of(program) : path_from_start("")};
}

void baseline_free(Baseline *baseline) {
    free(baseline->folder);
    free(baseline->old_folder);
    free(baseline->name);
    json_decref(baseline->document);
}

static json_t *own_check(const Baseline *baseline) {
    return json_object_get(json_object_get(baseline->document, "checks"), baseline->name);
}

static json_t *inherited_rows(const Baseline *baseline) {
    return json_object_get(baseline->document, "version_1");
}

static void add_quoted(Buffer *out, const char *text) {
    buffer_printf(out, "%s`%s`", out->count ? ", " : "", text);
}

bool baseline_read(Baseline *baseline, const char *name, bool will_be_updated) {
    json_t *storable = json_text(name);
    baseline->name = xstrdup(json_string_value(storable));
    json_decref(storable);
    baseline->document = baseline_file_read(baseline->path, baseline->path, will_be_updated);
    if (!baseline->document || will_be_updated || own_check(baseline) || inherited_rows(baseline))
        return baseline->document;
    Buffer others = {0};
    json_t *checks = json_object_get(baseline->document, "checks");
    for (void *at = json_object_iter(checks); at; at = json_object_iter_next(checks, at))
        add_quoted(&others, json_object_iter_key(at));
    complain("the baseline %s has no check `%s`%s%s; --update-baseline adds it, and "
             "--baseline-name picks another",
             baseline->path, name, others.count ? ", only " : "", buffer_text(&others));
    vec_free(&others);
    return false;
}

// Entries

// A number that is left out is no limit.
static size_t number_in(const json_t *row, const char *field) {
    const json_t *number = json_object_get(row, field);
    return number ? (size_t)json_integer_value(number) : SIZE_MAX;
}

// Spaces in a subject do not count, so that a formatter may move them.
static char *key_of(const json_t *row) {
    Buffer key = {0};
    buffer_printf(&key, "%s\1%s\1%s\1", row_text(row, "file"), row_text(row, "function"),
                  row_text(row, "code"));
    for (const char *c = row_text(row, "subject"); *c; c++)
        if (*c != ' ')
            buffer_add_char(&key, *c);
    return buffer_take(&key);
}

static json_t *find_like(const json_t *index, const json_t *row) {
    char *key = key_of(row);
    json_t *known = json_object_get(index, key);
    free(key);
    return known;
}

static void add_number(json_t *sum, const json_t *row, const char *field) {
    size_t total;
    if (__builtin_add_overflow(number_in(sum, field), number_in(row, field), &total) ||
        total > INT64_MAX)
        json_object_del(sum, field);
    else
        json_object_set_new(sum, field, json_count(total));
}

// Rows with one key add up.
static json_t *index_of(const json_t *rows) {
    json_t *index = json_object();
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i), *known = find_like(index, row);
        char *key = key_of(row);
        if (known) {
            add_number(known, row, "sites");
            add_number(known, row, "count");
            json_array_extend(json_object_get(known, "values"), json_object_get(row, "values"));
        } else {
            json_object_set_new(index, key, json_deep_copy(row));
        }
        free(key);
    }
    return index;
}

// In an order that does not depend on the program's.
static json_t *rows_in(json_t *index) {
    json_t *rows = sorted_keys(index);
    for (size_t i = 0; i < json_array_size(rows); i++)
        json_array_set(rows, i, json_object_get(index, json_string_value(json_array_get(rows, i))));
    return rows;
}

static json_t *function_row(const char *folder, const char *file, const char *function) {
    char *path = path_from_folder(file, folder);
    json_t *row = json_pack("{so so}", "file", json_text(path), "function", json_text(function));
    free(path);
    return row;
}

// Version 1 could not list a framework's own retranslations, so under it they stay warnings.
static bool needs_entry(const Finding *finding, Keys keys) {
    if (keys == KEYS_OF_VERSION_1 && strstr(finding->code, "-retranslation"))
        return false;
    return finding->subject && !finding->cuts_run_short &&
           (finding->severity == SEVERITY_ERROR || finding->severity == SEVERITY_WARNING);
}

static json_t *rows_for(const Baseline *baseline, const Finding *finding, Keys keys) {
    const char *folder = keys == KEYS_OF_TODAY ? baseline->folder : baseline->old_folder;
    json_t *rows = json_array();
    if (keys == KEYS_OF_TODAY && finding->variations.count) {
        VEC_EACH (variation, &finding->variations) {
            Position at = (*variation)->position;
            json_t *row = function_row(folder, at.file, qualified_function(at));
            json_object_update_new(row, json_pack("{ss so so}", "code", finding->code, "values",
                                                  sorted_keys((*variation)->values), "count",
                                                  json_count((*variation)->count)));
            json_array_append_new(rows, row);
        }
    } else if (needs_entry(finding, keys)) {
        json_t *row =
            function_row(folder, finding->position.file, qualified_function(finding->position));
        json_object_update_new(row, json_pack("{ss so si so}", "code", finding->code, "subject",
                                              json_text(finding->subject), "sites", 1, "count",
                                              json_count(finding->count)));
        json_array_append_new(rows, row);
    }
    return rows;
}

// All the retranslations of a function give the same row, which is a sum already.
static json_t *index_of_findings(const Baseline *baseline, const Findings *findings, Keys keys) {
    json_t *places = json_array(), *variations = json_object();
    VEC_EACH (finding, findings) {
        json_t *rows = rows_for(baseline, finding, keys);
        if (keys == KEYS_OF_TODAY && finding->variations.count)
            json_object_update_new(variations, index_of(rows));
        else
            json_array_extend(places, rows);
        json_decref(rows);
    }
    json_t *index = index_of(places);
    json_object_update_new(index, variations);
    json_decref(places);
    return index;
}

static json_t *index_of_captured(const Baseline *baseline) {
    json_t *rows = json_array();
    VEC_EACH (function, &function_profiles)
        json_array_append_new(
            rows, function_row(baseline->folder, function->position.file, function->name));
    json_t *index = index_of(rows);
    json_decref(rows);
    return index;
}

// Judging

enum { ANY_INDEX = INT_MIN };

// Passes over an index, if one comes next. A stored name may spell `[0]` as `._sub_layers['0']`.
static bool take_index(const char **name, long long *index) {
    int table = 0, size = 0;
    sscanf(*name, "._sub_layers%n", &table);
    *name += table;
    *index = ANY_INDEX;
    sscanf(*name, "[%lld]%n", index, &size);
    sscanf(*name, "['%lld']%n", index, &size);
    sscanf(*name, "[*]%n", &size);
    sscanf(*name, "[...]%n", &size);
    *name += size;
    return size;
}

static bool names_match(const char *a, const char *b) {
    while (*a || *b) {
        long long i, k;
        bool has_index = take_index(&a, &i);
        if (has_index != take_index(&b, &k))
            return false;
        if (has_index ? i != k && i != ANY_INDEX && k != ANY_INDEX : *a != *b)
            return false;
        if (!has_index && *a)
            a++, b++;
    }
    return true;
}

// Appends the values that `row` lists and `other` does not.
static void add_values_beyond(Buffer *out, const json_t *row, const json_t *other) {
    const json_t *values = json_object_get(row, "values"),
                 *known = json_object_get(other, "values");
    for (size_t i = 0; i < json_array_size(values); i++) {
        const char *value = json_string_value(json_array_get(values, i));
        size_t k = 0;
        while (k < json_array_size(known) &&
               !names_match(json_string_value(json_array_get(known, k)), value))
            k++;
        if (k == json_array_size(known))
            add_quoted(out, value);
    }
}

// NULL if there is none. Sites that share an entry cannot be told apart, so they are accepted or
// refused together.
static char *objection_to(const json_t *found, const json_t *allowed) {
    if (!allowed)
        return xstrdup("not in the baseline");
    Buffer values = {0};
    add_values_beyond(&values, found, allowed);
    char *objection = NULL;
    if (values.count)
        objection = xformat("the baseline does not accept that %s is retranslated for %s",
                            row_text(found, "function"), buffer_text(&values));
    else if (number_in(found, "sites") > number_in(allowed, "sites"))
        objection = xformat("%zu such places, but the baseline accepts %zu",
                            number_in(found, "sites"), number_in(allowed, "sites"));
    else if (number_in(found, "count") > number_in(allowed, "count"))
        objection = xformat("%zu time%s%s, but the baseline accepts %zu", number_in(found, "count"),
                            number_in(found, "count") == 1 ? "" : "s",
                            json_object_get(found, "values") ? " for a new variant" : "",
                            number_in(allowed, "count"));
    vec_free(&values);
    return objection;
}

static void judge(Finding *finding, const json_t *rows, const json_t *found,
                  const json_t *allowed) {
    char *objection = NULL, *message = finding->message;
    for (size_t i = 0; i < json_array_size(rows) && !objection; i++) {
        const json_t *row = json_array_get(rows, i);
        objection = objection_to(find_like(found, row), find_like(allowed, row));
    }
    finding->is_accepted = json_array_size(rows) && !objection;
    if (!objection)
        return;
    finding->message = xformat("%s; %s", message, objection);
    finding->severity = SEVERITY_ERROR;
    free(objection);
    free(message);
}

static void add_remark(const Baseline *baseline, Findings *findings, Severity severity,
                       char *message) {
    vec_push(findings, (Finding){lesson_of(CHECK_BASELINE).code, severity,
                                 whole_file(baseline->path), .message = message});
}

// Version 1 listed a place at which both Sotto and the framework break under each one's code.
static bool is_found_under_another_code(const json_t *row, const json_t *found) {
    json_t *other = json_deep_copy(row);
    bool is_found = false;
    for (size_t i = 0; i < BREAK_REASON_COUNT && !is_found; i++) {
        json_object_set_new(other, "code", json_string(break_reasons[i].code));
        is_found = find_like(found, other);
    }
    json_decref(other);
    return is_found;
}

static void point_out_fixed(const Baseline *baseline, json_t *allowed, const json_t *found,
                            Findings *findings) {
    for (void *at = json_object_iter(allowed); at; at = json_object_iter_next(allowed, at)) {
        const json_t *row = json_object_iter_value(at), *now = find_like(found, row);
        if (!now && is_found_under_another_code(row, found))
            continue;
        Buffer gone = {0};
        if (json_object_get(row, "values"))
            add_values_beyond(&gone, row, now);
        else if (!now || number_in(now, "sites") < number_in(row, "sites"))
            add_quoted(&gone, row_text(row, "subject"));
        if (gone.count || !now)
            add_remark(baseline, findings, SEVERITY_NOTE,
                       xformat("%s%s%s in %s (%s) is %sfixed; run with --update-baseline",
                               row_text(row, "code"), gone.count ? " at " : "", buffer_text(&gone),
                               row_text(row, "function"), row_text(row, "file"),
                               now && json_object_get(row, "sites") ? "partly " : ""));
        vec_free(&gone);
    }
}

// Its breaks are gone with it, which would otherwise pass for a fix.
static void add_lost_captures(const Baseline *baseline, Findings *findings) {
    json_t *rows = json_object_get(own_check(baseline), "captured"),
           *captured = index_of_captured(baseline);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (find_like(captured, row))
            continue;
        char *joined = xformat("%s%s", baseline->folder, row_text(row, "file")),
             *file = resolved_path(joined);
        vec_push(findings, lesson_finding(lesson_of(CHECK_CAPTURE_LOST), SEVERITY_ERROR,
                                          whole_file(file ?: baseline->path),
                                          xformat("`%s` is captured according to the baseline, but "
                                                  "was not in this run",
                                                  row_text(row, "function"))));
        free(file);
        free(joined);
    }
    json_decref(captured);
}

// Version 1 knew some retranslations by a name in Sotto's own library, which may have changed
// since.
static bool was_internal(const char *stored, const char *found) {
    return *stored == '_';
}

// Gives each retranslation that has no entry the first unused one of its function that `fits`.
static void reassign(json_t *allowed, json_t *found, bool fits(const char *, const char *)) {
    for (void *at = json_object_iter(found); at; at = json_object_iter_next(found, at)) {
        const json_t *row = json_object_iter_value(at);
        if (find_like(allowed, row) ||
            strcmp(row_text(row, "code"), lesson_of(CHECK_RETRANSLATION).code) != 0)
            continue;
        const char *key = json_object_iter_key(at);
        size_t shared = (size_t)(strrchr(key, '\1') + 1 - key);
        for (void *old = json_object_iter(allowed); old;
             old = json_object_iter_next(allowed, old)) {
            const char *old_key = json_object_iter_key(old);
            if (strncmp(key, old_key, shared) == 0 && fits(old_key + shared, key + shared) &&
                !json_object_get(found, old_key)) {
                json_object_set(allowed, key, json_object_iter_value(old));
                json_object_set(json_object_iter_value(old), "subject",
                                json_object_get(row, "subject"));
                json_object_del(allowed, old_key);
                break;
            }
        }
    }
}

// What the baseline held for this check, given what it finds.
static json_t *index_of_allowed(const Baseline *baseline, const Findings *findings) {
    if (own_check(baseline))
        return index_of(json_object_get(own_check(baseline), "accepted"));
    json_t *allowed = index_of(inherited_rows(baseline)),
           *found = index_of_findings(baseline, findings, KEYS_OF_VERSION_1);
    reassign(allowed, found, names_match);
    reassign(allowed, found, was_internal);
    json_decref(found);
    return allowed;
}

void baseline_apply(const Baseline *baseline, Findings *findings) {
    const json_t *check = own_check(baseline);
    Keys keys = check ? KEYS_OF_TODAY : KEYS_OF_VERSION_1;
    json_t *found = index_of_findings(baseline, findings, keys),
           *allowed = index_of_allowed(baseline, findings);
    VEC_EACH (finding, findings) {
        json_t *rows = rows_for(baseline, finding, keys);
        judge(finding, rows, found, allowed);
        json_decref(rows);
    }
    if (findings_are_complete(findings)) {
        point_out_fixed(baseline, allowed, found, findings);
        add_lost_captures(baseline, findings);
    }
    if (!check && inherited_rows(baseline))
        add_remark(baseline, findings, SEVERITY_NOTE,
                   xstrdup("its entries are of version 1, which cannot tell that a function is no "
                           "longer captured or that a second value varies; run with "
                           "--update-baseline"));
    json_decref(allowed);
    json_decref(found);
}

// Updating

// A count that the user has deleted stays so. How many calls a full cache turns away depends on
// which came first, so that count is left out until the user adds one.
static void drop_counts(const Baseline *baseline, const Findings *findings, const json_t *found) {
    const json_t *check = own_check(baseline);
    json_t *before = index_of_allowed(baseline, findings);
    VEC_EACH (finding, findings) {
        json_t *rows = rows_for(baseline, finding, KEYS_OF_TODAY),
               *old_rows = rows_for(baseline, finding, KEYS_OF_VERSION_1);
        for (size_t i = 0; i < json_array_size(rows); i++) {
            const json_t *row = json_array_get(rows, i),
                         *key = check ? row : json_array_get(old_rows, 0),
                         *old = key ? find_like(before, key) : NULL;
            if (old ? !json_object_get(old, "count")
                    : strcmp(finding->code, fallback_reasons[FALLBACK_CACHE_FULL].code) == 0)
                json_object_del(find_like(found, row), "count");
        }
        json_decref(old_rows);
        json_decref(rows);
    }
    json_decref(before);
}

// Only a check that finds all that version 1 listed is surely the one that it was written for.
static void settle_inheritance(const Baseline *baseline, Findings *findings) {
    json_t *allowed = index_of_allowed(baseline, findings),
           *found = index_of_findings(baseline, findings, KEYS_OF_VERSION_1);
    bool finds_all = !own_check(baseline);
    for (void *at = json_object_iter(allowed); at; at = json_object_iter_next(allowed, at))
        finds_all &= json_object_get(found, json_object_iter_key(at)) ||
                     is_found_under_another_code(json_object_iter_value(at), found);
    json_decref(allowed);
    if (finds_all)
        json_object_del(baseline->document, "version_1");
    else if (inherited_rows(baseline))
        add_remark(baseline, findings, SEVERITY_NOTE,
                   xstrdup("`version_1` is kept, as it may be another check's; delete it once all "
                           "are updated"));
    json_decref(found);
}

static void store_check(Baseline *baseline, const char *path, Findings *findings) {
    json_t *found = index_of_findings(baseline, findings, KEYS_OF_TODAY),
           *captured = index_of_captured(baseline);
    size_t count = json_object_size(found);
    drop_counts(baseline, findings, found);
    settle_inheritance(baseline, findings);
    json_object_set_new(
        json_object_get(baseline->document, "checks"), baseline->name,
        json_pack("{so so}", "captured", rows_in(captured), "accepted", rows_in(found)));
    if (baseline_file_write(path, baseline->document))
        add_remark(baseline, findings, SEVERITY_NOTE,
                   xformat("written, with %zu %s for `%s`", count, count == 1 ? "entry" : "entries",
                           baseline->name));
    else
        add_remark(baseline, findings, SEVERITY_NO_VERDICT,
                   xformat("cannot be written: %s", strerror(errno)));
    json_decref(captured);
    json_decref(found);
}

void baseline_update(Baseline *baseline, Findings *findings) {
    if (!findings_are_complete(findings)) {
        add_remark(baseline, findings, SEVERITY_NOTE,
                   xstrdup("not written, because the check did not finish cleanly"));
        return;
    }
    // Other checks may have updated the file meanwhile, or be about to. It is replaced whole, so
    // the lock is on its folder. Some file systems have no locks, and that is no reason to stop.
    int folder = open(baseline->folder, O_RDONLY | O_CLOEXEC);
    if (folder >= 0)
        flock(folder, LOCK_EX);
    char *path = path_from_start(baseline->path);
    json_t *latest = baseline_file_read(path, baseline->path, true);
    if (latest) {
        json_decref(baseline->document);
        baseline->document = latest;
        store_check(baseline, path, findings);
    } else {
        add_remark(baseline, findings, SEVERITY_NO_VERDICT,
                   xstrdup("not written, because it can no longer be read"));
    }
    free(path);
    if (folder >= 0)
        close(folder);
}
