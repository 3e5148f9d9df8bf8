#include "src/shared/program.h"

#include <errno.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

#include "interp/host/host.h"
#include "interp/modules/modules.h"
#include "interp/object/exception.h"
#include "interp/object/int.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"
#include "jit/jit.h"
#include "src/shared/findings/wording.h"
#include "src/shared/formats/terminal.h"
#include "src/shared/launch.h"
#include "src/shared/missing.h"
#include "src/shared/swallowed.h"

Backend *find_backend(const char *name) {
    Backend *backend = strcmp(name, replay_backend.name) == 0 ? &replay_backend : jit_backend(name);
    if (!backend)
        complain("there is no back end '%s'; choose orc, gccjit or replay", name);
    return backend;
}

bool check_readable(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return complain("cannot read %s: %s", path, strerror(errno));
    return !S_ISDIR(status.st_mode) || complain("cannot read %s: %s", path, strerror(EISDIR));
}

char *absolute_path(const char *path) {
    char *folder = *path == '/' ? NULL : getcwd(NULL, 0);
    char *absolute = folder ? xformat("%s%s%s", folder, *path ? "/" : "", path) : xstrdup(path);
    free(folder);
    return absolute;
}

char *module_name_of(const char *path) {
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    const char *dot = strrchr(name, '.');
    return xformat("%.*s", dot && dot != name ? (int)(dot - name) : (int)strlen(name), name);
}

static void append_text(Value list, const char *text) {
    OWNED Value string = str_from_system(text);
    list_append(as_object(list), string);
}

static void empty(Value list) {
    release(call_method(list, NAME("clear"), NO_ARGS));
}

// As in Python, an empty name is the working folder, and a later `chdir` moves no folder.
static void append_folder(const char *folder) {
    char *absolute = absolute_path(folder);
    append_text(vm.path, absolute);
    free(absolute);
}

void set_search_path(const char *first) {
    empty(vm.path);
    append_text(vm.path, first);

    char *extra = xstrdup(getenv("PYTHONPATH") ?: "");
    for (char *rest = *extra ? extra : NULL; rest;)
        append_folder(strsep(&rest, ":"));
    free(extra);
}

void set_arguments(const char *first, char **rest, int count) {
    empty(vm.argv);
    append_text(vm.argv, first);
    for (int i = 0; i < count; i++)
        append_text(vm.argv, rest[i]);
}

void enter_file(char **arguments, int count) {
    set_arguments(arguments[0], arguments + 1, count - 1);
    char *resolved = realpath(arguments[0], NULL) ?: xstrdup(arguments[0]);
    set_search_path(dirname(resolved));
    free(resolved);
}

Value run_file(const char *name, char **arguments, int count) {
    enter_file(arguments, count);
    return import_file(arguments[0], name);
}

static int conclude_exit(Value request) {
    OWNED Value code = get_attr(request, NAME("code"));
    if (!is_given(code))
        return EXIT_PASSED;
    int64_t number;
    if (is_int(code))
        return to_int64(code, &number) ? (int)(number & 0xFF) : 0xFF;
    OWNED Value message = to_str(code);
    fflush(stdout);
    if (!is_null(message))
        fprintf(stderr, "%s\n", str_text(message));
    return EXIT_FAILED;
}

int conclude(void) {
    OWNED Value exception = error_take();
    if (is_null(exception))
        return EXIT_PASSED;
    swallowed_forget(exception);
    if (is_a(exception, &SystemExit)) {
        int code = conclude_exit(exception);
        release(error_take());
        return code;
    }
    if (exception_is_unsupported(exception) || !offer_to_excepthook(exception)) {
        if (error_matches(&SystemExit))
            return conclude();
        report_ignored_error("sys.excepthook");
        Buffer text = {0};
        exception_format(&text, exception);
        fflush(stdout);
        fputs(buffer_text(&text), stderr);
        vec_free(&text);
    }
    list_missing_names(exception);
    if (exception_is_unsupported(exception)) {
        complain("no verdict: the program needs something that Sotto lacks");
        return EXIT_UNSUPPORTED;
    }
    return is_a(exception, &KeyboardInterrupt) ? EXIT_INTERRUPTED : EXIT_FAILED;
}

// A file that has no driver can say what to capture, by defining `fn` and `inputs`.
static void capture_by_convention(Value module) {
    OWNED Value function = find_attr(module, NAME("fn"));
    OWNED Value make_inputs = is_null(function) ? NULL_VALUE : find_attr(module, NAME("inputs"));
    OWNED Value inputs = is_null(make_inputs) ? NULL_VALUE : call(make_inputs, NO_ARGS);
    OWNED Value arguments = is_null(inputs) ? NULL_VALUE : tuple_from_iterable(inputs);
    if (is_null(arguments))
        return;
    OWNED Value captured = captured_new(function);
    release(call_unpacked(captured, arguments, NULL_VALUE));
}

int run_capturing(const Options *options) {
    OWNED Value module = run_main(options);
    if (!is_null(module) && !events.translations)
        capture_by_convention(module);
    int code = conclude();
    if (code != EXIT_PASSED || events.translations)
        return code;
    complain("%s captures nothing: call a function through %s, or define `fn` and `inputs`",
             program_name(options), worded("$Capture"));
    return EXIT_NO_VERDICT;
}

FILE *take_over_stdout(void) {
    FILE *out = fdopen(dup(STDOUT_FILENO), "w");
    if (out && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0)
        return out;
    complain("cannot write the output: %s", strerror(errno));
    return NULL;
}

bool finish_output(FILE *out) {
    return (fflush(out) == 0 && !ferror(out)) ||
           complain("cannot write the output: %s", strerror(errno));
}

void run_exit_functions(void) {
    Value module = dict_get(as_object(vm.modules), NAME("atexit"));
    if (is_given(module))
        release(call_method(module, NAME("_run_exitfuncs"), NO_ARGS));
    report_ignored_error("an exit function");
    host_finish();
}
