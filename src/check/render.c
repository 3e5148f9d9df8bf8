// A check's outcome for programs: JSON, JUnit XML and GitHub's annotations.
#include "src/check/render.h"

#include "src/check/profile.h"
#include "src/shared/formats/github.h"
#include "src/shared/formats/junit.h"
#include "src/shared/formats/places.h"
#include "src/shared/report.h"

static json_t *with_shown_position(json_t *row, Position at) {
    at.function = qualified_function(at);
    at.file = shown_path(at.file);
    return json_with_position(row, at);
}

static json_t *finding_row(const Finding *finding) {
    json_t *row = json_pack("{so ss sb}", "code", json_text(finding->code), "severity",
                            severity_labels[finding->severity], "accepted", finding->is_accepted);
    json_t *calls = json_array();
    VEC_EACH (at, &finding->calls)
        json_array_append_new(calls, with_shown_position(json_object(), *at));
    json_object_update_new(with_shown_position(row, finding->position),
                           json_pack("{so so so sf so}", "message", json_text(finding->message),
                                     "fix", json_text(finding->fix ?: ""), "count",
                                     json_count(finding->count), "seconds", finding->seconds,
                                     "calls", calls));
    return row;
}

static json_t *function_row(const FunctionProfile *function) {
    return with_shown_position(
        json_pack("{so so so so so so sf}", "name", json_text(function->name), "calls",
                  json_count(function->calls), "hits", json_count(function->hits), "translations",
                  json_count(function->translations), "graphs", json_count(function->graphs), "ops",
                  json_count(function->ops), "seconds", function->seconds),
        function->position);
}

static json_t *judge_row(const Outcome *outcome) {
    const Judge *judge = outcome->judge;
    return json_pack("{ss ss sb}", "name", judge ? judge->name : "sotto", "version",
                     outcome->confirmed_version
                         ?: judge ? judge->version
                                  : SOTTO_VERSION,
                     "confirmed", outcome->confirmed_version != NULL);
}

void add_to_report(const Outcome *outcome) {
    json_t *findings = json_array(), *functions = json_array();
    VEC_EACH (finding, outcome->findings)
        json_array_append_new(findings, finding_row(finding));
    char *field = outcome->has_count ? xformat("%s_translations", outcome->judge->name) : NULL;
    VEC_EACH (function, &function_profiles) {
        json_t *row = function_row(function);
        if (field)
            json_object_set_new(row, field, json_count(function->judged_translations));
        json_array_append_new(functions, row);
    }
    if (field)
        report_add(field, json_count(outcome->translations));
    report_add("judge", judge_row(outcome));
    report_add("verdict", json_string(verdict_name(outcome)));
    report_add("exit_code", json_integer(outcome->exit_code));
    report_add("findings", findings);
    report_add("functions", functions);
    free(field);
}

void render_json(const Outcome *outcome, FILE *out) {
    report_print(out);
}

static JunitResult junit_result(const Finding *finding) {
    if (!finding_fails(finding))
        return finding->severity == SEVERITY_WARNING && !finding->is_accepted ? JUNIT_PASSED
                                                                              : JUNIT_SKIPPED;
    bool is_verdict = finding->severity == SEVERITY_ERROR || finding->severity == SEVERITY_MISMATCH;
    return is_verdict ? JUNIT_FAILURE : JUNIT_ERROR;
}

// A case for each finding, after one that keeps a clean run from looking like a run with no tests.
void render_junit(const Outcome *outcome, FILE *out) {
    VEC(char *) texts = {0};
    Buffer output = {0};
    JunitSuite suite = {shown_path(outcome->program)};
    if (outcome->exit_code == EXIT_PASSED)
        vec_push(&suite.cases, (JunitCase){suite.name, "sotto check"});
    VEC_EACH (finding, outcome->findings) {
        Buffer label = {0};
        buffer_printf(&label, "%s at ", finding->code);
        add_place(&label, finding->position);
        char *name = buffer_take(&label), *details = describe_finding(finding);
        vec_push(&texts, name);
        vec_push(&texts, details);
        vec_push(&suite.cases,
                 (JunitCase){shown_path(finding->position.file), name, finding->seconds,
                             junit_result(finding), finding->code, finding->message, details});
        if (vec_last(&suite.cases).result == JUNIT_PASSED)
            buffer_printf(&output, "%s: %s\n", name, details);
    }
    vec_push(&texts, describe_outcome(outcome));
    buffer_add_text(&output, vec_last(&texts));
    suite.output = buffer_text(&output);
    junit_print(out, &suite, 1);

    VEC_EACH (text, &texts)
        free(*text);
    vec_free(&texts);
    vec_free(&output);
    vec_free(&suite.cases);
}

void render_github(const Outcome *outcome, FILE *out) {
    VEC_EACH (finding, outcome->findings) {
        if (finding->is_accepted)
            continue;
        const char *level = finding_fails(finding)                  ? "error"
                            : finding->severity == SEVERITY_WARNING ? "warning"
                                                                    : "notice";
        char *message = describe_finding(finding);
        github_annotate(out, level, shown_path(finding->position.file), finding->position.span,
                        finding->code, message);
        free(message);
    }
    char *summary = describe_outcome(outcome);
    fprintf(out, "%s\n", summary);
    free(summary);
}
