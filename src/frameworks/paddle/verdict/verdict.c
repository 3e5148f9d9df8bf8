// Paddle's verdict, for `sotto check`: what in a program Paddle's SOT would not capture.
//
// Whenever Paddle would translate (cache.h), a dry run of the tracer follows it (watch.h), with its
// symbolic numbers (sizes.h, inference.h) and its guards (guards.h). Each instruction (step.h) is
// reduced to constructs (constructs.h), and each of those is looked up among the rules that were
// learnt by running Paddle (rules.h). One that has no rule leaves the check without a verdict.
#include "interp/object/exception.h"
#include "interp/object/interpreter.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "src/frameworks/common/framework.h"
#include "src/frameworks/paddle/verdict/cache.h"
#include "src/frameworks/paddle/verdict/fixes.h"
#include "src/frameworks/paddle/verdict/rules.h"
#include "src/shared/findings/lessons.h"
#include "src/shared/formats/places.h"

// A place with a construct that is not known to pass.
typedef struct {
    const char *construct;
    const PaddleRule *rule; // NULL if it is unknown
    Position position;
    VEC(Position) calls; // when it was first traced, innermost first
} Sighting;

static VEC(Sighting) sightings;
static Position first_place; // that Paddle would translate

static void note(const char *construct, Position at) {
    const PaddleRule *rule = paddle_rule(construct);
    first_place = first_place.file ? first_place : at;
    if (rule && rule->outcome == PADDLE_PASSES)
        return;
    VEC_EACH (known, &sightings)
        if (known->construct == construct && compare_positions(known->position, at) == 0)
            return;
    Sighting sighting = {construct, rule, at};
    for (const Frame *frame = vm.frame; frame; frame = frame->caller) {
        Position call = code_position(frame->code, frame->pc);
        if (!is_library(frame->code) && (sighting.calls.count || compare_positions(call, at) != 0))
            vec_push(&sighting.calls, call);
    }
    vec_push(&sightings, sighting);
}

// The variables that change what Paddle captures. The rules hold for their defaults, which go by
// these spellings.
static const char ON[] = " 1 y yes t true on ", OFF[] = " 0 n no f false off ";
static const struct {
    const char *name, *usual;
} variables[] = {
    {"ENABLE_FALL_BACK", ON},
    {"ENV_SOT_TRACE_NUMPY", ON},
    {"SOT_ALLOW_DYNAMIC_SHAPE", ON},
    {"SOT_BREAK_GRAPH_ON_GET_SYMBOLIC_VALUE", OFF},
    {"SOT_ENABLE_0_SIZE_FALLBACK", ON},
    {"SOT_FORCE_FALLBACK_SIR_IDS", "  "},
    {"SOT_SPECIALIZED_DIM_NUMBERS", " 0 "},
    {"SOT_UNSAFE_CACHE_FASTPATH", OFF},
    {"SOT_WITH_CONTROL_FLOW", ON},
};

// The program may have set them, in `os.environ`.
static void note_variables(void) {
    for (size_t i = 0; first_place.file && i < COUNT_OF(variables); i++) {
        OWNED Value value = call_library("os", "getenv", ARGS(str_intern(variables[i].name)));
        report_ignored_error("reading the environment");
        if (!is_str(value))
            continue;
        OWNED Value word = str_printf(" %s ", str_text(value));
        OWNED Value setting = str_printf("%s=%s", variables[i].name, str_text(value));
        if (!strcasestr(variables[i].usual, str_text(word)))
            note(str_text(str_intern(str_text(setting))), first_place);
    }
}

static void start(void) {
    paddle_cache_start(note);
}

// One unknown is enough for a call of an op, which may have dozens of details.
static bool follows_on_its_line(const Sighting *sighting, const Sighting *other) {
    bool is_same_place = compare_positions(other->position, sighting->position) == 0;
    if (other->rule)
        return !sighting->rule || is_same_place;
    return !sighting->rule && is_same_place && starts_with(sighting->construct, DETAIL);
}

// Where one construct of a line fails, those after it are usually its consequences: a `with` after
// the making of its manager, a loop over what `sorted` gave. They show once the first is mended.
static bool follows_failure(const Sighting *sighting) {
    for (const Sighting *other = sightings.items; other < sighting; other++)
        if (other->position.file == sighting->position.file &&
            other->position.span.line == sighting->position.span.line &&
            follows_on_its_line(sighting, other))
            return true;
    return false;
}

