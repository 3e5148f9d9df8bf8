// A check's outcome for people: findings as a compiler prints errors, a table, and a last line.
#include <utf8proc.h>

#include "capture/agreement/agreement.h"
#include "capture/capture.h"
#include "interp/modules/stream.h"
#include "interp/object/exception.h"
#include "interp/tensor/exchange.h"
#include "src/check/profile.h"
#include "src/check/render.h"
#include "src/shared/findings/lessons.h"
#include "src/shared/formats/places.h"
#include "src/shared/formats/terminal.h"

enum { MOST_CALLS_SHOWN = 8, MOST_NOTES_SHOWN = 10 };

typedef struct {
    Buffer text;
    bool has_colour;
} Page;

static const char BOLD[] = "1", RED[] = "1;31", GREEN[] = "1;32", YELLOW[] = "1;33",
                  CYAN[] = "1;36", PLAIN[] = "0";

static void set_style(Page *page, const char *style) {
    if (page->has_colour)
        buffer_printf(&page->text, "\033[%sm", style);
}

static void add_styled(Page *page, const char *style, const char *text) {
    set_style(page, style);
    buffer_add_text(&page->text, text);
    set_style(page, PLAIN);
}

// Names and messages come from the program. They stay on their line, and send the terminal nothing.
static void add_on_one_line(Buffer *out, const char *text) {
    for (; *text; text++) {
        if (*text == '\n')
            buffer_add_text(out, "\\n");
        else
            buffer_printf(out, (unsigned char)*text < ' ' ? "\\x%02x" : "%c", *text);
    }
}

static void add_safe_place(Buffer *out, Position at) {
    Buffer place = {0};
    add_place(&place, at);
    add_on_one_line(out, buffer_text(&place));
    vec_free(&place);
}

