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

static const struct {
    const char *name;
    int colour;
    JunitResult junit;
} verdicts[VERDICT_COUNT] = {
    [VERDICT_PASSED] = {"ok", 32, JUNIT_PASSED},    [VERDICT_SKIPPED] = {"skip", 33, JUNIT_SKIPPED},
    [VERDICT_FAILED] = {"FAIL", 31, JUNIT_FAILURE}, [VERDICT_LACKS] = {"LACKS", 35, JUNIT_ERROR},
    [VERDICT_ERROR] = {"ERROR", 31, JUNIT_ERROR},
};

typedef struct {
    const char *file; // interned
    TestVerdict verdict;
    char *class_name, *name, *message, *details;
    const char *raised; // the class of its exception, if any; interned
    bool is_unexpected; // that is no failed assertion
    Position position;
    double seconds;
    size_t translations, breaks, fallbacks;
} Result;

static VEC(Result) results;
static size_t counts[VERDICT_COUNT];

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

Value verdict_labels(bool in_colour) {
    Tuple *labels = tuple_blank(VERDICT_COUNT);
    for (int i = 0; i < VERDICT_COUNT; i++)
        labels->items[i] =
            in_colour ? str_printf("\033[%dm%-5s\033[0m", verdicts[i].colour, verdicts[i].name)
                      : str_printf("%-5s", verdicts[i].name);
    return value_of(labels);
}

size_t results_count(TestVerdict verdict) {
    return counts[verdict];
}

static Result *add_result(const char *file, const char *class_name, const char *name,
                          TestVerdict verdict) {
    counts[verdict]++;
    Position position = whole_file(file);
    vec_push(&results, (Result){position.file, verdict, xstrdup(class_name), xstrdup(name),
                                .position = position});
    return &vec_last(&results);
}

static void blame(Result *result, Value exception) {
    result->message = exception_summary(exception);
    result->raised = str_text(str_intern(type_name(exception)));
    result->is_unexpected = !is_a(exception, &AssertionError);
    result->position = exception_place(exception, result->file);
}

void results_add_test(const char *file, Value row) {
    const Value *field = as_tuple(row)->items;
    Result *result = add_result(file, str_text(field[ROW_CLASS]), str_text(field[ROW_NAME]),
                                (TestVerdict)int_value(field[ROW_VERDICT]));
    result->details = xstrdup(str_text(field[ROW_DETAILS]));
    if (is_given(field[ROW_PROBLEM]))
        blame(result, field[ROW_PROBLEM]);
    else
        result->message = xstrdup(result->details);
    to_double(field[ROW_SECONDS], &result->seconds);
    result->translations = (size_t)int_value(field[ROW_TRANSLATIONS]);
    result->breaks = (size_t)int_value(field[ROW_BREAKS]);
    result->fallbacks = (size_t)int_value(field[ROW_FALLBACKS]);
}

void results_add_exception(const char *file, Value exception) {
    Result *result =
        add_result(file, file, "(import)",
                   exception_is_unsupported(exception) ? VERDICT_LACKS : VERDICT_FAILED);
    blame(result, exception);
    Buffer details = {0};
    exception_format(&details, exception);
    result->details = buffer_take(&details);
}

void results_add_error(const char *file, const char *message) {
    Result *result = add_result(file, file, "(run)", VERDICT_ERROR);
    result->message = xstrdup(message);
    result->details = xstrdup(message);
}

void results_add_to_report(void) {
    json_t *rows = json_array();
    VEC_EACH (it, &results)
        json_array_append_new(
            rows,
            json_pack("{so so so ss so sf so so so}", "file", json_text(it->file), "class",
                      json_text(it->class_name), "name", json_text(it->name), "verdict",
                      verdicts[it->verdict].name, "message", json_text(it->message), "seconds",
                      it->seconds, "translations", json_count(it->translations), "breaks",
                      json_count(it->breaks), "fallbacks", json_count(it->fallbacks)));
    report_add("cases", rows);
}

static JunitResult junit_result(const Result *result) {
    return result->is_unexpected ? JUNIT_ERROR : verdicts[result->verdict].junit;
}

void results_print_junit(FILE *out) {
    VEC(JunitSuite) suites = {0};
    VEC_EACH (it, &results) {
        if (!suites.count || vec_last(&suites).name != it->file)
            vec_push(&suites, (JunitSuite){it->file});
        vec_push(&vec_last(&suites).cases,
                 (JunitCase){it->class_name, it->name, it->seconds, junit_result(it),
                             it->raised ?: verdicts[it->verdict].name, it->message, it->details});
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
