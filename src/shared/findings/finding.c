#include "src/shared/findings/finding.h"

#include "interp/base/buffer.h"

#include "src/shared/formats/places.h"

#define X(constant, label, exit_code) label,
const char *const severity_labels[] = {SEVERITIES(X)};
#undef X

void findings_free(Findings *findings) {
    VEC_EACH (finding, findings) {
        free(finding->message);
        free(finding->fix);
        free(finding->subject);
        vec_free(&finding->calls);
        vec_free(&finding->variations);
    }
    vec_free(findings);
}

static int compare_findings(const void *left, const void *right) {
    const Finding *a = left, *b = right;
    return (int)b->severity - (int)a->severity
               ?: compare_positions(a->position, b->position)
               ?: strcmp(a->code, b->code) ?: strcmp(a->message, b->message);
}

void findings_sort(Findings *findings) {
    if (findings->count)
        qsort(findings->items, findings->count, sizeof(Finding), compare_findings);
}

size_t findings_count(const Findings *findings, Severity severity) {
    size_t count = 0;
    VEC_EACH (finding, findings)
        count += finding->severity == severity && !finding->is_accepted;
    return count;
}

ExitCode findings_exit_code(const Findings *findings) {
#define X(constant, label, exit_code) exit_code,
    static const ExitCode exit_codes[] = {SEVERITIES(X)};
#undef X
    Severity gravest = SEVERITY_NOTE;
    VEC_EACH (finding, findings)
        if (!finding->is_accepted && finding->severity > gravest)
            gravest = finding->severity;
    return exit_codes[gravest];
}

bool findings_are_complete(const Findings *findings) {
    VEC_EACH (finding, findings)
        if (finding->cuts_run_short || finding->severity > SEVERITY_ERROR)
            return false;
    return true;
}

char *describe_changes(size_t times, const char *source, const char *const *values, size_t count) {
    enum { MOST_SHOWN = 6 };
    Buffer text = {0};
    buffer_printf(&text, "%zu× %s: ", times, source);
    for (size_t i = 0; i + 1 < count && i < MOST_SHOWN; i++)
        buffer_printf(&text, "%s → ", i == MOST_SHOWN - 1 && i + 2 < count ? "…" : values[i]);
    buffer_add_text(&text, values[count - 1]);
    return buffer_take(&text);
}
