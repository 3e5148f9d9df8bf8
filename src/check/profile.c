#include "src/check/profile.h"

#include "capture/observer.h"
#include "capture/promises.h"
#include "interp/object/exception.h"
#include "interp/object/function.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "src/check/consequences.h"
#include "src/check/judges.h"
#include "src/check/variations.h"
#include "src/shared/failure.h"
#include "src/shared/findings/lessons.h"
#include "src/shared/formats/places.h"
#include "src/shared/progress.h"
#include "src/shared/swallowed.h"

// The misses at one source of one function, and those that merely followed from them.
typedef struct {
    const Code *code;                  // only its address is used
    Miss first;                        // lent by `events.misses`
    VEC(const char *) values;          // what was expected, and then what each miss found
    VEC(const Variation *) variations; // of the functions that missed
    size_t count, following;           // its misses, and those of them that follow from a break
    double seconds;
    size_t latest_call;
    Miss latest;
} Cause;

typedef struct {
    size_t function; // an index into `function_profiles`
    size_t number;   // counts all calls, from 1
    size_t judged;   // the judge's count for its code, as it began
} Call;

FunctionProfiles function_profiles;
static VEC(Cause) causes;
static VEC(Call) calls;

static struct {
    double start; // 0 between translations
    Cause *cause; // NULL unless it follows a miss
} translation;

static FunctionProfile *current_function(void) {
    return &function_profiles.items[vec_last(&calls).function];
}

// A decorator's wrapper goes by the name that it took, and a method of the library by its object.
static const char *name_of_call(const Frame *frame) {
    const Bytecode *code = frame->code->bytecode;
    if (!is_library(frame->code) || !code->positional_count ||
        strcmp(code->variables[0].name, "self") != 0) {
        const Function *function = as_object(frame->slots[SLOT_FUNCTION]);
        return str_text(str_intern(str_text(function->qualified_name)));
    }
    char *name = xformat("%s.%s", type_name(frame->slots[FIRST_VARIABLE]), code->name);
    Value interned = str_intern(name);
    free(name);
    return str_text(interned);
}

static size_t judged_so_far(const Code *code) {
    const Judge *judge = judge_in_force();
    return judge && judge->translations ? judge->translations(code) : 0;
}

static void begin_call(const Frame *frame) {
    static size_t call_count;
    const char *name = name_of_call(frame);
    size_t i = 0;
    while (i < function_profiles.count && (function_profiles.items[i].code != frame->code ||
                                           function_profiles.items[i].name != name))
        i++;
    if (i == function_profiles.count) {
        Position at = is_library(frame->code) ? current_position() : code_position(frame->code, 0);
        vec_push(&function_profiles,
                 (FunctionProfile){name, at, as_object(retain(value_of(frame->code)))});
    }
    function_profiles.items[i].calls++;
    vec_push(&calls, (Call){i, ++call_count, judged_so_far(frame->code)});
}

// A gap or a broken promise has a finding of its own, and an exit is no failure.
static void note_failure(FunctionProfile *function, Value exception) {
    if (!is_a(exception, &Exception) || exception_is_unsupported(exception) ||
        is_promise_error(exception, SOTTOS_PROMISE) || function->failures++)
        return;
    Position at = exception_position(exception);
    char *summary = exception_summary(exception);
    function->failure = str_text(str_intern(summary));
    function->failure_position = at.file ? at : function->position;
    free(summary);
}

static void end_call(const Frame *frame) {
    Value exception = error_take();
    if (!is_null(exception)) {
        note_failure(current_function(), exception);
        error_restore(exception);
    }
    FunctionProfile *function = current_function();
    function->judged_translations += judged_so_far(function->code) - vec_last(&calls).judged;
    calls.count--;
}

// When an input changes, the entries that resume after each break miss as well, each under its own
// name for the same change.
static bool follows_from(const Miss *miss, const Frame *frame, const Cause *cause) {
    return frame->pc != 0 && cause->latest_call == vec_last(&calls).number &&
           cause->first.kind == miss->kind && miss->kind != MISS_FLAG &&
           miss->kind != MISS_COMPARISON && strcmp(cause->latest.was, miss->was) == 0 &&
           strcmp(cause->latest.now, miss->now) == 0 && cause->latest.object == miss->object;
}

