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

static json_t *build_report(void) {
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
    json_t *report = json_pack(
        "{si ss so so so so so so so so so}", "version", REPORT_VERSION, "backend", backend->name,
        "translations", json_count(events.translations), "hits", json_count(events.hits),
        "variants", json_count(events.variants), "fallbacks", json_count(events.fallbacks),
        "kernels_compiled", json_count(backend->kernels_compiled), "mismatches",
        json_count(events.mismatches), "breaks", breaks, "misses", misses, "fallback_sites",
        fallbacks);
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
