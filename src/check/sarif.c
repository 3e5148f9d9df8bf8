// A check's outcome as SARIF 2.1.0, which code-scanning services and editors read.
#include <ctype.h>

#include "interp/base/file.h"
#include "interp/base/limits.h"
#include "src/check/render.h"
#include "src/shared/findings/lessons.h"
#include "src/shared/formats/json.h"
#include "src/shared/formats/line_hash.h"
#include "src/shared/formats/places.h"
#include "src/shared/formats/repository.h"

static const char ROOT_ID[] = "%SRCROOT%";

static json_t *uri_of(const char *path) {
    Buffer uri = {0};
    buffer_add_text(&uri, *path == '/' ? "file://" : "");
    for (const unsigned char *c = (const unsigned char *)path; *c; c++)
        buffer_printf(&uri, (*c < 0x80 && isalnum(*c)) || strchr("/-._~", *c) ? "%c" : "%%%02X",
                      *c);
    json_t *text = json_string(buffer_text(&uri));
    vec_free(&uri);
    return text;
}

static json_t *artifact_of(const char *file) {
    char *path = repository_path(file);
    json_t *artifact =
        json_pack("{so ss*}", "uri", uri_of(path), "uriBaseId", *path == '/' ? NULL : ROOT_ID);
    free(path);
    return artifact;
}

// A single brace would begin a placeholder, and `layers[0](x)` would be a link.
static json_t *message_of(const char *text) {
    const char *escaped = strstr(text, "](") ? "[]\\" : "";
    Buffer plain = {0};
    for (; *text; text++) {
        buffer_add_text(&plain, strchr(escaped, *text) ? "\\" : "");
        buffer_repeat(&plain, *text, strchr("{}", *text) ? 2 : 1);
    }
    json_t *message = json_pack("{so}", "text", json_text(buffer_text(&plain)));
    vec_free(&plain);
    return message;
}

// Code scanning needs all four numbers, so a whole file stands at its first character.
static json_t *region_of(Span span) {
    if (!span.line)
        span = (Span){1, 0, 1, 0};
    if (span.end_line < span.line)
        span = (Span){span.line, span.column, span.line, span.column};
    return json_pack("{si si si si}", "startLine", (int)span.line, "startColumn",
                     (int)span.column + 1, "endLine", (int)span.end_line, "endColumn",
                     (int)span.end_column + 1);
}

static json_t *fingerprints_of(Position at) {
    char *path = path_from_start(at.file);
    Buffer text = {0};
    if (!file_read(path, LIMIT_SOURCE_BYTES, &text))
        buffer_add(&text, source_at(at)->text, source_at(at)->size);
    char *hash = line_hash(text.items, text.count, at.span.line);
    json_t *fingerprints = json_pack("{ss}", "primaryLocationLineHash", hash);
    free(hash);
    vec_free(&text);
    free(path);
    return fingerprints;
}

static json_t *location_of(Position at) {
    json_t *function = *at.function
                           ? json_pack("[{so ss}]", "fullyQualifiedName",
                                       json_text(qualified_function(at)), "kind", "function")
                           : NULL;
    return json_pack("{s{so so} so*}", "physicalLocation", "artifactLocation", artifact_of(at.file),
                     "region", region_of(at.span), "logicalLocations", function);
}

static json_t *stacks_of(const Finding *finding) {
    if (!finding->calls.count)
        return NULL;
    json_t *frames = json_pack("[{so}]", "location", location_of(finding->position));
    VEC_EACH (at, &finding->calls)
        json_array_append_new(frames, json_pack("{so}", "location", location_of(*at)));
    return json_pack("[{so}]", "frames", frames);
}

static json_t *result_of(const Finding *finding) {
    const char *level = finding->severity >= SEVERITY_ERROR     ? "error"
                        : finding->severity == SEVERITY_WARNING ? "warning"
                                                                : "note";
    char *text = describe_finding(finding);
    json_t *result = json_pack(
        "{so ss so s[o] so so* so*}", "ruleId", json_text(finding->code), "level", level, "message",
        message_of(text), "locations", location_of(finding->position), "partialFingerprints",
        fingerprints_of(finding->position), "stacks", stacks_of(finding), "occurrenceCount",
        finding->count ? json_count(finding->count) : NULL);
    free(text);
    // Some readers pay no heed to suppressions, so an accepted finding is also only a note.
    if (finding->is_accepted)
        json_object_update_new(result,
                               json_pack("{ss s[{ss ss}]}", "level", "note", "suppressions", "kind",
                                         "external", "justification", "accepted by the baseline"));
    return result;
}

// All of them, so that they are the same whatever a run finds.
static json_t *all_rules(void) {
    json_t *rules = json_array();
    for (size_t i = 0; i < LESSON_COUNT; i++) {
        Lesson lesson = lesson_at(i);
        if (!lesson_is_repeat(i))
            json_array_append_new(rules, json_pack("{ss so so so}", "id", lesson.code,
                                                   "shortDescription", message_of(lesson.meaning),
                                                   "fullDescription", message_of(lesson.why),
                                                   "help", message_of(lesson.fix)));
    }
    return rules;
}

// Either each result of a run has `suppressions`, or none has.
static json_t *results_of(const Findings *findings) {
    bool has_suppressions = false;
    VEC_EACH (finding, findings)
        has_suppressions |= finding->is_accepted;
    json_t *results = json_array();
    VEC_EACH (finding, findings) {
        json_t *result = result_of(finding);
        if (has_suppressions && !finding->is_accepted)
            json_object_set_new(result, "suppressions", json_array());
        json_array_append_new(results, result);
    }
    return results;
}

void render_sarif(const Outcome *outcome, FILE *out) {
    json_t *driver = json_pack("{ss ss ss so}", "name", "sotto", "version", SOTTO_VERSION,
                               "semanticVersion", SOTTO_VERSION, "rules", all_rules());
    json_t *invocation =
        json_pack("{sb si}", "executionSuccessful", findings_are_complete(outcome->findings),
                  "exitCode", outcome->exit_code);
    json_t *log =
        json_pack("{ss ss s[{s{so} s[o] s{s{so}} ss so}]}", "$schema",
                  "https://json.schemastore.org/sarif-2.1.0.json", "version", "2.1.0", "runs",
                  "tool", "driver", driver, "invocations", invocation, "originalUriBaseIds",
                  ROOT_ID, "uri", uri_of(repository_root()), "columnKind", "unicodeCodePoints",
                  "results", results_of(outcome->findings));
    json_dumpf(log, out, JSON_INDENT(2));
    fputc('\n', out);
    json_decref(log);
}
