#include "src/check/judges.h"

#include "capture/events.h"
#include "interp/object/error.h"
#include "interp/object/hooks.h"
#include "interp/object/str.h"
#include "src/check/budgets.h"
#include "src/shared/findings/lessons.h"
#include "src/shared/formats/places.h"
#include "src/shared/formats/terminal.h"

#define X(name) &name##_judge,
Judge *const judges[] = {JUDGES(X) NULL};
#undef X

const Judge *judge_named(const char *name) {
    Judge *const *judge = judges;
    while (*judge && strcmp((*judge)->name, name) != 0)
        judge++;
    return *judge;
}

bool judges_agree(bool confirms) {
    bool can_confirm = false;
    for (Judge *const *judge = judges; *judge; judge++) {
        const char *name = (*judge)->name;
        if ((*judge)->is_declined && (*judge)->is_asked)
            return complain("--%s and --no-%s contradict each other", name, name);
        if ((*judge)->is_declined && confirms)
            return complain("--confirm and --no-%s contradict each other", name);
        can_confirm |= (*judge)->probe != NULL;
    }
    return !confirms || can_confirm || complain("--confirm has no framework to ask in this build");
}

static const Judge *in_force;
static bool (*earlier_hook)(Dict *globals);

static bool start_if_framework(Dict *globals) {
    Value name = in_force ? NULL_VALUE : dict_get(globals, NAME("__name__"));
    for (Judge *const *judge = judges; *judge && is_str(name) && !in_force; judge++) {
        if (!(*judge)->is_declined && strcmp(str_text(name), (*judge)->package) == 0) {
            in_force = *judge;
            in_force->start();
            if (in_force->translations)
                budgets_start(in_force);
        }
    }
    return !error_pending() && (!earlier_hook || earlier_hook(globals));
}

void judges_start(void) {
    earlier_hook = program_hooks.ran;
    program_hooks.ran = start_if_framework;
}

const Judge *judge_in_force(void) {
    return in_force;
}

static bool repeats_a_break(const Finding *finding) {
    VEC_EACH (event, &events.breaks)
        if ((*event)->count && compare_positions((*event)->calls.items[0], finding->position) == 0)
            return finding->severity == SEVERITY_ERROR;
    return false;
}

static void excuse(const Judge *judge, Finding *finding) {
    if (finding->severity != SEVERITY_ERROR || !finding->subject ||
        !judge->excuses(finding->position))
        return;
    char *message = xformat("%s; but %s captures this", finding->message, judge->title);
    free(finding->message);
    free(finding->fix);
    free(finding->subject);
    finding->message = message;
    finding->fix = finding->subject = NULL;
    finding->severity = SEVERITY_NOTE;
}

// A run that stopped for want of data has failed only if some break still stands.
static void excuse_all(const Judge *judge, Findings *findings) {
    bool breaks = false;
    VEC_EACH (finding, findings) {
        excuse(judge, finding);
        breaks |= finding->severity == SEVERITY_ERROR && finding->subject;
    }
    VEC_EACH (finding, findings)
        if (!breaks && finding->code == lesson_of(CHECK_DATA_NEEDED).code)
            finding->severity = SEVERITY_NO_VERDICT;
}

void judge_add_findings(const Judge *judge, Findings *findings) {
    Findings own = {0}, repeats = {0};
    if (judge->excuses)
        excuse_all(judge, findings);
    judge->add_findings(&own);
    VEC_EACH (finding, &own) {
        Findings *list = repeats_a_break(finding) ? &repeats : findings;
        vec_push(list, *finding);
    }
    findings_free(&repeats);
    vec_free(&own);
    budgets_add_findings(findings);
}
