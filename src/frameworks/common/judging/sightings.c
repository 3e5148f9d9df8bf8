#include "src/frameworks/common/judging/sightings.h"

#include "interp/vm/frame.h"
#include "src/shared/formats/places.h"

Sightings sightings;

void add_sighting(const char *what, const void *rule, Position at) {
    VEC_EACH (known, &sightings)
        if (known->what == what && compare_positions(known->position, at) == 0)
            return;
    Sighting sighting = {what, rule, at};
    for (const Frame *frame = vm.frame; frame; frame = frame->caller) {
        Position call = code_position(frame->code, frame->pc);
        if (!is_library(frame->code) && (sighting.calls.count || compare_positions(call, at) != 0))
            vec_push(&sighting.calls, call);
    }
    vec_push(&sightings, sighting);
}

void report_sighting(const Sighting *sighting, Finding finding, Findings *findings) {
    VEC_EACH (call, &sighting->calls)
        vec_push(&finding.calls, *call);
    finding.subject = source_text(finding.position);
    vec_push(findings, finding);
}

void forget_sightings(void) {
    VEC_EACH (sighting, &sightings)
        vec_free(&sighting->calls);
    vec_free(&sightings);
}

void withhold_for_unknowns(Findings *findings, const char *code) {
    if (findings_exit_code(findings) != EXIT_PASSED)
        return;
    VEC_EACH (finding, findings)
        if (strcmp(finding->code, code) == 0 && !finding->is_accepted)
            finding->severity = SEVERITY_NO_VERDICT;
}
