#include "src/check/merge.h"

#include "interp/object/str.h"
#include "interp/tensor/exchange.h"
#include "src/check/judges.h"
#include "src/check/profile.h"
#include "src/check/variations.h"
#include "src/shared/findings/lessons.h"
#include "src/shared/formats/places.h"
#include "src/shared/ranks/ranks.h"
#include "src/shared/report.h"

// Packing. A row's "key" has what makes it the same as another rank's, and "most" has its counts.

static json_t *packed_position(Position at) {
    return json_pack("[oo iiii]", json_text(at.file), json_text(qualified_function(at)),
                     at.span.line, at.span.column, at.span.end_line, at.span.end_column);
}

static json_t *packed_text(const char *text) {
    return text ? json_text(text) : json_null();
}

static json_t *packed_finding(const Finding *finding) {
    json_t *calls = json_array(), *variations = json_array();
    VEC_EACH (at, &finding->calls)
        json_array_append_new(calls, packed_position(*at));
    VEC_EACH (variation, &finding->variations)
        json_array_append_new(variations,
                              json_pack("[oOo]", packed_position((*variation)->position),
                                        (*variation)->values, json_count((*variation)->count)));
    return json_pack("{s[soi o] s[oo bb] so so so so}", "key", finding->code,
                     packed_position(finding->position), finding->severity,
                     json_text(finding->message), "most", json_count(finding->count),
                     json_real(finding->seconds), !finding->follows, finding->cuts_run_short, "fix",
                     packed_text(finding->fix), "subject", packed_text(finding->subject), "calls",
                     calls, "variations", variations);
}

static json_t *packed_function(const FunctionProfile *function) {
    return json_pack("{s[oo] s[oooooo f]}", "key", json_text(function->name),
                     packed_position(function->position), "most", json_count(function->calls),
                     json_count(function->hits), json_count(function->translations),
                     json_count(function->judged_translations), json_count(function->graphs),
                     json_count(function->ops), function->seconds);
}

static json_t *pack(const Findings *findings, const Outcome *outcome) {
    json_t *found = json_array(), *functions = json_array();
    VEC_EACH (finding, findings)
        json_array_append_new(found, packed_finding(finding));
    VEC_EACH (function, &function_profiles)
        json_array_append_new(functions, packed_function(function));
    return json_pack("{so so so ss so}", "findings", found, "functions", functions, "report",
                     report_of_rank(), "judge", outcome->judge ? outcome->judge->name : "",
                     "judged", json_count(outcome->translations));
}

// Merging

static void keep_most(json_t *known, const json_t *row) {
    json_t *most = json_object_get(known, "most"), *value;
    size_t i;
    json_array_foreach (json_object_get(row, "most"), i, value)
        if (json_is_true(value) ||
            json_number_value(value) > json_number_value(json_array_get(most, i)))
            json_array_set(most, i, value);
}

// The rows of this field of all ranks, each once and with its "ranks".
static json_t *merged(const json_t *all, const char *field) {
    json_t *by_key = json_object(), *row;
    for (size_t rank = 0, i; rank < json_array_size(all); rank++) {
        json_array_foreach (json_object_get(json_array_get(all, rank), field), i, row) {
            char *key = json_dumps(json_object_get(row, "key"), 0);
            if (!json_object_get(by_key, key)) {
                json_object_set_new(row, "ranks", json_array());
                json_object_set(by_key, key, row);
            }
            json_t *known = json_object_get(by_key, key), *ranks = json_object_get(known, "ranks");
            json_t *latest = json_array_get(ranks, json_array_size(ranks) - 1);
            if (!latest || (size_t)json_integer_value(latest) != rank)
                json_array_append_new(ranks, json_count(rank));
            keep_most(known, row);
            free(key);
        }
    }
    return by_key;
}

// Unpacking

static const char *interned(const json_t *text) {
    return str_text(str_intern(json_string_value(text)));
}

static char *owned_text(const json_t *text) {
    return json_is_string(text) ? xstrdup(json_string_value(text)) : NULL;
}

static size_t count_at(const json_t *list, size_t index) {
    return (size_t)json_integer_value(json_array_get(list, index));
}

static Position position_at(const json_t *list, size_t index) {
    const json_t *at = json_array_get(list, index);
    return (Position){interned(json_array_get(at, 0)),
                      interned(json_array_get(at, 1)),
                      {(uint32_t)count_at(at, 2), (uint32_t)count_at(at, 3),
                       (uint32_t)count_at(at, 4), (uint32_t)count_at(at, 5)}};
}

