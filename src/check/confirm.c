#include "src/check/confirm.h"

#include "interp/object/str.h"
#include "src/check/judges.h"
#include "src/check/profile.h"
#include "src/shared/findings/lessons.h"
#include "src/shared/formats/places.h"
#include "src/shared/options.h"
#include "src/shared/report.h"

typedef struct {
    const json_t *record;
    const Judge *judge;
    const char *program;
    char *name;          // such as "Paddle 3.3.1"
    bool has_prediction; // for all of the program
    Findings open;       // predictions about which the record has said nothing yet
    Findings *found;     // the outcome
} Hearing;

// Reading the record

#define ROWS_EACH(row, owner, field)                                                   \
    for (size_t row##_index = 0;                                                       \
         ((row) = json_array_get(json_object_get(owner, field), row##_index)) != NULL; \
         row##_index++)

static const char *interned(const char *text) {
    return str_text(str_intern(text));
}

static size_t count_in(const json_t *row, const char *field) {
    return (size_t)json_integer_value(json_object_get(row, field));
}

static bool same_file(const char *a, const char *b) {
    char *left = resolved_path(a), *right = resolved_path(b);
    bool is_same = strcmp(left ?: a, right ?: b) == 0;
    free(left);
    free(right);
    return is_same;
}

// The program's file goes by the name that the user typed.
static Position position_in(const Hearing *hearing, const json_t *place) {
    const char *file, *function;
    int at[4];
    if (json_unpack((json_t *)place, "[ss iiii]", &file, &function, at, at + 1, at + 2, at + 3) !=
        0)
        return whole_file(hearing->program);
    return (Position){interned(same_file(file, hearing->program) ? hearing->program : file),
                      interned(function),
                      {(uint32_t)at[0], (uint32_t)at[1], (uint32_t)at[2], (uint32_t)at[3]}};
}

static Position position_of(const Hearing *hearing, const json_t *row) {
    return position_in(hearing, json_array_get(json_object_get(row, "stack"), 0));
}

static bool was_traced(const Hearing *hearing, Position at) {
    json_t *files = json_object_get(hearing->record, "traced");
    for (void *it = json_object_iter(files); it; it = json_object_iter_next(files, it)) {
        const json_t *lines = json_object_iter_value(it);
        bool is_its = same_file(json_object_iter_key(it), at.file);
        for (size_t i = 0; is_its && i < json_array_size(lines); i++)
            if (json_integer_value(json_array_get(lines, i)) == at.span.line)
                return true;
    }
    return false;
}

// Kinds of finding

static bool has_code(const Finding *finding, CheckReason reason) {
    return strcmp(finding->code, lesson_of(reason).code) == 0;
}

// Such as that of "paddle-break". Each judge has one for a break, a retranslation and an unknown.
static Lesson judges_lesson(const Hearing *hearing, const char *kind) {
    char *code = xformat("%s-%s", hearing->judge->name, kind);
    Lesson lesson = lesson_named(code);
    free(code);
    return lesson;
}

static bool is_judges(const Hearing *hearing, const Finding *finding, const char *kind) {
    return strcmp(finding->code, judges_lesson(hearing, kind).code) == 0;
}

static bool is_retranslation(const Hearing *hearing, const Finding *finding) {
    return has_code(finding, CHECK_RETRANSLATION) || is_judges(hearing, finding, "retranslation");
}

// A break or a fallback, of Sotto's or predicted; or a construct that may be one.
static bool is_site(const Hearing *hearing, const Finding *finding) {
    return finding->subject && !is_retranslation(hearing, finding);
}

static void set_message(Finding *finding, char *message) {
    free(finding->message);
    finding->message = message;
}

// Moves a prediction to the outcome.
static Finding *uphold(Hearing *hearing, Finding *prediction) {
    vec_push(hearing->found, *prediction);
    *prediction = hearing->open.items[--hearing->open.count];
    return &vec_last(hearing->found);
}

// Breaks

typedef enum { FIT_NONE, FIT_FUNCTION, FIT_LINES, FIT_START, FIT_SPAN } Fit;

// Paddle's bytecode is CPython's and not Sotto's, so their spans for one operation may differ.
static Fit fit_of(const Finding *prediction, const json_t *event, Position at) {
    Span a = prediction->position.span, b = at.span;
    if (json_is_true(json_object_get(event, "is_of_function"))) {
        bool is_alike = strstr(prediction->message, row_text(event, "reason")) ||
                        strcmp(prediction->code, row_text(event, "effect")) == 0;
        bool is_its = same_file(prediction->position.file, at.file) &&
                      strcmp(qualified_function(prediction->position), at.function) == 0;
        return is_alike && (is_its || !b.line) ? FIT_FUNCTION : FIT_NONE;
    }
    if (a.line > b.end_line || b.line > a.end_line ||
        !same_file(prediction->position.file, at.file))
        return FIT_NONE;
    return compare_spans(a, b) == 0                   ? FIT_SPAN
           : a.line == b.line && a.column == b.column ? FIT_START
                                                      : FIT_LINES;
}

static Finding *prediction_of(Hearing *hearing, const json_t *event, Fit fit) {
    Position at = position_of(hearing, event);
    Finding *unknown = NULL;
    VEC_EACH (it, &hearing->open) {
        if (!is_site(hearing, it) || fit_of(it, event, at) != fit)
            continue;
        if (!is_judges(hearing, it, "unknown"))
            return it;
        unknown = it;
    }
    return unknown;
}

static void add_event(Hearing *hearing, const json_t *event, Finding *prediction) {
    const char *message = row_text(event, "message");
    Position at = position_of(hearing, event);
    Finding *finding = prediction ? uphold(hearing, prediction) : NULL;
    if (!finding) {
        const char *remark = hearing->has_prediction ? "; this was not predicted" : "";
        vec_push(hearing->found, lesson_finding(judges_lesson(hearing, "break"), SEVERITY_ERROR, at,
                                                xformat("%s%s", message, remark)));
        finding = &vec_last(hearing->found);
        finding->subject = at.span.line ? source_text(at) : xstrdup("");
        const json_t *stack = json_object_get(event, "stack");
        for (size_t i = 1; i < json_array_size(stack); i++)
            vec_push(&finding->calls, position_in(hearing, json_array_get(stack, i)));
    } else if (is_judges(hearing, finding, "break")) {
        set_message(finding, xstrdup(message));
    } else if (is_judges(hearing, finding, "unknown")) {
        Lesson lesson = judges_lesson(hearing, "break");
        free(finding->fix);
        finding->fix = xstrdup(lesson.fix);
        finding->code = lesson.code;
        finding->severity = SEVERITY_ERROR;
        set_message(finding, xstrdup(message));
    } else {
        set_message(finding, xformat("%s; %s", finding->message, message));
    }
    // A prediction says where the value is that fills a cache. Otherwise the framework's line wins.
    if (at.span.line && at.span.line != finding->position.span.line &&
        strcmp(row_text(event, "effect"), "cache-full") != 0)
        finding->position = at;
    if (strcmp(row_text(event, "effect"), "relay") == 0) {
        finding->severity = SEVERITY_NOTE;
        set_message(finding, xstrdup(message));
    }
    finding->follows = false;
    finding->cuts_run_short = json_is_true(json_object_get(event, "is_fatal"));
}

// A prediction stands for one event only, so that a baseline's entry cannot hide a second.
static void add_events(Hearing *hearing) {
    const json_t *event;
    bool *is_added =
        xcalloc(json_array_size(json_object_get(hearing->record, "events")) + 1, sizeof(bool));
    for (int fit = FIT_SPAN; fit >= FIT_NONE; fit--) {
        ROWS_EACH (event, hearing->record, "events") {
            Finding *prediction = fit ? prediction_of(hearing, event, (Fit)fit) : NULL;
            if (is_added[event_index] || (fit && !prediction))
                continue;
            add_event(hearing, event, prediction);
            is_added[event_index] = true;
        }
    }
    free(is_added);
}

static void report_events(const Hearing *hearing) {
    json_t *rows = json_array();
    const json_t *event;
    ROWS_EACH (event, hearing->record, "events") {
        Position at = position_of(hearing, event);
        at.file = shown_path(at.file);
        json_t *row = json_pack("{ss ss}", "effect", row_text(event, "effect"), "reason",
                                row_text(event, "reason"));
        json_array_append_new(rows, json_with_position(row, at));
    }
    char *field = xformat("%s_events", hearing->judge->name);
    report_add(field, rows);
    free(field);
}

// Retranslations

static char *describe_cause(const json_t *cause, size_t count) {
    const json_t *value;
    Words values = {0};
    ROWS_EACH (value, cause, "values")
        vec_push(&values, json_string_value(value));
    const char *subject = row_text(cause, "subject");
    char *text = values.count ? describe_changes(count, subject, values.items, values.count)
                              : xformat("%zu× %s", count, subject);
    vec_free(&values);
    return text;
}

static Finding *open_cause(Hearing *hearing, const char *code, const char *subject) {
    VEC_EACH (it, &hearing->open)
        if (strcmp(it->code, code) == 0 && strcmp(it->subject, subject) == 0)
            return it;
    return NULL;
}

// The judge's own finding is for the translations that Sotto does not make too.
static void add_cause(Hearing *hearing, const json_t *cause) {
    const char *subject = row_text(cause, "subject");
    size_t count = count_in(cause, "count");
    Finding *shared = open_cause(hearing, lesson_of(CHECK_RETRANSLATION).code, subject);
    size_t explained = shared ? uphold(hearing, shared)->count : 0;
    if (count <= explained)
        return;
    Lesson lesson = judges_lesson(hearing, "retranslation");
    Finding *finding = open_cause(hearing, lesson.code, subject);
    if (finding) {
        finding = uphold(hearing, finding);
    } else {
        vec_push(hearing->found,
                 lesson_finding(lesson, SEVERITY_WARNING, position_of(hearing, cause), NULL));
        finding = &vec_last(hearing->found);
        finding->subject = xstrdup(subject);
    }
    finding->count = count - explained;
    set_message(finding, describe_cause(cause, finding->count));
}

static bool is_whole(const json_t *function) {
    return json_is_true(json_object_get(function, "is_whole"));
}

// Where several values change at once, each side may name another. So right counts are left alone,
// and so is what may belong to a function with a break, for which the record has no causes.
static void add_causes(Hearing *hearing, bool is_count_right) {
    const json_t *row;
    if (!is_count_right)
        ROWS_EACH (row, hearing->record, "causes")
            add_cause(hearing, row);
    bool keeps_the_rest = is_count_right;
    ROWS_EACH (row, hearing->record, "functions")
        keeps_the_rest |= !is_whole(row);
    for (size_t i = hearing->open.count; keeps_the_rest && i-- > 0;)
        if (is_retranslation(hearing, &hearing->open.items[i]))
            uphold(hearing, &hearing->open.items[i]);
}

// Adds a row if Sotto's run did not get as far. Of those with one name, it takes the first that is
// not `taken`.
static size_t profile_of(const Hearing *hearing, const json_t *row, const bool *taken) {
    Position at = position_of(hearing, row);
    const char *name = interned(row_text(row, "name"));
    size_t found = function_profiles.count;
    for (size_t i = 0; i < function_profiles.count; i++) {
        const FunctionProfile *it = &function_profiles.items[i];
        if (strcmp(it->name, name) == 0 &&
            (!at.span.line || same_file(it->position.file, at.file)) &&
            (found == function_profiles.count || taken[found]))
            found = i;
    }
    if (found == function_profiles.count)
        vec_push(&function_profiles, (FunctionProfile){name, at, .calls = count_in(row, "calls")});
    return found;
}

// Returns whether they were as predicted, for each function that the framework captured whole.
static bool take_counts(const Hearing *hearing, Outcome *outcome) {
    size_t most =
        function_profiles.count + json_array_size(json_object_get(hearing->record, "functions"));
    bool *taken = xcalloc(most + 1, sizeof *taken), is_right = hearing->has_prediction;
    const json_t *row;
    ROWS_EACH (row, hearing->record, "functions") {
        size_t i = profile_of(hearing, row, taken), count = count_in(row, "translations");
        FunctionProfile *it = &function_profiles.items[i];
        is_right &= !is_whole(row) ||
                    count == (outcome->has_count ? it->judged_translations : it->translations);
        it->judged_translations = count + (taken[i] ? it->judged_translations : 0);
        taken[i] = true;
    }
    for (size_t i = 0; i < function_profiles.count; i++)
        if (!taken[i])
            function_profiles.items[i].judged_translations = 0;
    free(taken);
    outcome->has_count = true;
    outcome->translations = count_in(hearing->record, "translations");
    return is_right;
}

// The run as a whole

static void add_verdict(Hearing *hearing, Lesson lesson, Position at, char *message) {
    bool is_promise = lesson.code == lesson_of(CHECK_PROMISE).code;
    for (size_t i = hearing->open.count; i-- > 0;) {
        if (strcmp(hearing->open.items[i].code, lesson.code) != 0)
            continue;
        Findings repeat = {0};
        vec_push(&repeat, hearing->open.items[i]);
        hearing->open.items[i] = hearing->open.items[--hearing->open.count];
        findings_free(&repeat);
    }
    vec_push(
        hearing->found,
        lesson_finding(lesson, is_promise ? SEVERITY_ERROR : SEVERITY_NO_VERDICT, at, message));
    vec_last(hearing->found).cuts_run_short = true;
}

static void add_verdicts(Hearing *hearing) {
    const json_t *row;
    ROWS_EACH (row, hearing->record, "verdicts")
        add_verdict(hearing, lesson_named(row_text(row, "code")), position_of(hearing, row),
                    xformat("under %s: %s", hearing->name, row_text(row, "message")));
    const char *death = row_text(hearing->record, "death");
    if (*death)
        add_verdict(
            hearing, lesson_of(CHECK_PROGRAM_FAILED), whole_file(hearing->program),
            xformat("under %s: the process %s before the program's end", hearing->name, death));
}

static void add_doubts(Hearing *hearing) {
    Lesson lesson = judges_lesson(hearing, "unknown");
    lesson.fix = "check what that process runs by itself; if it captures nothing, accept this with "
                 "`--baseline`";
    const json_t *row;
    ROWS_EACH (row, hearing->record, "doubts") {
        Position at = position_of(hearing, row);
        vec_push(hearing->found,
                 lesson_finding(lesson, SEVERITY_WARNING, at, xstrdup(row_text(row, "message"))));
        vec_last(hearing->found).subject = at.span.line ? source_text(at) : xstrdup("");
    }
}

static void overrule(Hearing *hearing, Finding *prediction, char *message) {
    set_message(prediction, message);
    prediction->severity = SEVERITY_NOTE;
    prediction->cuts_run_short = false;
    vec_free(&prediction->variations);
    uphold(hearing, prediction);
}

// If the program fails under both, that is no fault of the framework's.
static bool is_beyond_dispute(const Hearing *hearing, const Finding *it, bool has_probing_ended) {
    return it->severity == SEVERITY_NOTE || has_code(it, CHECK_MISMATCH) ||
           strcmp(it->message, "KeyboardInterrupt") == 0 || has_code(it, CHECK_BACKEND) ||
           has_code(it, CHECK_HOST) || (has_code(it, CHECK_MISPLACED) && hearing->has_prediction) ||
           (has_code(it, CHECK_PROGRAM_FAILED) && !has_probing_ended);
}

static bool lies_in(const Hearing *hearing, const json_t *function, Position at) {
    return strcmp(qualified_function(at), row_text(function, "name")) == 0 &&
           same_file(at.file, position_of(hearing, function).file);
}

// What the framework ran eagerly, it has not judged: a break there shows once the cause is mended.
static bool was_left_to_python(const Hearing *hearing, const Finding *it) {
    const json_t *function;
    bool is_in_whole = false, is_in_broken = false, is_any_broken = false;
    ROWS_EACH (function, hearing->record, "functions") {
        bool is_in = lies_in(hearing, function, it->position);
        VEC_EACH (call, &it->calls)
            is_in |= lies_in(hearing, function, *call);
        is_in_whole |= is_in && is_whole(function);
        is_in_broken |= is_in && !is_whole(function);
        is_any_broken |= !is_whole(function);
    }
    return (is_in_broken || (is_any_broken && !is_in_whole)) && !was_traced(hearing, it->position);
}

static void settle_the_rest(Hearing *hearing) {
    bool has_probing_ended = findings_are_complete(hearing->found);
    Findings answered = {0};
    while (hearing->open.count) {
        Finding *it = &vec_last(&hearing->open);
        if (is_beyond_dispute(hearing, it, has_probing_ended)) {
            uphold(hearing, it);
        } else if (is_judges(hearing, it, "unknown")) {
            vec_push(&answered, hearing->open.items[--hearing->open.count]);
        } else if (is_site(hearing, it) && was_left_to_python(hearing, it)) {
            set_message(it, xformat("%s; %s did not trace this far", it->message, hearing->name));
            uphold(hearing, it);
        } else if (it->subject) {
            overrule(hearing, it, xformat("not so under %s: %s", hearing->name, it->message));
        } else {
            overrule(hearing, it, xformat("in Sotto's own run: %s", it->message));
        }
    }
    findings_free(&answered);
}

void confirm(const json_t *record, bool has_prediction, Findings *findings, Outcome *outcome) {
    outcome->judge = judge_named(row_text(record, "judge"));
    outcome->confirmed_version = row_text(record, "version");
    char *name = xformat("%s %s", outcome->judge->title, outcome->confirmed_version);
    Hearing hearing = {record,         outcome->judge, outcome->program, name,
                       has_prediction, *findings,      findings};
    *findings = (Findings){0};
    add_events(&hearing);
    add_causes(&hearing, take_counts(&hearing, outcome));
    add_verdicts(&hearing);
    settle_the_rest(&hearing);
    add_doubts(&hearing);
    report_events(&hearing);
    vec_free(&hearing.open);
    free(name);
}
