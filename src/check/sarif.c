// A check's outcome as SARIF 2.1.0, which code-scanning services and editors read.
#include <ctype.h>

#include "src/check/lessons.h"
#include "src/check/places.h"
#include "src/check/render.h"
#include "src/json.h"

static json_t *uri_of(const char *file) {
    const char *path = shown_path(file);
    Buffer uri = {0};
    buffer_add_text(&uri, *path == '/' ? "file://" : "");
    for (const unsigned char *c = (const unsigned char *)path; *c; c++)
        buffer_printf(&uri, (*c < 0x80 && isalnum(*c)) || strchr("/-._~", *c) ? "%c" : "%%%02X",
                      *c);
    json_t *text = json_string(buffer_text(&uri));
    vec_free(&uri);
    return text;
}

static json_t *message_of(const char *text) {
    return json_pack("{so}", "text", json_text(text));
}

static json_t *location_of(Position at) {
    Span span = at.span;
    json_t *region = span.line ? json_pack("{si si}", "startLine", (int)span.line, "startColumn",
                                           (int)span.column + 1)
                               : NULL;
    if (region && span.end_line >= span.line)
        json_object_update_new(region, json_pack("{si si}", "endLine", (int)span.end_line,
                                                 "endColumn", (int)span.end_column + 1));
    json_t *function = *at.function
                           ? json_pack("[{so ss}]", "fullyQualifiedName",
                                       json_text(qualified_function(at)), "kind", "function")
                           : NULL;
    return json_pack("{s{s{so} so*} so*}", "physicalLocation", "artifactLocation", "uri",
                     uri_of(at.file), "region", region, "logicalLocations", function);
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
        "{so ss so s[o] so* so*}", "ruleId", json_text(finding->code), "level", level, "message",
        message_of(text), "locations", location_of(finding->position), "stacks", stacks_of(finding),
        "occurrenceCount", finding->count ? json_count(finding->count) : NULL);
    free(text);
    // Some readers pay no heed to suppressions, so an accepted finding is also only a note.
    if (finding->is_accepted)
        json_object_update_new(result,
                               json_pack("{ss s[{ss ss}]}", "level", "note", "suppressions", "kind",
                                         "external", "justification", "accepted by the baseline"));
    return result;
}

static json_t *rule_of(const char *code) {
    json_t *rule = json_pack("{so}", "id", json_text(code));
    Lesson lesson = lesson_named(code);
    if (lesson.code)
        json_object_update_new(rule,
                               json_pack("{so so so}", "shortDescription",
                                         message_of(lesson.meaning), "fullDescription",
                                         message_of(lesson.why), "help", message_of(lesson.fix)));
    return rule;
}

static json_t *rules_of(const Findings *findings) {
    json_t *rules = json_array();
    VEC_EACH (finding, findings) {
        const Finding *first = findings->items;
        while (strcmp(first->code, finding->code) != 0)
            first++;
        if (first == finding)
            json_array_append_new(rules, rule_of(finding->code));
    }
    return rules;
}

void render_sarif(const Outcome *outcome, FILE *out) {
    json_t *results = json_array();
    VEC_EACH (finding, outcome->findings)
        json_array_append_new(results, result_of(finding));
    json_t *driver = json_pack("{ss ss so}", "name", "sotto", "version", SOTTO_VERSION, "rules",
                               rules_of(outcome->findings));
    json_t *invocation =
        json_pack("{sb si}", "executionSuccessful", findings_are_complete(outcome->findings),
                  "exitCode", outcome->exit_code);
    json_t *log = json_pack("{ss ss s[{s{so} s[o] ss so}]}", "$schema",
                            "https://json.schemastore.org/sarif-2.1.0.json", "version", "2.1.0",
                            "runs", "tool", "driver", driver, "invocations", invocation,
                            "columnKind", "unicodeCodePoints", "results", results);
    json_dumpf(log, out, JSON_INDENT(2));
    fputc('\n', out);
    json_decref(log);
}