static const Variation *unpacked_variation(const json_t *row) {
    static VEC(Variation *) kept;
    Variation variation = {position_at(row, 0), json_incref(json_array_get(row, 1)),
                           count_at(row, 2)};
    vec_push(&kept, xmemdup(&variation, sizeof variation));
    return vec_last(&kept);
}

static Finding unpacked_finding(const json_t *row) {
    const json_t *key = json_object_get(row, "key"), *most = json_object_get(row, "most");
    const json_t *calls = json_object_get(row, "calls"), *ranks = json_object_get(row, "ranks");
    const json_t *variations = json_object_get(row, "variations");
    const char *message = json_string_value(json_array_get(key, 3));
    char *who = describe_ranks(ranks);
    Finding finding = {lesson_named(json_string_value(json_array_get(key, 0))).code,
                       (Severity)count_at(key, 2),
                       position_at(key, 1),
                       json_array_size(ranks) == (size_t)world.count
                           ? xstrdup(message)
                           : xformat("on %s: %s", who, message),
                       owned_text(json_object_get(row, "fix")),
                       .count = count_at(most, 0),
                       .seconds = json_number_value(json_array_get(most, 1)),
                       .subject = owned_text(json_object_get(row, "subject")),
                       .follows = !json_is_true(json_array_get(most, 2)),
                       .cuts_run_short = json_is_true(json_array_get(most, 3))};
    for (size_t i = 0; i < json_array_size(calls); i++)
        vec_push(&finding.calls, position_at(calls, i));
    for (size_t i = 0; i < json_array_size(variations); i++)
        vec_push(&finding.variations, unpacked_variation(json_array_get(variations, i)));
    free(who);
    return finding;
}

static void unpack_findings(const json_t *all, Findings *findings) {
    json_t *rows = merged(all, "findings"), *row;
    const char *key;
    findings_free(findings);
    json_object_foreach (rows, key, row) {
        // Code that one rank has traced is checked.
        const char *code = json_string_value(json_array_get(json_object_get(row, "key"), 0));
        if (strcmp(code, lesson_of(CHECK_UNTRACED).code) != 0 ||
            json_array_size(json_object_get(row, "ranks")) == (size_t)world.count)
            vec_push(findings, unpacked_finding(row));
    }
    json_decref(rows);
}

static void unpack_functions(const json_t *all) {
    json_t *rows = merged(all, "functions"), *row;
    const char *text;
    VEC_EACH (function, &function_profiles)
        release(value_of((Code *)function->code));
    function_profiles.count = 0;
    json_object_foreach (rows, text, row) {
        const json_t *key = json_object_get(row, "key"), *most = json_object_get(row, "most");
        vec_push(&function_profiles,
                 (FunctionProfile){interned(json_array_get(key, 0)), position_at(key, 1), NULL,
                                   count_at(most, 0), count_at(most, 1), count_at(most, 2),
                                   count_at(most, 3), count_at(most, 4), count_at(most, 5),
                                   .seconds = json_number_value(json_array_get(most, 6))});
    }
    json_decref(rows);
}

static size_t reported(const json_t *row, const char *field) {
    return (size_t)json_integer_value(json_object_get(json_object_get(row, "report"), field));
}

static size_t greater(size_t a, size_t b) {
    return a > b ? a : b;
}

static void unpack_counts(const json_t *all, Findings *findings, Outcome *outcome) {
    Buffer counts = {0};
    bool do_differ = false;
    size_t rank;
    json_t *row;
    json_array_foreach (all, rank, row) {
        size_t translations = reported(row, "translations");
        buffer_printf(&counts, "%s%zu on rank %zu", rank ? ", " : "", translations, rank);
        do_differ |= translations != reported(json_array_get(all, 0), "translations");
        outcome->own_translations = greater(outcome->own_translations, translations);
        outcome->hits = greater(outcome->hits, reported(row, "hits"));
        outcome->translations = greater(outcome->translations,
                                        (size_t)json_integer_value(json_object_get(row, "judged")));
        outcome->judge = outcome->judge ?: judge_named(row_text(row, "judge"));
    }
    if (do_differ)
        vec_push(findings, lesson_finding(lesson_of(CHECK_RANKS_DIFFER), SEVERITY_NOTE,
                                          whole_file(outcome->program),
                                          xformat("translations: %s", buffer_text(&counts))));
    vec_free(&counts);
}

void merge_ranks(Findings *findings, Outcome *outcome, bool has_failed) {
    int code = has_failed ? (int)findings_exit_code(findings) : EXIT_PASSED;
    json_t *all = ranks_gather(pack(findings, outcome), code);
    if (world.rank == 0) {
        report_merge(all);
        unpack_findings(all, findings);
        unpack_functions(all);
        unpack_counts(all, findings, outcome);
    }
    json_decref(all);
}