static bool is_sottos_too(const Sighting *sighting) {
    Position start = sighting->calls.count ? sighting->calls.items[0] : sighting->position;
    VEC_EACH (event, &events.fallback_sites)
        if (event->reason == FALLBACK_CACHE_FULL && same_place(event->position, start))
            return strcmp(sighting->construct, CACHE_FULL) == 0;
    return false;
}

static Finding unknown_finding(const Sighting *sighting) {
    Lesson lesson = lesson_of(CHECK_PADDLE_UNKNOWN);
    const char *why = "has never been measured under Paddle";
    if (strcmp(sighting->construct, FULL_GRAPH) == 0) {
        why = "selects Paddle's converter of source, which Sotto does not predict";
        lesson.fix = paddle_fix(FULL_GRAPH) ?: lesson.fix;
    }
    return lesson_finding(lesson, SEVERITY_WARNING, sighting->position,
                          xformat("`%s` %s", sighting->construct, why));
}

static Finding finding_of(const Sighting *sighting) {
    const PaddleRule *rule = sighting->rule;
    if (!rule)
        return unknown_finding(sighting);
    Lesson lesson = lesson_of(CHECK_PADDLE);
    lesson.fix = paddle_fix(sighting->construct) ?: lesson.fix;
    return lesson_finding(lesson, SEVERITY_ERROR, sighting->position,
                          xformat("%s: on `%s`, Paddle %s", rule->reason, sighting->construct,
                                  paddle_outcomes[rule->outcome]));
}

static const char *const hints[MISS_KIND_COUNT] = {
    [MISS_SIZE] = "pad to one size, or use this one only in arithmetic, branches and shapes",
    [MISS_NUMBER] = "pass the number as a tensor; Paddle makes symbolic only a positive int that "
                    "is no global, and only while Python does not need its value",
    [MISS_STRUCTURE] = "keep the same length or keys on every call, or stack the items",
    [MISS_IDENTITY] = "use the same object on every call, or capture the function that calls them "
                      "all",
};

static void add_retranslations(const PaddleFunction *function, Findings *findings) {
    VEC_EACH (misses, &function->misses) {
        const Miss *first = &misses->first;
        Lesson lesson = lesson_of(CHECK_PADDLE_RETRANSLATION);
        lesson.fix = hints[first->kind] ?: lesson_of_miss(first->kind, false).fix;
        size_t count = misses->values.count - 1;
        Finding finding =
            lesson_finding(lesson, SEVERITY_WARNING, first->position,
                           describe_changes(count, first->source, misses->values.items, count + 1));
        finding.count = count;
        finding.subject = xstrdup(first->source);
        vec_push(findings, finding);
    }
}

static void add_findings(Findings *findings) {
    note_variables();
    VEC_EACH (function, &paddle_functions)
        if (!function->is_broken)
            add_retranslations(function, findings);
    VEC_EACH (sighting, &sightings) {
        if (follows_failure(sighting) || is_sottos_too(sighting))
            continue;
        Finding finding = finding_of(sighting);
        VEC_EACH (call, &sighting->calls)
            vec_push(&finding.calls, *call);
        finding.subject = source_text(finding.position);
        vec_push(findings, finding);
    }
    VEC_EACH (sighting, &sightings)
        vec_free(&sighting->calls);
    vec_free(&sightings);
}

static void withhold(Findings *findings) {
    if (findings_exit_code(findings) != EXIT_PASSED)
        return;
    const char *unknown = lesson_of(CHECK_PADDLE_UNKNOWN).code;
    VEC_EACH (finding, findings)
        if (strcmp(finding->code, unknown) == 0 && !finding->is_accepted)
            finding->severity = SEVERITY_NO_VERDICT;
}

extern const LibraryFile paddle_probe_library[];

Judge paddle_judge = {
    .name = "paddle",
    .package = "paddle",
    .title = "Paddle",
    .version = "3.3.1",
    .probe = paddle_probe_library,
    .start = start,
    .add_findings = add_findings,
    .withhold = withhold,
    .translations = paddle_translations,
};