static void add_counted(Buffer *out, size_t count, const char *noun) {
    buffer_printf(out, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

static void add_duration(Buffer *out, double seconds) {
    if (seconds >= 1)
        buffer_printf(out, "%.2f s", seconds);
    else
        buffer_printf(out, "%.*f ms", seconds < 0.0001 ? 2 : seconds < 0.01, seconds * 1000);
}

static const char *style_of(const Finding *finding) {
    return finding_fails(finding)                                       ? RED
           : finding->severity == SEVERITY_NOTE || finding->is_accepted ? CYAN
                                                                        : YELLOW;
}

static void add_heading(Page *page, const Finding *finding) {
    set_style(page, BOLD);
    add_safe_place(&page->text, finding->position);
    buffer_add_text(&page->text, ": ");
    add_styled(page, style_of(finding),
               finding->is_accepted ? "accepted" : severity_labels[finding->severity]);
    buffer_printf(&page->text, ": %s: ", finding->code);
    add_on_one_line(&page->text, finding->message);
    buffer_add_char(&page->text, '\n');
}

static void add_excerpt(Page *page, const Finding *finding) {
    Buffer excerpt = {0};
    format_excerpt(&excerpt, source_at(finding->position), finding->position.span, "    ");
    if (excerpt.count) {
        const char *line = buffer_text(&excerpt), *carets = strchr(line, '\n') + 1;
        buffer_add(&page->text, line, (size_t)(carets - line));
        add_styled(page, style_of(finding), carets);
    }
    vec_free(&excerpt);
}

static void add_calls(Buffer *out, const Finding *finding) {
    size_t count = finding->calls.count;
    for (size_t i = 0; i < count; i++) {
        if (i == MOST_CALLS_SHOWN - 2 && count > MOST_CALLS_SHOWN) {
            buffer_printf(out, "  through %zu more calls\n", count - 1 - i);
            i = count - 1;
        }
        buffer_printf(out, "  from %s at ", qualified_function(finding->calls.items[i]));
        add_safe_place(out, finding->calls.items[i]);
        buffer_add_char(out, '\n');
    }
}

static void add_circumstances(Page *page, const Finding *finding) {
    Buffer *out = &page->text;
    if (finding->count && *finding->position.function) {
        buffer_printf(out, "  in %s, ", qualified_function(finding->position));
        buffer_printf(out, finding->count == 1 ? "once" : "%zu times", finding->count);
        if (finding->seconds > 0) {
            buffer_add_text(out, ", costing ");
            add_duration(out, finding->seconds);
        }
        buffer_add_char(out, '\n');
    }
    add_calls(out, finding);
    if (finding->fix) {
        add_styled(page, GREEN, finding->severity == SEVERITY_ERROR ? "  fix: " : "  hint: ");
        add_on_one_line(out, finding->fix);
        buffer_add_char(out, '\n');
    }
}

char *describe_finding(const Finding *finding) {
    Page page = {0};
    buffer_printf(&page.text, "%s\n", finding->message);
    add_circumstances(&page, finding);
    page.text.count--;
    return buffer_take(&page.text);
}

static void add_problems(Page *page, const Outcome *outcome) {
    VEC_EACH (finding, outcome->findings) {
        if (finding->severity == SEVERITY_NOTE || (finding->is_accepted && !outcome->is_verbose))
            continue;
        add_heading(page, finding);
        add_excerpt(page, finding);
        add_circumstances(page, finding);
        buffer_add_char(&page->text, '\n');
    }
}

// Those about untraced code may be many, and must not crowd out the others.
static void add_notes(Page *page, const Outcome *outcome) {
    size_t shown = 0, left_out = 0, start = page->text.count;
    VEC_EACH (finding, outcome->findings) {
        if (finding->severity != SEVERITY_NOTE)
            continue;
        if (outcome->is_verbose || finding->code != lesson_of(CHECK_UNTRACED).code ||
            shown++ < MOST_NOTES_SHOWN)
            add_heading(page, finding);
        else
            left_out++;
    }
    if (left_out)
        buffer_printf(&page->text, "... and %zu more, which --verbose lists\n", left_out);
    buffer_add_text(&page->text, page->text.count > start ? "\n" : "");
}

static size_t width_of(const char *text) {
    size_t width = 0;
    utf8proc_int32_t c;
    for (utf8proc_ssize_t size; *text; text += size > 0 ? size : 1) {
        size = utf8proc_iterate((const uint8_t *)text, -1, &c);
        width += size > 0 ? (size_t)utf8proc_charwidth(c) : 1;
    }
    return width;
}

static void add_table(Page *page, const Outcome *outcome) {
    Buffer *out = &page->text;
    size_t width = strlen("function");
    VEC_EACH (function, &function_profiles)
        width = width_of(function->name) > width ? width_of(function->name) : width;
    set_style(page, BOLD);
    buffer_printf(out, "%-*s  calls    hits  translations", (int)width, "function");
    size_t start = out->count;
    if (outcome->has_count)
        buffer_printf(out, "  under %s", outcome->judge->title);
    int judged_width = (int)(out->count - start);
    buffer_add_text(out, "  graphs     ops  translating");
    set_style(page, PLAIN);
    VEC_EACH (function, &function_profiles) {
        Buffer time = {0};
        add_duration(&time, function->seconds);
        buffer_add_char(out, '\n');
        add_on_one_line(out, function->name);
        buffer_repeat(out, ' ', width - width_of(function->name));
        buffer_printf(out, " %6zu %7zu %13zu", function->calls, function->hits,
                      function->translations);
        if (outcome->has_count)
            buffer_printf(out, "%*zu", judged_width, function->judged_translations);
        buffer_printf(out, " %7zu %7zu %12s", function->graphs, function->ops, buffer_text(&time));
        vec_free(&time);
    }
    buffer_add_text(out, "\n\n");
}

const char *verdict_name(const Outcome *outcome) {
    switch (outcome->exit_code) {
    case EXIT_PASSED: return "passed";
    case EXIT_FAILED: return "failed";
    case EXIT_MISMATCH: return "mismatch";
    default: return "no verdict";
    }
}

static void add_judge(Buffer *out, const Outcome *outcome) {
    const Judge *judge = outcome->judge;
    if (!judge)
        buffer_add_text(out, "judged by Sotto's tracer alone");
    else if (outcome->confirmed_version)
        buffer_printf(out, "confirmed by %s %s", judge->title, outcome->confirmed_version);
    else
        buffer_printf(out, "predicted for %s %s", judge->title, judge->version);
    if (outcome->has_count) {
        buffer_add_text(out, ", with ");
        add_counted(out, outcome->translations, "translation");
    }
}

static void add_summary(Page *page, const Outcome *outcome) {
    Buffer *out = &page->text;
    const Findings *findings = outcome->findings;
    size_t errors = 0, accepted = 0;
    VEC_EACH (finding, findings) {
        errors += finding_fails(finding);
        accepted += finding->is_accepted;
    }
    add_styled(page, outcome->exit_code == EXIT_PASSED ? GREEN : RED, verdict_name(outcome));
    buffer_add_text(out, ": ");
    add_counted(out, errors, "error");
    for (int severity = SEVERITY_WARNING; severity >= SEVERITY_NOTE; severity--) {
        if (findings_count(findings, severity)) {
            buffer_add_text(out, ", ");
            add_counted(out, findings_count(findings, severity), severity_labels[severity]);
        }
    }
    if (accepted)
        buffer_printf(out, ", %zu accepted by the baseline", accepted);
    buffer_add_text(out, "; ");
    add_counted(out, outcome->own_translations, "translation");
    buffer_add_text(out, ", ");
    add_counted(out, outcome->hits, "hit");
    if (world.count > 1)
        buffer_printf(out, ", at most, on each of %d ranks", world.count);
    buffer_add_text(out, "; ");
    if (capture_options.checks_agreement) {
        add_counted(out, agreement_runs, "run");
        buffer_add_text(out, " compared with eager");
    } else {
        buffer_add_text(out, "values were not compared");
    }
    buffer_add_text(out, "; ");
    add_judge(out, outcome);
}

char *describe_outcome(const Outcome *outcome) {
    Page page = {0};
    add_summary(&page, outcome);
    return buffer_take(&page.text);
}

void render_text(const Outcome *outcome, FILE *out) {
    Page page = {.has_colour = wants_colour(out)};
    // A blank line parts this from what the program printed.
    buffer_add_text(&page.text, !last_output_byte ? "" : last_output_byte == '\n' ? "\n" : "\n\n");
    add_problems(&page, outcome);
    add_notes(&page, outcome);
    if (function_profiles.count)
        add_table(&page, outcome);
    add_summary(&page, outcome);
    fprintf(out, "%s\n", buffer_text(&page.text));
    vec_free(&page.text);
}
