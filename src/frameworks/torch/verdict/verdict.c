// Dynamo's verdict, for `sotto check`: what in a program `torch.compile` would not capture.
//
// Whenever Dynamo would compile (cache.h), a dry run of the tracer follows it (watch.h), with its
// symbolic numbers and its guards (guards.h). The rules are Python, in `lib/_dynamo_rules`. They
// run within that trace, and see each instruction's operands before it does.
#include "capture/events.h"
#include "src/frameworks/common/framework.h"
#include "src/frameworks/common/judging/shadow.h"
#include "src/frameworks/common/judging/sightings.h"
#include "src/frameworks/torch/verdict/cache.h"
#include "src/shared/formats/places.h"

static const char *const hints[MISS_KIND_COUNT] = {
    [MISS_SIZE] = "pad to one size, or mark it with `torch._dynamo.mark_dynamic`; a size of 0 or 1 "
                  "is always compiled apart",
    [MISS_NUMBER] = "keep the number in a tensor; Dynamo never makes symbolic an int in a global "
                    "or a module, nor the length of a list",
    [MISS_STRUCTURE] = "keep the same length or keys on every call, or stack the items",
};

// Mending that may well mend this. Sotto's break is what a dry run ends at.
static bool follows_failure(const Sighting *sighting) {
    const Position *at = &sighting->position;
    for (const Sighting *other = sightings.items; other < sighting; other++)
        if (other->position.file == at->file && other->position.span.line == at->span.line &&
            (other->rule || !sighting->rule))
            return true;
    VEC_EACH (event, &events.breaks)
        if (!sighting->rule && (*event)->count && same_place((*event)->calls.items[0], *at))
            return !dynamo_excuses(*at);
    return false;
}

static Finding finding_of(const Sighting *sighting) {
    Lesson lesson = lesson_of(sighting->rule ? CHECK_DYNAMO : CHECK_DYNAMO_UNKNOWN);
    const char *fix = sighting->rule;
    lesson.fix = fix && *fix ? fix : lesson.fix;
    return lesson_finding(lesson, fix ? SEVERITY_ERROR : SEVERITY_WARNING, sighting->position,
                          xstrdup(sighting->what));
}

static void add_findings(Findings *findings) {
    shadow_add_retranslations(findings, CHECK_DYNAMO_RETRANSLATION, hints);
    VEC_EACH (sighting, &sightings)
        if (!follows_failure(sighting))
            report_sighting(sighting, finding_of(sighting), findings);
}

static void withhold(Findings *findings) {
    withhold_for_unknowns(findings, lesson_of(CHECK_DYNAMO_UNKNOWN).code);
}

extern const LibraryFile torch_probe_library[];

Judge dynamo_judge = {
    .name = "dynamo",
    .package = "torch",
    .title = "PyTorch",
    .version = "2.16.0",
    .probe = torch_probe_library,
    .start = dynamo_judge_all,
    .add_findings = add_findings,
    .withhold = withhold,
    .translations = shadow_translations,
    .excuses = dynamo_excuses,
};
