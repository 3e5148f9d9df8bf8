#include "src/shared/report.h"

#include "capture/capture.h"

enum { REPORT_VERSION = 1 };

static json_t *additions;

void report_add(const char *field, json_t *value) {
    additions = additions ?: json_object();
    json_object_set_new(additions, field, value);
}

void report_add_tests(TestCounts counts) {
    report_add("tests",
               json_pack("{so so so}", "passed", json_count(counts.passed), "failed",
                         json_count(counts.failed), "skipped", json_count(counts.skipped)));
}

static json_t *break_row(const BreakEvent *event) {
    json_t *calls = json_array();
    VEC_EACH (at, &event->calls)
        json_array_append_new(calls, json_with_position(json_object(), *at));
    json_t *row = json_with_position(json_pack("{ss}", "code", break_reasons[event->reason].code),
                                     event->calls.items[0]);
    json_object_update_new(row, json_pack("{so so so}", "count", json_count(event->count), "detail",
                                          json_text(event->detail), "stack", calls));
    return row;
}

json_t *report_of_rank(void) {
    json_t *breaks = json_array(), *misses = json_array(), *fallbacks = json_array();
    VEC_EACH (event, &events.breaks)
        if ((*event)->count)
            json_array_append_new(breaks, break_row(*event));
    VEC_EACH (miss, &events.misses) {
        json_t *row = json_pack("{so so so}", "source", json_text(miss->source), "was",
                                json_text(miss->was), "now", json_text(miss->now));
        json_array_append_new(misses, json_with_position(row, miss->position));
    }
    VEC_EACH (event, &events.fallback_sites) {
        json_t *row = json_pack("{ss so}", "code", fallback_reasons[event->reason].code, "count",
                                json_count(event->count));
        json_array_append_new(fallbacks, json_with_position(row, event->position));
    }
    const Backend *backend = capture_options.backend;
    return json_pack("{si ss so so so so so so so so so}", "version", REPORT_VERSION, "backend",
                     backend->name, "translations", json_count(events.translations), "hits",
                     json_count(events.hits), "variants", json_count(events.variants), "fallbacks",
                     json_count(events.fallbacks), "kernels_compiled",
                     json_count(backend->kernels_compiled), "mismatches",
                     json_count(events.mismatches), "breaks", breaks, "misses", misses,
                     "fallback_sites", fallbacks);
}

static bool is_same_row(const json_t *a, const json_t *b) {
    const char *field;
    json_t *value;
    json_object_foreach ((json_t *)a, field, value)
        if (strcmp(field, "count") != 0 && !json_equal(value, json_object_get(b, field)))
            return false;
    return true;
}

static void keep_greater(json_t *row, const char *field, json_t *count) {
    if (json_integer_value(count) > json_integer_value(json_object_get(row, field)))
        json_object_set(row, field, count);
}

// A rank may have equal rows, and each stands for one of another rank's.
static void merge_row(json_t *rows, json_t *row, size_t rank) {
    size_t index;
    json_t *known, *found = NULL;
    json_array_foreach (rows, index, known) {
        json_t *ranks = json_object_get(known, "ranks");
        json_t *latest = json_array_get(ranks, json_array_size(ranks) - 1);
        if (!found && (size_t)json_integer_value(latest) != rank && is_same_row(row, known))
            found = known;
    }
    if (!found) {
        json_array_append_new(rows, found = json_copy(row));
        json_object_set_new(found, "ranks", json_array());
    }
    keep_greater(found, "count", json_object_get(row, "count"));
    json_array_append_new(json_object_get(found, "ranks"), json_count(rank));
}

static void merge_field(json_t *merged, const char *field, json_t *value, size_t rank) {
    if (rank == 0)
        json_object_set_new(merged, field,
                            json_is_array(value) ? json_array() : json_incref(value));
    keep_greater(merged, field, value);
    for (size_t i = 0; i < json_array_size(value); i++)
        merge_row(json_object_get(merged, field), json_array_get(value, i), rank);
}

void report_merge(const json_t *rows) {
    if (json_object_get(additions, "ranks"))
        return;
    json_t *reports = json_array(), *value;
    report_add("ranks", reports);
    for (size_t rank = 0; rank < json_array_size(rows); rank++) {
        json_t *report = json_object_get(json_array_get(rows, rank), "report");
        const char *field;
        json_array_append(reports, report);
        json_object_foreach (report, field, value)
            merge_field(additions, field, value, rank);
    }
}

static json_t *build_report(void) {
    json_t *report = report_of_rank();
    if (additions)
        json_object_update(report, additions);
    return report;
}

void report_print(FILE *out) {
    json_t *report = build_report();
    json_dumpf(report, out, JSON_INDENT(2));
    fputc('\n', out);
    json_decref(report);
}

bool report_write(const char *path) {
    json_t *report = build_report();
    bool written = json_store(path, report);
    json_decref(report);
    return written;
}
