// `sotto test`: runs files and folders of tests. `_test_runner.py` finds, runs and shows them.
#include <sys/stat.h>

#include "interp/object/path.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"
#include "src/shared/failure.h"
#include "src/shared/formats/terminal.h"
#include "src/shared/program.h"
#include "src/shared/report.h"
#include "src/test/test_results.h"

enum { FORMAT_TEXT, FORMAT_JSON, FORMAT_JUNIT, FORMAT_GITHUB, FORMAT_COUNT };

static const Choice formats[FORMAT_COUNT + 1] = {
    [FORMAT_TEXT] = {"text", "for people (the default)"},
    [FORMAT_JSON] = {"json", "the report, with a row for each test"},
    [FORMAT_JUNIT] = {"junit", "JUnit XML"},
    [FORMAT_GITHUB] = {"github", "annotations for GitHub Actions"},
};

static int format;
static const char *keywords = "";
static bool stops_at_failure, is_interrupted;

static size_t count_failures(void) {
    return results_count(VERDICT_FAILED) + results_count(VERDICT_LACKS);
}

// Consumes `message`.
static void give_no_verdict(const char *path, char *message) {
    complain("%s", message);
    results_add_error(path, message);
    free(message);
}

// A file that cannot even be loaded counts as one failed test.
static void add_failure_to_load(const char *path, Value exception) {
    is_interrupted |= is_a(exception, &KeyboardInterrupt);
    results_add_exception(path, exception);
    error_restore(retain(exception));
    if (error_catch(&SystemExit))
        complain("%s exits while it is being imported; is `unittest.main()` under a main guard?",
                 path);
    conclude();
}

// Calls a method of the session, and records what comes of it as the file's. Returns its result.
static Value run_step(Value session, const char *path, Value method, Args args) {
    Value result = call_method(session, method, args);
    OWNED Value exception = error_take();
    OWNED Value rows = call_method(session, NAME("take_rows"), NO_ARGS);
    for (size_t i = 0; !is_null(rows) && i < as_tuple(rows)->length; i++)
        results_add_test(path, as_tuple(rows)->items[i]);
    exception = is_null(exception) ? error_take() : exception;
    if (!is_null(exception))
        add_failure_to_load(path, exception);
    return result;
}

typedef struct {
    char *path;
    const char *name; // what follows "::", or else empty
    bool is_found;    // in a folder, rather than named by the user
} TestFile;

typedef VEC(TestFile) TestFiles;

static void find_files(Value session, const char *operand, TestFiles *files) {
    struct stat status;
    bool exists = stat(operand, &status) == 0;
    if (!exists || !S_ISDIR(status.st_mode)) {
        const char *mark = exists ? NULL : strstr(operand, "::");
        int length = (int)(mark ? (size_t)(mark - operand) : strlen(operand));
        vec_push(files, (TestFile){xformat("%.*s", length, operand), mark ? mark + 2 : ""});
        return;
    }
    OWNED Value folder = str_from_system(operand);
    OWNED Value paths = call_method(session, NAME("find"), ARGS(folder));
    if (is_null(paths)) {
        OWNED Value exception = error_take();
        is_interrupted |= is_a(exception, &KeyboardInterrupt);
        char *reason = exception_summary(exception);
        give_no_verdict(operand, xformat("cannot search %s: %s", operand, reason));
        free(reason);
        return;
    }
    FOR_EACH (path, paths) {
        OWNED Value bytes = path_encode(path);
        vec_push(files, (TestFile){xstrdup(path_text(bytes)), "", true});
    }
    if (!truth(paths))
        give_no_verdict(operand, xformat("found no file named test_*.py in %s", operand));
}

static void test_file(Value session, const TestFile *file) {
    if (!check_readable(file->path)) {
        results_add_error(file->path, "the file cannot be read");
        return;
    }
    printf("%s\n", file->path);
    OWNED Value path = str_from_system(file->path), name = str_from_system(file->name);
    OWNED Value problem =
        run_step(session, file->path, NAME("run_file"), ARGS(path, name, bool_of(file->is_found)));
    if (is_str(problem))
        give_no_verdict(file->path, xformat("%s %s", file->path, str_text(problem)));
}

