#include "src/sotto.h"

#include <errno.h>

#include "capture/agreement/agreement.h"
#include "interp/host/host.h"
#include "interp/modules/modules.h"
#include "interp/object/interrupt.h"
#include "interp/tensor/exchange.h"
#include "interp/tensor/kernels/kernels.h"
#include "src/frameworks/common/framework.h"
#include "src/opcheck/module.h"
#include "src/shared/compare.h"
#include "src/shared/formats/places.h"
#include "src/shared/formats/terminal.h"
#include "src/shared/misplaced.h"
#include "src/shared/outputs.h"
#include "src/shared/ranks/ranks.h"
#include "src/shared/report.h"
#include "src/shared/swallowed.h"

#define X(name) &name##_command,
const Command *const commands[] = {COMMANDS(X) NULL};
#undef X

// A program may import any command's modules, as the reproducers of `opcheck` and `fuzz` do.
static void add_modules(const Options *options) {
    add_standard_modules();
    add_frameworks();
#define X(name)                                \
    extern const LibraryFile name##_library[]; \
    library_add(name##_library, ROLE_COMMAND);
    COMMAND_LIBRARIES(X)
#undef X
    register_module("_compare", compare_module_init);
    register_opcheck_module(options);
}

static void print_disagreements(void) {
    VEC_EACH (found, &disagreements)
        complain("%s:%u:%u: %s", found->position.file, found->position.span.line,
                 found->position.span.column + 1, found->message);
}

// A program cannot hide these by catching an exception or by choosing its own exit code.
static int overrule(int code) {
    if (host_failure) {
        complain("no verdict: %s", host_failure);
        return EXIT_NO_VERDICT;
    }
    if (events.backend_error) {
        complain("no verdict: the %s back end failed: %s", capture_options.backend->name,
                 events.backend_error);
        return EXIT_NO_VERDICT;
    }
    if (events.mismatches) {
        complain("captured and eager results differ");
        return EXIT_MISMATCH;
    }
    if (world.failure && code == EXIT_PASSED) {
        complain("no verdict: %s", world.failure);
        return EXIT_NO_VERDICT;
    }
    return code;
}

static int run_command_watched(const Options *options) {
    if (options->command->runs_program && !misplaced_watch(options))
        return conclude();
    int code = options->command->run(options);
    char *complaint = code == EXIT_PASSED || code == EXIT_FAILED ? misplaced_complaint() : NULL;
    if (complaint) {
        complain("%s", complaint);
        code = code == EXIT_PASSED ? EXIT_NO_VERDICT : code;
    }
    free(complaint);
    run_exit_functions();
    return code;
}

static int run_here(const Options *options, Backend *backend) {
    // The program may change its working folder.
    char *report = options->report ? absolute_path(options->report) : NULL;
    capture_options.backend = backend;
    capture_options.forced_break = options->forced_break;
    bool was_asked_to_compare = capture_options.checks_agreement; // `check` has its own report
    places_start();
    add_modules(options);
    vm_start();
    capture_start();
    const Command *command = options->command;
    swallowed_start(command->runs_program || command == &test_command);

    bool is_ready = !options->python || host_choose(options->python);
    int code = is_ready ? run_command_watched(options) : EXIT_NO_VERDICT;
    capture_clear();
    vm_stop();
    host_stop();

    if (was_asked_to_compare || !capture_options.checks_agreement)
        print_disagreements();
    code = overrule(swallowed_overrule(code));
    if (fflush(stdout) != 0 && code == EXIT_PASSED) {
        complain("cannot write the output: %s", strerror(errno));
        code = EXIT_NO_VERDICT;
    }
    code = ranks_conclude(code);
    bool is_reported = !report || world.rank != 0 ||
                       (output_may_replace(report, &report_output) &&
                        (report_write(report) ||
                         complain("cannot write %s: %s", options->report, strerror(errno))));
    free(report);
    if (keyboard_is_pending() && code != EXIT_INTERRUPTED) {
        complain("interrupted");
        return EXIT_INTERRUPTED;
    }
    return is_reported || code != EXIT_PASSED ? code : EXIT_NO_VERDICT;
}

int run_with_backend(const Options *options, Backend *backend) {
    json_set_alloc_funcs(xmalloc, free);
    kernel_set_threads((int)options->threads);
    if (!outputs_are_safe(options) || !ranks_join(options))
        return EXIT_NO_VERDICT;
    return ranks_leave(run_here(options, backend));
}
