#include "src/check/gather.h"

#include "capture/agreement/agreement.h"
#include "interp/host/host.h"
#include "interp/object/exception.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/vm/hooks.h"
#include "src/check/hidden_breaks.h"
#include "src/check/lessons.h"
#include "src/check/places.h"
#include "src/failure.h"
#include "src/program.h"

// Something that Sotto lacks, of which a handler was told.
typedef struct {
    Position position;
    char *message;
    bool is_import;
} Lack;

static VEC(Lack) lacks;

static void add(Findings *findings, CheckReason reason, Severity severity, Position at,
                char *message) {
    vec_push(findings, lesson_finding(lesson_of(reason), severity, at, message));
}

static Lack *lack_at(Position at) {
    VEC_EACH (lack, &lacks)
        if (compare_positions(lack->position, at) == 0)
            return lack;
    return NULL;
}

// One that never reached the user's code is the library's own business. A program may well do
// without a module, as it would under Python.
static void note_lack(Value exception) {
    TracePause pause = trace_pause();
    Position at = exception_is_unsupported(exception) && !is_a(exception, &ModuleNotFoundError)
                      ? exception_position(exception)
                      : (Position){0};
    if (at.file && !lack_at(at))
        vec_push(&lacks, (Lack){at, exception_summary(exception), is_a(exception, &ImportError)});
    trace_continue(pause);
}

void gather_start(void) {
    program_hooks.catching = note_lack;
    program_hooks.defers_imports = true;
    hidden_breaks_start();
}

// The handler ran where Python or Paddle would not have run it.
static void add_caught_lacks(Findings *findings, Position uncaught) {
    VEC_EACH (lack, &lacks) {
        if (compare_positions(lack->position, uncaught) != 0)
            add(findings, CHECK_UNSUPPORTED,
                lack->is_import ? SEVERITY_WARNING : SEVERITY_UNSUPPORTED, lack->position,
                xformat("the program went on after %s", lack->message));
        free(lack->message);
    }
    vec_free(&lacks);
}

static void add_absent_packages(Findings *findings, const char *program) {
    if (is_null(dict_get(as_object(vm.modules), NAME("_deferred"))))
        return;
    OWNED Value note = call_library("_deferred", "absent_packages", NO_ARGS);
    if (is_str(note))
        add(findings, CHECK_NOT_INSTALLED, SEVERITY_NOTE, whole_file(program),
            xstrdup(str_text(note)));
    report_ignored_error("listing the packages that are not installed");
}

static bool is_broken_promise(Value exception) {
    Value module = dict_get(as_object(vm.modules), NAME("sotto"));
    OWNED Value class = is_given(module) ? find_attr(module, NAME("BrokenPromise")) : NULL_VALUE;
    return is_type(class) && is_a(exception, as_object(class));
}

static void add_ending(Findings *findings, Value exception, int code, Position at) {
    if (is_a(exception, &SystemExit)) {
        add(findings, CHECK_PROGRAM_FAILED, SEVERITY_NO_VERDICT, at,
            xformat("the program exited with code %d", code));
    } else if (exception_is_unsupported(exception)) {
        add(findings, CHECK_UNSUPPORTED, SEVERITY_UNSUPPORTED, at, exception_summary(exception));
    } else if (is_broken_promise(exception)) {
        add(findings, CHECK_PROMISE, SEVERITY_ERROR, at, exception_summary(exception));
        vec_last(findings).cuts_run_short = true;
    } else if (!events.backend_error && !host_failure) {
        add(findings, CHECK_PROGRAM_FAILED, SEVERITY_NO_VERDICT, at, exception_summary(exception));
    }
}

// Where a break is what needed the data, that break is verdict enough.
void gather_early_stop(Findings *findings, const DataNeeded *needed) {
    add(findings, CHECK_DATA_NEEDED, events.break_count ? SEVERITY_ERROR : SEVERITY_NO_VERDICT,
        needed->position,
        xformat("%s needs a tensor's elements, which --shapes-only leaves out, so the rest went "
                "unchecked",
                needed->reader));
    vec_last(findings).cuts_run_short = true;
}

int gather_ending(Findings *findings, const char *program) {
    OWNED Value exception = error_take();
    if (!is_null(exception))
        error_restore(retain(exception));
    int code = conclude();
    run_exit_functions();

    Position at = whole_file(program);
    if (code != EXIT_PASSED) {
        at = exception_place(exception, program);
        add_ending(findings, exception, code, at);
    }
    if (host_failure)
        add(findings, CHECK_HOST, SEVERITY_NO_VERDICT, at, xstrdup(host_failure));
    add_caught_lacks(findings, at);
    add_absent_packages(findings, program);
    return code;
}

static void add_break(Findings *findings, const BreakEvent *event) {
    Lesson lesson = lesson_of_break(event->reason, event->detail);
    Finding finding =
        lesson_finding(lesson, SEVERITY_ERROR, event->calls.items[0],
                       *event->detail ? xformat("%s (%s)", lesson.meaning, event->detail)
                                      : xstrdup(lesson.meaning));
    for (size_t i = 1; i < event->calls.count; i++)
        vec_push(&finding.calls, event->calls.items[i]);
    finding.count = event->count;
    finding.subject = source_text(finding.position);
    vec_push(findings, finding);
}

static void add_fallback(Findings *findings, const FallbackEvent *event) {
    Lesson lesson = lesson_of_fallback(event->reason);
    Finding finding =
        lesson_finding(lesson, SEVERITY_ERROR, event->position, xstrdup(lesson.meaning));
    finding.count = event->count;
    finding.subject = source_text(finding.position);
    vec_push(findings, finding);
}

void gather_events(Findings *findings, const char *program) {
    VEC_EACH (event, &events.breaks)
        if ((*event)->count)
            add_break(findings, *event);
    VEC_EACH (event, &events.fallback_sites)
        add_fallback(findings, event);
    VEC_EACH (it, &disagreements)
        add(findings, CHECK_MISMATCH, SEVERITY_MISMATCH, it->position, xstrdup(it->message));
    if (events.mismatches > disagreements.count)
        add(findings, CHECK_MISMATCH, SEVERITY_MISMATCH, whole_file(program),
            xstrdup("captured and eager results differ in a comparison that the program made"));
    if (events.backend_error)
        add(findings, CHECK_BACKEND, SEVERITY_NO_VERDICT, whole_file(program),
            xstrdup(events.backend_error));
}
