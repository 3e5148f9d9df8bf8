#include "src/report.h"

#include <jansson.h>
#include <sys/stat.h>
#include <utf8proc.h>

#include "capture/capture.h"
#include "interp/base/file.h"

enum { REPORT_VERSION = 1 };

static TestCounts tests;
static bool has_tests;

void report_add_tests(TestCounts counts) {
    tests = counts;
    has_tests = true;
}

// A path or a Python string may hold what JSON cannot. Each such byte becomes U+FFFD.
static json_t *text(const char *bytes) {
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

static json_t *count(size_t n) {
    return json_integer((json_int_t)n);
}

// Consumes and returns `row`.
static json_t *with_position(json_t *row, Position at) {
    json_object_update_new(row, json_pack("{so si si so}", "file", text(at.file), "line",
                                          (int)at.span.line, "column", (int)at.span.column + 1,
                                          "function", text(at.function)));
    return row;
}

static json_t *break_row(const BreakEvent *event) {
    json_t *calls = json_array();
    VEC_EACH (at, &event->calls)
        json_array_append_new(calls, with_position(json_object(), *at));
    json_t *row = with_position(json_pack("{ss}", "code", break_reasons[event->reason].code),
                                event->calls.items[0]);
    json_object_update_new(row, json_pack("{so so so}", "count", count(event->count), "detail",
                                          text(event->detail), "stack", calls));
    return row;
}

static json_t *build_report(void) {
    json_t *breaks = json_array(), *misses = json_array(), *fallbacks = json_array();
    VEC_EACH (event, &events.breaks)
        if ((*event)->count)
            json_array_append_new(breaks, break_row(*event));
    VEC_EACH (miss, &events.misses) {
        json_t *row = json_pack("{so so so}", "source", text(miss->source), "was", text(miss->was),
                                "now", text(miss->now));
        json_array_append_new(misses, with_position(row, miss->position));
    }
    VEC_EACH (event, &events.fallback_sites) {
        json_t *row = json_pack("{ss so}", "code", fallback_reasons[event->reason].code, "count",
                                count(event->count));
        json_array_append_new(fallbacks, with_position(row, event->position));
    }
    const Backend *backend = capture_options.backend;
    json_t *report = json_pack(
        "{si ss so so so so so so so so}", "version", REPORT_VERSION, "backend", backend->name,
        "translations", count(events.translations), "hits", count(events.hits), "fallbacks",
        count(events.fallbacks), "kernels_compiled", count(backend->kernels_compiled), "mismatches",
        count(events.mismatches), "breaks", breaks, "misses", misses, "fallback_sites", fallbacks);
    if (has_tests)
        json_object_set_new(report, "tests",
                            json_pack("{so so so}", "passed", count(tests.passed), "failed",
                                      count(tests.failed), "skipped", count(tests.skipped)));
    return report;
}

// /dev/stdout may lead to a regular file, and replacing that would lose what the program printed.
static FILE *standard_stream_at(const char *path) {
    FILE *streams[] = {stdout, stderr};
    struct stat named, opened;
    for (size_t i = 0; i < COUNT_OF(streams); i++)
        if (stat(path, &named) == 0 && fstat(fileno(streams[i]), &opened) == 0 &&
            named.st_dev == opened.st_dev && named.st_ino == opened.st_ino)
            return streams[i];
    return NULL;
}

static bool store(const char *path, const char *contents) {
    FILE *stream = standard_stream_at(path);
    if (stream)
        return fputs(contents, stream) != EOF && fflush(stream) == 0;
    return file_replace(path, contents, strlen(contents));
}

bool report_write(const char *path) {
    json_t *report = build_report();
    char *json = json_dumps(report, JSON_INDENT(2));
    char *contents = xformat("%s\n", json);
    bool written = store(path, contents);
    free(contents);
    free(json);
    json_decref(report);
    return written;
}