static bool must_stop(Value session) {
    OWNED Value has_exited = get_attr(session, NAME("has_exited"));
    return is_interrupted || (stops_at_failure && count_failures()) || truth(has_exited);
}

// Every file is found before any runs, and each begins in the same working folder.
static void test_operands(Value session, const Options *options) {
    TestFiles files = {0};
    for (int i = 0; i < options->operand_count && !is_interrupted; i++)
        find_files(session, options->operands[i], &files);
    for (size_t i = 0; i < files.count && !must_stop(session); i++) {
        test_file(session, &files.items[i]);
        bool is_last = i + 1 == files.count || must_stop(session);
        OWNED Value next = is_last ? NONE : str_from_system(files.items[i + 1].path);
        release(run_step(session, files.items[i].path, NAME("leave"), ARGS(next)));
    }
    if (files.count) // in case that very step has ended the run
        release(run_step(session, vec_last(&files).path, NAME("leave"), ARGS(NONE)));
    VEC_EACH (file, &files)
        free(file->path);
    vec_free(&files);
}

// The runner is imported first, so that no file of the user's stands in for a module of its.
static Value start_session(void) {
    OWNED Value class = import_attribute("_test_runner", "Session");
    OWNED Value expression = str_from_system(keywords);
    OWNED Value labels = verdict_labels(wants_colour(stdout));
    set_search_path("");
    return is_null(class) ? NULL_VALUE
                          : call(class, ARGS(expression, bool_of(stops_at_failure), labels));
}

static int run_tests(const Options *options) {
    OWNED Value session = start_session();
    if (is_null(session))
        return conclude() == EXIT_INTERRUPTED ? EXIT_INTERRUPTED : EXIT_NO_VERDICT;
    test_operands(session, options);
    TestCounts counts = {results_count(VERDICT_PASSED), count_failures(),
                         results_count(VERDICT_SKIPPED)};
    report_add_tests(counts);
    if (is_interrupted || keyboard_is_pending())
        return EXIT_INTERRUPTED;
    if (counts.passed + counts.failed + counts.skipped == 0) {
        if (!results_count(VERDICT_ERROR))
            give_no_verdict(options->operands[0], *keywords
                                                      ? xformat("no test matches -k '%s'", keywords)
                                                      : xstrdup("found no tests"));
        return EXIT_NO_VERDICT;
    }
    printf("%zu passed, %zu failed, %zu skipped\n", counts.passed, counts.failed, counts.skipped);
    if (counts.failed)
        return results_count(VERDICT_FAILED) ? EXIT_FAILED : EXIT_UNSUPPORTED;
    return results_count(VERDICT_ERROR) ? EXIT_NO_VERDICT : EXIT_PASSED;
}

// These set the exit code even if every test passed, so a tool must see them too.
static void add_hidden_failures(const char *path, int code) {
    if (code == EXIT_INTERRUPTED)
        results_add_error(path, "the run was interrupted");
    else if (events.backend_error)
        results_add_error(path, events.backend_error);
    else if (events.mismatches && code == EXIT_PASSED)
        results_add_error(path, "captured and eager results differ");
}

// In a format for tools, the lines for people go to stderr, along with what the tests print.
static int test(const Options *options) {
    FILE *out = format == FORMAT_TEXT ? stdout : take_over_stdout();
    if (!out)
        return EXIT_NO_VERDICT;
    int code = run_tests(options);
    add_hidden_failures(options->operands[0], code);
    results_add_to_report();
    if (format == FORMAT_JSON)
        report_print(out);
    else if (format == FORMAT_JUNIT)
        results_print_junit(out);
    else if (format == FORMAT_GITHUB)
        results_print_github(out);
    return finish_output(out) || code != EXIT_PASSED ? code : EXIT_NO_VERDICT;
}

const Command test_command = {
    "test",
    "PATH...",
    "run unittest and pytest files, or folders of them",
    test,
    (const Option[]){
        {"format", "NAME", "how to print the results", .choice = &format, .choices = formats},
        {"k", "EXPR", "run only the tests whose names fit, as in 'conv and not slow'",
         .text = &keywords},
        {"x", NULL, "stop at the first failure", .flag = &stops_at_failure},
        {0},
    },
    "A PATH may name one test or class, as in test_net.py::TestNet::test_forward.",
};
