#include "src/test/test_results.h"

#include "interp/object/exception.h"
#include "interp/object/int.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"
#include "src/shared/failure.h"
#include "src/shared/formats/github.h"
#include "src/shared/formats/junit.h"
#include "src/shared/formats/places.h"
#include "src/shared/report.h"

typedef struct {
    const char *file, *verdict; // interned
    char *class_name, *name, *message, *details;
    const char *raised; // the class of its exception, if any; interned
    bool is_unexpected; // that is no failed assertion
    Position position;
    double seconds;
    size_t translations, breaks, fallbacks;
} Result;

static VEC(Result) results;

// The fields of a row.
enum {
    ROW_CLASS,
    ROW_NAME,
    ROW_VERDICT,
    ROW_PROBLEM,
    ROW_DETAILS,
    ROW_SECONDS,
    ROW_TRANSLATIONS,
    ROW_BREAKS,
    ROW_FALLBACKS
};

static Result *add_result(const char *file, const char *class_name, const char *name,
                          const char *verdict) {
    Position position = whole_file(file);
    vec_push(&results, (Result){position.file, str_text(str_intern(verdict)), xstrdup(class_name),
                                xstrdup(name), .position = position});
    return &vec_last(&results);
}

static void blame(Result *result, Value exception) {
    result->message = exception_summary(exception);
    result->raised = str_text(str_intern(type_name(exception)));
    result->is_unexpected = !is_a(exception, &AssertionError);
    result->position = exception_place(exception, result->file);
}

const char *results_add_test(const char *file, Value row) {
    const Value *field = as_tuple(row)->items;
    Result *result = add_result(file, str_text(field[ROW_CLASS]), str_text(field[ROW_NAME]),
                                str_text(field[ROW_VERDICT]));
    result->details = xstrdup(str_text(field[ROW_DETAILS]));
    if (is_given(field[ROW_PROBLEM]))
        blame(result, field[ROW_PROBLEM]);
    else
        result->message = xstrdup(result->details);
    to_double(field[ROW_SECONDS], &result->seconds);
    result->translations = (size_t)int_value(field[ROW_TRANSLATIONS]);
    result->breaks = (size_t)int_value(field[ROW_BREAKS]);
    result->fallbacks = (size_t)int_value(field[ROW_FALLBACKS]);
    return result->verdict;
}

void results_add_exception(const char *file, Value exception) {
    Result *result =
        add_result(file, file, "(import)", exception_is_unsupported(exception) ? "LACKS" : "FAIL");
    blame(result, exception);
    Buffer details = {0};
    exception_format(&details, exception);
    result->details = buffer_take(&details);
}

void results_add_error(const char *file, const char *message) {
    Result *result = add_result(file, file, "(run)", "ERROR");
    result->message = xstrdup(message);
    result->details = xstrdup(message);
}

void results_add_to_report(void) {
    json_t *rows = json_array();
    VEC_EACH (it, &results)
        json_array_append_new(
            rows, json_pack("{so so so ss so sf so so so}", "file", json_text(it->file), "class",
                            json_text(it->class_name), "name", json_text(it->name), "verdict",
                            it->verdict, "message", json_text(it->message), "seconds", it->seconds,
                            "translations", json_count(it->translations), "breaks",
                            json_count(it->breaks), "fallbacks", json_count(it->fallbacks)));
    report_add("cases", rows);
}

static JunitResult junit_result(const Result *result) {
    return strcmp(result->verdict, "ok") == 0                               ? JUNIT_PASSED
           : strcmp(result->verdict, "skip") == 0                           ? JUNIT_SKIPPED
           : strcmp(result->verdict, "FAIL") == 0 && !result->is_unexpected ? JUNIT_FAILURE
                                                                            : JUNIT_ERROR;
}

void results_print_junit(FILE *out) {
    VEC(JunitSuite) suites = {0};
    VEC_EACH (it, &results) {
        if (!suites.count || vec_last(&suites).name != it->file)
            vec_push(&suites, (JunitSuite){it->file});
        vec_push(&vec_last(&suites).cases,
                 (JunitCase){it->class_name, it->name, it->seconds, junit_result(it),
                             it->raised ?: it->verdict, it->message, it->details});
    }
    junit_print(out, suites.items, suites.count);
    VEC_EACH (suite, &suites)
        vec_free(&suite->cases);
    vec_free(&suites);
}

void results_print_github(FILE *out) {
    VEC_EACH (it, &results)
        if (junit_result(it) == JUNIT_FAILURE || junit_result(it) == JUNIT_ERROR)
            github_annotate(out, "error", shown_path(it->position.file), it->position.span,
                            it->name, it->details);
}
