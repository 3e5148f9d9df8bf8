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
#include "src/frameworks/common/judging/sightings.h"
#include "src/frameworks/paddle/verdict/cache.h"
#include "src/frameworks/paddle/verdict/fixes.h"
#include "src/frameworks/paddle/verdict/rules.h"
#include "src/shared/findings/lessons.h"
#include "src/shared/formats/places.h"

static Position first_place; // that Paddle would translate

static void note(const char *construct, Position at) {
    const PaddleRule *rule = paddle_rule(construct);
    first_place = first_place.file ? first_place : at;
    if (!rule || rule->outcome != PADDLE_PASSES)
        add_sighting(construct, rule, at);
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
    return !sighting->rule && is_same_place && starts_with(sighting->what, DETAIL);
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
            return strcmp(sighting->what, CACHE_FULL) == 0;
    return false;
}

static Finding unknown_finding(const Sighting *sighting) {
    Lesson lesson = lesson_of(CHECK_PADDLE_UNKNOWN);
    const char *why = "has never been measured under Paddle";
    if (strcmp(sighting->what, FULL_GRAPH) == 0) {
        why = "selects Paddle's converter of source, which Sotto does not predict";
        lesson.fix = paddle_fix(FULL_GRAPH) ?: lesson.fix;
    }
    return lesson_finding(lesson, SEVERITY_WARNING, sighting->position,
                          xformat("`%s` %s", sighting->what, why));
}

static Finding finding_of(const Sighting *sighting) {
    const PaddleRule *rule = sighting->rule;
    if (!rule)
        return unknown_finding(sighting);
    Lesson lesson = lesson_of(CHECK_PADDLE);
    lesson.fix = paddle_fix(sighting->what) ?: lesson.fix;
    return lesson_finding(lesson, SEVERITY_ERROR, sighting->position,
                          xformat("%s: on `%s`, Paddle %s", rule->reason, sighting->what,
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

static void add_findings(Findings *findings) {
    note_variables();
    shadow_add_retranslations(findings, CHECK_PADDLE_RETRANSLATION, hints);
    VEC_EACH (sighting, &sightings)
        if (!follows_failure(sighting) && !is_sottos_too(sighting))
            report_sighting(sighting, finding_of(sighting), findings);
    forget_sightings();
}

static void withhold(Findings *findings) {
    withhold_for_unknowns(findings, lesson_of(CHECK_PADDLE_UNKNOWN).code);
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
    .translations = shadow_translations,
};
