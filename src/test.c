// `sotto test`: runs the unittest cases of files and folders. `_test_runner.py` shows the results.
#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <sys/stat.h>

#include "capture/cache.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "src/program.h"
#include "src/report.h"
#include "src/terminal.h"
#include "src/test_results.h"

typedef struct {
    TestCounts counts;
    size_t files;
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

// Consumes `message`.
static void give_no_verdict(Tally *tally, const char *path, char *message) {
    tally->lacks_verdict = !complain("%s", message);
    results_add_error(path, message);
    free(message);
}

static void add_results(Tally *tally, const char *path, Value rows) {
    FOR_EACH (row, rows) {
        const char *verdict = results_add_test(path, row);
        bool lacks = strcmp(verdict, "LACKS") == 0;
        tally->counts.passed += strcmp(verdict, "ok") == 0;
        tally->counts.skipped += strcmp(verdict, "skip") == 0;
        tally->counts.failed += lacks || strcmp(verdict, "FAIL") == 0;
        tally->unsupported += lacks;
    }
    if (!truth(rows))
        give_no_verdict(tally, path, xformat("%s has no tests", path));
}

// A file that cannot even be loaded counts as one failed test.
static void add_failure_to_load(Tally *tally, const char *path) {
    tally->is_interrupted = error_matches(&KeyboardInterrupt);
    Value exception = error_take();
    results_add_exception(path, exception);
    error_restore(exception);
    if (error_catch(&SystemExit))
        complain("%s exits while it is being imported; is `unittest.main()` under a main guard?",
                 path);
    tally->unsupported += conclude() == EXIT_UNSUPPORTED;
    tally->counts.failed++;
}

static void test_file(Tally *tally, char *path) {
    tally->files++;
    if (!check_readable(path)) {
        tally->lacks_verdict = true;
        results_add_error(path, "the file cannot be read");
        return;
    }
    printf("%s\n", path);
    char *name = module_name_of(path);
    OWNED Value runner = import_attribute("_test_runner", "run_module");
    OWNED Value module = is_null(runner) ? NULL_VALUE : run_file(name, &path, 1);
    OWNED Value rows =
        is_null(module) ? NULL_VALUE : call(runner, ARGS(module, bool_of(wants_colour(stdout))));
    free(name);
    if (is_null(rows))
        add_failure_to_load(tally, path);
    else
        add_results(tally, path, rows);

    // The next file may be in another folder, where the same names mean other modules.
    cache_clear();
    forget_user_modules();
}

static bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

// Links to folders are not followed, so the search always ends.
static void test_folder(Tally *tally, const char *folder) {
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0) {
        give_no_verdict(tally, folder, xformat("cannot read %s: %s", folder, strerror(errno)));
        return;
    }
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        char *path = xformat("%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
        struct stat status;
        bool is_wanted = name[0] != '.' && !tally->is_interrupted && lstat(path, &status) == 0;
        if (is_wanted && S_ISDIR(status.st_mode))
            test_folder(tally, path);
        else if (is_wanted && fnmatch("test_*.py", name, 0) == 0 &&
                 strcmp(name, "test_case_base.py") != 0)
            test_file(tally, path);
        free(path);
        free(entries[i]);
    }
    free(entries);
}

static void test_operand(Tally *tally, char *path) {
    size_t files = tally->files;
    if (is_folder(path))
        test_folder(tally, path);
    else
        test_file(tally, path);
    if (tally->files == files)
        give_no_verdict(tally, path, xformat("found no file named test_*.py in %s", path));
}

static int run_tests(const Options *options) {
    Tally tally = {0};
    for (int i = 0; i < options->operand_count && !tally.is_interrupted; i++)
        test_operand(&tally, options->operands[i]);
    TestCounts counts = tally.counts;
    report_add_tests(counts);
    if (tally.is_interrupted)
        return EXIT_INTERRUPTED;
    if (counts.passed + counts.failed + counts.skipped == 0)
        return EXIT_NO_VERDICT;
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
    "run unittest files, or folders of them",
    test,
    (const Option[]){
        {"format", "NAME", "how to print the results", .choice = &format, .choices = formats},
        {0},
    },
};
