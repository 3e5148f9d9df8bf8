#include "src/check/gather.h"

#include "capture/agreement/agreement.h"
#include "capture/promises.h"
#include "interp/host/host.h"
#include "interp/object/exception.h"
#include "interp/object/hooks.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/tensor/exchange.h"
#include "src/check/consequences.h"
#include "src/check/hidden_breaks.h"
#include "src/shared/failure.h"
#include "src/shared/findings/lessons.h"
#include "src/shared/formats/places.h"
#include "src/shared/misplaced.h"
#include "src/shared/program.h"
#include "src/shared/swallowed.h"

static void add(Findings *findings, CheckReason reason, Severity severity, Position at,
                char *message) {
    vec_push(findings, lesson_finding(lesson_of(reason), severity, at, message));
}

void gather_start(void) {
    program_hooks.defers_imports = true;
    hidden_breaks_start();
    consequences_start();
}

// A handler of a gap ran where Python or Paddle would not have run it.
static void add_swallowed(Findings *findings, bool has_failed) {
    static const struct {
        CheckReason reason;
        Severity severity;
    } fates[] = {
        [SWALLOWED_IMPORT] = {CHECK_UNSUPPORTED, SEVERITY_WARNING},
        [SWALLOWED_GAP] = {CHECK_UNSUPPORTED, SEVERITY_UNSUPPORTED},
        [SWALLOWED_PROMISE] = {CHECK_PROMISE, SEVERITY_ERROR},
        [SWALLOWED_TEST] = {CHECK_PROGRAM_FAILED, SEVERITY_NO_VERDICT},
    };
    VEC_EACH (it, &swallowed) {
        bool is_test = it->kind == SWALLOWED_TEST;
        if (is_test && has_failed)
            continue;
        add(findings, fates[it->kind].reason, fates[it->kind].severity, it->position,
            xformat("the program went on after %s%s", is_test ? "a test failed with " : "",
                    it->summary));
        vec_last(findings).cuts_run_short = it->kind == SWALLOWED_PROMISE;
    }
    swallowed_clear();
}

static void add_import_note(Findings *findings, CheckReason reason, const char *writer,
                            const char *program) {
    if (is_null(dict_get(as_object(vm.modules), NAME("_deferred"))))
        return;
    OWNED Value note = call_library("_deferred", writer, NO_ARGS);
    if (is_str(note))
        add(findings, reason, SEVERITY_NOTE, whole_file(program), xstrdup(str_text(note)));
    report_ignored_error("listing the imports that were put off");
}

static void add_ending(Findings *findings, Value exception, int code, Position at) {
    if (is_a(exception, &SystemExit)) {
        add(findings, CHECK_PROGRAM_FAILED, SEVERITY_NO_VERDICT, at,
            xformat("the program exited with code %d", code));
    } else if (exception_is_unsupported(exception)) {
        add(findings, CHECK_UNSUPPORTED, SEVERITY_UNSUPPORTED, at, exception_summary(exception));
    } else if (is_promise_error(exception, SOTTOS_PROMISE)) {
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
    char *misplaced = code == EXIT_PASSED ? misplaced_complaint() : NULL;
    run_exit_functions();

    Position at = whole_file(program);
    if (code != EXIT_PASSED) {
        at = exception_place(exception, program);
        add_ending(findings, exception, code, at);
    }
    if (host_failure)
        add(findings, CHECK_HOST, SEVERITY_NO_VERDICT, at, xstrdup(host_failure));
    if (world.failure && code == EXIT_PASSED)
        add(findings, CHECK_PROGRAM_FAILED, SEVERITY_NO_VERDICT, at,
            xformat("the program went on after a collective failed: %s", world.failure));
    if (misplaced)
        add(findings, CHECK_MISPLACED, SEVERITY_NO_VERDICT, at, misplaced);
    if (keyboard_is_pending() && code != EXIT_INTERRUPTED) {
        add(findings, CHECK_PROGRAM_FAILED, SEVERITY_NO_VERDICT, at, xstrdup("KeyboardInterrupt"));
        code = EXIT_INTERRUPTED;
    }
    add_swallowed(findings, code != EXIT_PASSED);
    add_import_note(findings, CHECK_NOT_INSTALLED, "absent_packages", program);
    add_import_note(findings, CHECK_WAITED, "late_imports", program);
    return code;
}

// Lends the file's text, from the first word of the line.
static const char *statement_at(Position at) {
    const char *text = source_at(at)->text;
    for (uint32_t line = 1; line < at.span.line && strchr(text, '\n'); line++)
        text = strchr(text, '\n') + 1;
    return text + strspn(text, " \t");
}

static void add_break(Findings *findings, const BreakEvent *event) {
    Lesson lesson = lesson_of_break(event->reason, event->detail);
    if (event->reason == BREAK_TENSOR_BRANCH && !*event->detail)
        lesson = lesson_of_break(event->reason, statement_at(event->calls.items[0]));
    Finding finding =
        lesson_finding(lesson, SEVERITY_ERROR, event->calls.items[0],
                       *event->detail ? xformat("%s (%s)", lesson.meaning, event->detail)
                                      : xstrdup(lesson.meaning));
    for (size_t i = 1; i < event->calls.count; i++)
        vec_push(&finding.calls, event->calls.items[i]);
    if (break_follows(event))
        mark_as_following(&finding);
    finding.count = event->count;
    finding.subject = source_text(finding.position);
    vec_push(findings, finding);
}

static void add_fallback(Findings *findings, const FallbackEvent *event) {
    Lesson lesson = lesson_of_fallback(event->reason);
    Finding finding =
        lesson_finding(lesson, SEVERITY_ERROR, event->position, xstrdup(lesson.meaning));
    if (fallback_follows(event))
        mark_as_following(&finding);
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
