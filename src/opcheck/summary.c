#include "src/opcheck/summary.h"

#include "src/shared/formats/terminal.h"
#include "src/shared/report.h"

enum { DETAIL_LINES = 5, LINE_WIDTH = 300 };

static const struct {
    const char *name, *meaning;
} coverage[] = {
#define X(name, meaning) {name, meaning},
    COVERAGE(X)
#undef X
};

// Prints up to the end of the line, with nothing that a terminal would obey. Returns the rest.
static const char *print_line(const char *text) {
    size_t size = strcspn(text, "\n"), i = 0;
    for (; i < size && (i < LINE_WIDTH || (text[i] & 0xC0) == 0x80); i++)
        putchar((unsigned char)text[i] < ' ' || text[i] == 0x7F ? ' ' : text[i]);
    puts(i < size ? "..." : "");
    return text + size + (text[size] != '\0');
}

static void print_kernel(const json_t *kernel) {
    double seconds = json_number_value(json_object_get(kernel, "seconds"));
    printf("    %-6s %-8s %12.2f us %8.2f GB/s %8.2f GFLOP/s  ", row_text(kernel, "backend"),
           row_text(kernel, "pass"), seconds * 1e6,
           (double)row_count(kernel, "bytes") / seconds / 1e9,
           (double)row_count(kernel, "flops") / seconds / 1e9);
    print_line(row_text(kernel, "name"));
}

void summary_print_row(const json_t *row) {
    const json_t *kernels = json_object_get(row, "kernels");
    if (row_verdict(row) == VERDICT_PASS && !kernels)
        return;
    printf("%s:%zu: %s", row_text(row, "file"), row_count(row, "line"), row_text(row, "verdict"));
    if (*row_text(row, "stage"))
        printf(" (%s)", row_text(row, "stage"));
    fputs(": ", stdout);
    print_line(row_text(row, json_object_get(row, "variant") ? "variant" : "call"));
    const char *detail = row_text(row, "detail");
    for (int i = 0; *detail && i <= DETAIL_LINES; i++) {
        fputs("    ", stdout);
        detail = print_line(i < DETAIL_LINES ? detail : "...");
    }
    if (*row_text(row, "reproducer"))
        printf("    reproducer: %s\n", row_text(row, "reproducer"));
    for (size_t i = 0; i < json_array_size(kernels); i++)
        print_kernel(json_array_get(kernels, i));
    fflush(stdout);
}

// Whether captured and eager differ. Eager may also be too far from a reference.
static bool is_mismatch(const json_t *row) {
    const char *stage = row_text(row, "stage");
    return row_verdict(row) == VERDICT_ACCURACY_ERROR && strcmp(stage, "reference") != 0 &&
           strcmp(stage, "closed_form") != 0;
}

// The report's rows for breaks or fallbacks. Their place is the line of the list.
static json_t *sites(const json_t *rows, const char *field) {
    json_t *found = json_array();
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i), *count;
        const char *code;
        Position at = {.file = row_text(row, "file"),
                       .function = "<call>",
                       .span.line = (uint32_t)row_count(row, "line")};
        json_object_foreach (json_object_get(row, field), code, count)
            json_array_append_new(
                found, json_with_position(json_pack("{ss sO}", "code", code, "count", count), at));
    }
    return found;
}

static void report_rows(const Results *results) {
    json_t *rows = json_array();
    size_t mismatches = 0;
    VEC_EACH (row, &results->rows)
        if (*row) {
            json_array_append(rows, *row);
            mismatches += is_mismatch(*row);
        }
    static const char *const counts[] = {"translations", "hits", "fallbacks", "kernels_compiled"};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        size_t total = 0;
        VEC_EACH (row, &results->rows)
            total += row_count(json_object_get(*row, "counts"), counts[i]);
        report_add(counts[i], json_count(total));
    }
    json_t *backend = json_array_get(json_object_get(results->settings, "backends"), 0);
    report_add("backend", json_text(json_string_value(backend) ?: ""));
    report_add("mismatches", json_count(mismatches));
    report_add("breaks", sites(rows, "breaks"));
    report_add("fallback_sites", sites(rows, "fallbacks"));
    report_add("unfinished", json_count(results->expected - json_array_size(rows)));
    report_add("settings", json_incref(results->settings));
    report_add("calls", rows);
}

static void tally_coverage(const Results *results) {
    json_t *counts = json_object();
    for (size_t i = 0; i < COUNT_OF(coverage); i++) {
        size_t count = 0;
        VEC_EACH (row, &results->rows)
            count += row_covers(*row, coverage[i].name);
        json_object_set_new(counts, coverage[i].name, json_count(count));
        if (count)
            printf("%14zu %s\n", count, coverage[i].meaning);
    }
    report_add("coverage", counts);
}

// Returns how many rows there are.
static size_t tally_verdicts(const Results *results, size_t counts[VERDICT_COUNT]) {
    size_t total = 0;
    VEC_EACH (row, &results->rows)
        if (*row) {
            counts[row_verdict(*row)]++;
            total++;
        }
    json_t *named = json_object();
    report_add("verdicts", named);
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        json_object_set_new(named, verdicts[verdict].name, json_count(counts[verdict]));
        if (counts[verdict])
            printf("%7zu %s (%.1f%%)\n", counts[verdict], verdicts[verdict].name,
                   100.0 * (double)counts[verdict] / (double)total);
        if (verdict == VERDICT_PASS)
            tally_coverage(results);
    }
    return total;
}

static ExitCode graver(ExitCode a, ExitCode b) {
    static const int gravity[] = {
        [EXIT_UNSUPPORTED] = 1, [EXIT_NO_VERDICT] = 2, [EXIT_FAILED] = 3, [EXIT_MISMATCH] = 4};
    return gravity[a] > gravity[b] ? a : b;
}

static ExitCode code_of(const json_t *row) {
    ExitCode code = verdicts[row_verdict(row)].code;
    return code == EXIT_MISMATCH && !is_mismatch(row) ? EXIT_FAILED : code;
}

ExitCode summary_conclude(const Results *results, unsigned allowed) {
    size_t counts[VERDICT_COUNT] = {0}, total = tally_verdicts(results, counts);
    printf("%zu call%s; the lists and the report are in %s\n", total, total == 1 ? "" : "s",
           results->folder);
    report_rows(results);

    ExitCode code = EXIT_PASSED;
    VEC_EACH (row, &results->rows)
        if (*row && !(allowed >> row_verdict(*row) & 1))
            code = graver(code, code_of(*row));
    if (total < results->expected) {
        complain("%zu of the %zu calls have no verdict", results->expected - total,
                 results->expected);
        code = graver(code, EXIT_NO_VERDICT);
    } else if (total && !counts[VERDICT_PASS] && code == EXIT_PASSED) {
        complain("no verdict: no call passed");
        code = EXIT_NO_VERDICT;
    }
    return code;
}