static Cause *cause_of(const Miss *miss, const Frame *frame) {
    Cause *own = NULL;
    VEC_EACH (cause, &causes)
        if (cause->code == frame->code && strcmp(cause->first.source, miss->source) == 0)
            own = cause;
    VEC_EACH (cause, &causes)
        if (!own && follows_from(miss, frame, cause))
            return cause;
    if (!own) {
        vec_push(&causes, (Cause){frame->code, *miss});
        own = &vec_last(&causes);
        vec_push(&own->values, miss->was);
    }
    vec_push(&own->values, miss->now);
    own->latest_call = vec_last(&calls).number;
    own->latest = *miss;
    return own;
}

static void note_miss(const Miss *miss, const Frame *frame) {
    translation.cause = cause_of(miss, frame);
    translation.cause->count++;
    translation.cause->following += miss_follows(frame);
    const Variation *variation = current_variation();
    VEC_EACH (known, &translation.cause->variations)
        if (*known == variation)
            return;
    vec_push(&translation.cause->variations, variation);
}

static void begin_trace(const Frame *frame) {
    translation.start = translation.start ?: seconds_now();
}

static void end_translation(const Entry *entry, const Frame *frame) {
    double seconds = seconds_now() - translation.start;
    if (translation.cause)
        translation.cause->seconds += seconds;
    translation.cause = NULL;
    translation.start = 0;

    size_t ops = 0;
    VEC_EACH (node, &program_graph(entry->program)->nodes)
        ops += node->kind == NODE_OP;
    FunctionProfile *function = current_function();
    function->seconds += seconds;
    if (entry->is_variant)
        return;
    function->translations += !entry->breaks || entry->reason != BREAK_FALLBACK;
    function->graphs += ops > 0;
    function->ops += ops;
}

static void note_run(const Entry *entry, const Frame *start, bool is_hit) {
    current_function()->hits += is_hit;
}

void profile_start(void) {
    static Observer observer = {.call_began = begin_call,
                                .call_ended = end_call,
                                .missed = note_miss,
                                .trace_began = begin_trace,
                                .compiled = end_translation,
                                .entry_ran = note_run};
    observe(&observer);
}

// Such a value is a Python number only because of the break, so no other hint would help.
static void blame_break_for(Finding *retranslation, const Findings *findings) {
    VEC_EACH (other, findings) {
        if (other->severity == SEVERITY_ERROR && other->subject &&
            other->position.file == retranslation->position.file &&
            strcmp(other->subject, retranslation->subject) == 0) {
            free(retranslation->fix);
            retranslation->fix = xformat("fix the break on line %u, which this value comes from",
                                         other->position.span.line);
            return;
        }
    }
}

void profile_add_failures(Findings *findings) {
    VEC_EACH (function, &function_profiles)
        if (function->failures == function->calls)
            vec_push(findings, lesson_finding(lesson_of(CHECK_ALWAYS_RAISED), SEVERITY_NO_VERDICT,
                                              function->failure_position,
                                              xformat("every call of %s raised; the first, %s",
                                                      function->name, function->failure)));
}

void profile_add_findings(Findings *findings) {
    VEC_EACH (cause, &causes) {
        Finding finding =
            lesson_finding(lesson_of_miss(cause->first.kind, cause->values.count > 2),
                           SEVERITY_WARNING, cause->first.position,
                           describe_changes(cause->count, cause->first.source, cause->values.items,
                                            cause->values.count));
        finding.count = cause->count;
        finding.seconds = cause->seconds;
        finding.subject = xstrdup(cause->first.source);
        VEC_EACH (variation, &cause->variations)
            vec_push(&finding.variations, *variation);
        if (cause->following == cause->count)
            mark_as_following(&finding);
        blame_break_for(&finding, findings);
        vec_push(findings, finding);
    }
}
