// `sotto test`: runs the unittest cases of files and folders. `_test_runner.py` shows the results.
#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <sys/stat.h>

#include "capture/cache.h"
#include "interp/object/int.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"
#include "src/program.h"
#include "src/report.h"
#include "src/terminal.h"

typedef struct {
    TestCounts counts;
    size_t files;
    size_t unsupported; // among those that failed
    bool lacks_verdict, is_interrupted;
} Tally;

static char *module_name_of(const char *path) {
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    const char *dot = strrchr(name, '.');
    return xformat("%.*s", dot && dot != name ? (int)(dot - name) : (int)strlen(name), name);
}

static void add_results(Tally *tally, const char *path, const Tuple *row) {
    size_t passed = (size_t)int_value(row->items[0]), failed = (size_t)int_value(row->items[1]);
    size_t skipped = (size_t)int_value(row->items[2]);
    tally->counts.passed += passed;
    tally->counts.failed += failed;
    tally->counts.skipped += skipped;
    tally->unsupported += (size_t)int_value(row->items[3]);
    if (passed + failed + skipped == 0)
        tally->lacks_verdict = !complain("%s has no tests", path);
}

// A file that cannot even be loaded counts as one failed test.
static void add_failure_to_load(Tally *tally, const char *path) {
    tally->is_interrupted = error_matches(&KeyboardInterrupt);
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
        return;
    }
    printf("%s\n", path);
    char *name = module_name_of(path);
    OWNED Value runner = import_attribute("_test_runner", "run_module");
    OWNED Value module = is_null(runner) ? NULL_VALUE : run_file(name, &path, 1);
    OWNED Value row =
        is_null(module) ? NULL_VALUE : call(runner, ARGS(module, bool_of(wants_colour(stdout))));
    free(name);
    if (is_null(row))
        add_failure_to_load(tally, path);
    else
        add_results(tally, path, as_tuple(row));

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
        tally->lacks_verdict = !complain("cannot read %s: %s", folder, strerror(errno));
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
        tally->lacks_verdict = !complain("found no file named test_*.py in %s", path);
}

static int test(const Options *options) {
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

const Command test_command = {"test", "PATH...", "run unittest files, or folders of them", test};
