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

typedef struct {
    TestCounts counts;
    size_t unsupported; // among those that failed
    bool lacks_verdict, is_interrupted;
} Tally;

enum { FORMAT_TEXT, FORMAT_JSON, FORMAT_JUNIT, FORMAT_GITHUB, FORMAT_COUNT };

static const Choice formats[FORMAT_COUNT + 1] = {
    [FORMAT_TEXT] = {"text", "for people (the default)"},
    [FORMAT_JSON] = {"json", "the report, with a row for each test"},
    [FORMAT_JUNIT] = {"junit", "JUnit XML"},
    [FORMAT_GITHUB] = {"github", "annotations for GitHub Actions"},
};

static int format;
static const char *keywords = "";
static bool stops_at_failure;

// Consumes `message`.
static void give_no_verdict(Tally *tally, const char *path, char *message) {
    tally->lacks_verdict = !complain("%s", message);
    results_add_error(path, message);
    free(message);
}

// Takes the rows of what has run since the last call.
static void add_results(Tally *tally, Value session, const char *path) {
    OWNED Value rows = call_method(session, NAME("take_rows"), NO_ARGS);
    for (size_t i = 0; !is_null(rows) && i < as_tuple(rows)->length; i++) {
        const char *verdict = results_add_test(path, as_tuple(rows)->items[i]);
        bool lacks = strcmp(verdict, "LACKS") == 0;
        tally->counts.passed += strcmp(verdict, "ok") == 0;
        tally->counts.skipped += strcmp(verdict, "skip") == 0;
        tally->counts.failed += lacks || strcmp(verdict, "FAIL") == 0;
        tally->unsupported += lacks;
    }
}

// A file that cannot even be loaded counts as one failed test.
static void add_failure_to_load(Tally *tally, const char *path, Value exception) {
    tally->is_interrupted |= is_a(exception, &KeyboardInterrupt);
    results_add_exception(path, exception);
    error_restore(retain(exception));
    if (error_catch(&SystemExit))
        complain("%s exits while it is being imported; is `unittest.main()` under a main guard?",
                 path);
    tally->unsupported += conclude() == EXIT_UNSUPPORTED;
    tally->counts.failed++;
}

// Calls a method of the session, and tallies what comes of it as the file's. Returns its result.
static Value run_step(Tally *tally, Value session, const char *path, Value method, Args args) {
    Value result = call_method(session, method, args);
    OWNED Value exception = error_take();
    add_results(tally, session, path);
    exception = is_null(exception) ? error_take() : exception;
    if (!is_null(exception))
        add_failure_to_load(tally, path, exception);
    return result;
}

typedef struct {
    char *path;
    const char *name; // what follows "::", or else empty
    bool is_found;    // in a folder, rather than named by the user
} TestFile;

typedef VEC(TestFile) TestFiles;

static void find_files(Tally *tally, Value session, const char *operand, TestFiles *files) {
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
        tally->is_interrupted |= is_a(exception, &KeyboardInterrupt);
        char *reason = exception_summary(exception);
        give_no_verdict(tally, operand, xformat("cannot search %s: %s", operand, reason));
        free(reason);
        return;
    }
    FOR_EACH (path, paths) {
        OWNED Value bytes = path_encode(path);
        vec_push(files, (TestFile){xstrdup(path_text(bytes)), "", true});
    }
    if (!truth(paths))
        give_no_verdict(tally, operand, xformat("found no file named test_*.py in %s", operand));
}

static void test_file(Tally *tally, Value session, const TestFile *file) {
    if (!check_readable(file->path)) {
        tally->lacks_verdict = true;
        results_add_error(file->path, "the file cannot be read");
        return;
    }
    printf("%s\n", file->path);
    OWNED Value path = str_from_system(file->path), name = str_from_system(file->name);
    OWNED Value problem = run_step(tally, session, file->path, NAME("run_file"),
                                   ARGS(path, name, bool_of(file->is_found)));
    if (is_str(problem))
        give_no_verdict(tally, file->path, xformat("%s %s", file->path, str_text(problem)));
}

static bool must_stop(const Tally *tally, Value session) {
    OWNED Value has_exited = get_attr(session, NAME("has_exited"));
    return tally->is_interrupted || (stops_at_failure && tally->counts.failed) || truth(has_exited);
}

// Every file is found before any runs, and each begins in the same working folder.
static void test_operands(Tally *tally, Value session, const Options *options) {
    TestFiles files = {0};
    for (int i = 0; i < options->operand_count && !tally->is_interrupted; i++)
        find_files(tally, session, options->operands[i], &files);
    for (size_t i = 0; i < files.count && !must_stop(tally, session); i++) {
        test_file(tally, session, &files.items[i]);
        bool is_last = i + 1 == files.count || must_stop(tally, session);
        OWNED Value next = is_last ? NONE : str_from_system(files.items[i + 1].path);
        release(run_step(tally, session, files.items[i].path, NAME("leave"), ARGS(next)));
    }
    if (files.count) // in case that very step has ended the run
        release(run_step(tally, session, vec_last(&files).path, NAME("leave"), ARGS(NONE)));
    VEC_EACH (file, &files)
        free(file->path);
    vec_free(&files);
}

// The runner is imported first, so that no file of the user's stands in for a module of its.
static Value start_session(void) {
    OWNED Value class = import_attribute("_test_runner", "Session");
    OWNED Value expression = str_from_system(keywords);
    set_search_path("");
    return is_null(class) ? NULL_VALUE
                          : call(class, ARGS(expression, bool_of(stops_at_failure),
                                             bool_of(wants_colour(stdout))));
}

static int run_tests(const Options *options) {
    OWNED Value session = start_session();
    if (is_null(session))
        return conclude() == EXIT_INTERRUPTED ? EXIT_INTERRUPTED : EXIT_NO_VERDICT;
    Tally tally = {0};
    test_operands(&tally, session, options);
    TestCounts counts = tally.counts;
    report_add_tests(counts);
    if (tally.is_interrupted || keyboard_is_pending())
        return EXIT_INTERRUPTED;
    if (counts.passed + counts.failed + counts.skipped == 0) {
        if (!tally.lacks_verdict)
            give_no_verdict(&tally, options->operands[0],
                            *keywords ? xformat("no test matches -k '%s'", keywords)
                                      : xstrdup("found no tests"));
        return EXIT_NO_VERDICT;
    }
    printf("%zu passed, %zu failed, %zu skipped\n", counts.passed, counts.failed, counts.skipped);
    if (counts.failed)
        return counts.failed > tally.unsupported ? EXIT_FAILED : EXIT_UNSUPPORTED;
    return tally.lacks_verdict ? EXIT_NO_VERDICT : EXIT_PASSED;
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
