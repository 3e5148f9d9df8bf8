// `sotto fuzz`: runs generated programs eagerly and captured, and reduces those that fail.
#include <sys/random.h>

#include "interp/object/error.h"
#include "interp/object/int.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "src/fuzz/finding.h"
#include "src/shared/formats/terminal.h"
#include "src/shared/program.h"
#include "src/shared/progress.h"
#include "src/shared/report.h"

enum {
    NO_SEED = -1,
    RANDOM_SEEDS = 1000000000,
    MOST_JOBS = 1024,
    PROGRAMS_PER_LEAK_SEARCH = 200,
};

static struct {
    int64_t seed, count, jobs, timeout, max_failures;
    const char *out;
    bool shows;
} settings = {.seed = NO_SEED, .count = 100, .timeout = 60, .max_failures = 5, .out = "fuzz-out"};

typedef struct {
    const Options *options;
    Backends backends;
    size_t programs, runs, verdicts[TRIAL_VERDICTS], counts[COUNTER_COUNT];
    VEC(Finding) findings;
} Campaign;

// Searching

// Once there has been a leak, every program is searched, so that the next can be blamed on one.
static bool seeks_leaks(const Campaign *campaign, size_t index) {
    static size_t done_by_this_worker;
    return ++done_by_this_worker % PROGRAMS_PER_LEAK_SEARCH == 0 ||
           index + 1 == (size_t)settings.count || campaign->verdicts[TRIAL_LEAK];
}

static bool try_program(void *context, size_t index, Buffer *result) {
    const Campaign *campaign = context;
    OWNED Value source = fuzz_call("source_of", ARGS(int_of(settings.seed + (int64_t)index)));
    if (is_null(source))
        _Exit(conclude());
    return trial_run(source, &campaign->backends, seeks_leaks(campaign, index), result);
}

static bool collect(void *context, const JobOutcome *outcome) {
    Campaign *campaign = context;
    Finding finding = {settings.seed + (int64_t)outcome->index,
                       trial_from(outcome, &campaign->backends)};
    const Trial *trial = &finding.trial;
    campaign->programs++;
    campaign->verdicts[trial->verdict]++;
    campaign->runs += trial->runs;
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        campaign->counts[counter] += trial->counts[counter];
    if (trial->verdict == TRIAL_PASS) {
        finding_free(&finding);
        return true;
    }
    printf("program %ld: %s on %s\n", (long)finding.seed, trial_verdict_names[trial->verdict],
           trial->backend->name);
    fflush(stdout);
    vec_push(&campaign->findings, finding);
    return campaign->findings.count < (size_t)settings.max_failures;
}

// A back end that cannot compile this much is missing, and no program is to blame.
static PoolEnding check_backends(const Backends *backends) {
    OWNED Value source = fuzz_call("simplest_source", NO_ARGS);
    PoolEnding ending = is_null(source) ? POOL_FAILED : POOL_FINISHED;
    for (size_t i = 0; i < backends->count && ending == POOL_FINISHED; i++) {
        Trial trial;
        ending = trial_alone(source, backends->items[i], (double)settings.timeout, false, &trial);
        if (trial.verdict == TRIAL_BACKEND_ERROR) {
            complain("no verdict: the %s back end failed: %s", trial.backend->name, trial.message);
            ending = POOL_FAILED;
        }
        free(trial.message);
    }
    return ending;
}

// Showing

static void print_indented(const char *text) {
    while (*text) {
        int length = (int)strcspn(text, "\n");
        printf("    %.*s\n", length, text);
        text += length + (text[length] == '\n');
    }
}

static void print_finding(const Finding *finding, Value source, const Options *options) {
    const Trial *trial = &finding->trial;
    printf("program %ld: %s on %s%s\n", (long)finding->seed, trial_verdict_names[trial->verdict],
           trial->backend->name, finding->recurs ? "" : ", which did not recur when it ran alone");
    print_indented(trial->message);
    if (finding->recurs) {
        putchar('\n');
        print_indented(str_text(source));
    }
    if (!finding->path)
        return;
    printf("\n  sotto run --backend %s ", trial->backend->name);
    if (options->threads)
        printf("--threads %ld ", (long)options->threads);
    if (options->forced_break != NO_FORCED_BREAK)
        printf("--break-at %ld ", (long)options->forced_break);
    printf("%s%s\n", capture_options.checks_agreement ? "--agreement " : "", finding->path);
    fflush(stdout);
}

static double percent(size_t part, size_t whole) {
    return whole ? 100.0 * (double)part / (double)whole : 0;
}

static void print_summary(const Campaign *campaign, double seconds) {
    const size_t *counts = campaign->counts;
    size_t calls = counts[COUNTER_CALLS];
    printf("%s%zu program%s in %.1f s: %zu pass", campaign->findings.count ? "\n" : "",
           campaign->programs, campaign->programs == 1 ? "" : "s", seconds,
           campaign->verdicts[TRIAL_PASS]);
    for (TrialVerdict verdict = TRIAL_PASS + 1; verdict < TRIAL_VERDICTS; verdict++)
        if (campaign->verdicts[verdict])
            printf(", %zu %s", campaign->verdicts[verdict], trial_verdict_names[verdict]);
    printf("\n  %zu captured runs agreed with eager; %.1f%% ran to their end\n", campaign->runs,
           percent(counts[COUNTER_FINISHED], campaign->runs));
    printf("  %zu calls: %.1f%% returned, %.1f%% had no break or fallback, %.1f%% were served from "
           "the cache\n",
           calls, percent(counts[COUNTER_RETURNED], calls),
           percent(counts[COUNTER_UNBROKEN], calls), percent(counts[COUNTER_CACHED], calls));
    printf("  %zu translations, %zu hits, %zu breaks, %zu fallbacks, %zu backward graphs run, %zu "
           "kernels compiled\n",
           counts[COUNTER_TRANSLATIONS], counts[COUNTER_HITS], counts[COUNTER_BREAKS],
           counts[COUNTER_FALLBACKS], counts[COUNTER_BACKWARD_RUNS], counts[COUNTER_KERNELS]);
}

static void add_to_report(const Campaign *campaign) {
    json_t *backends = json_array(), *verdicts = json_object(), *failures = json_array();
    VEC_EACH (backend, &campaign->backends)
        json_array_append_new(backends, json_text((*backend)->name));
    for (TrialVerdict verdict = 0; verdict < TRIAL_VERDICTS; verdict++)
        json_object_set_new(verdicts, trial_verdict_names[verdict],
                            json_count(campaign->verdicts[verdict]));
    VEC_EACH (finding, &campaign->findings)
        json_array_append_new(failures, finding_json(finding));
    json_t *fuzz =
        json_pack("{s:I, s:o, s:o, s:o, s:o, s:o}", "seed", (json_int_t)settings.seed, "programs",
                  json_count(campaign->programs), "backends", backends, "verdicts", verdicts,
                  "failures", failures, "runs", json_count(campaign->runs));
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        json_object_set_new(fuzz, counter_names[counter], json_count(campaign->counts[counter]));
    report_add("fuzz", fuzz);
    report_add("mismatches", json_count(campaign->verdicts[TRIAL_DIFFERENCE]));
    static const Counter shared[] = {COUNTER_TRANSLATIONS, COUNTER_HITS, COUNTER_FALLBACKS,
                                     COUNTER_KERNELS};
    for (size_t i = 0; i < COUNT_OF(shared); i++)
        report_add(counter_names[shared[i]], json_count(campaign->counts[shared[i]]));
}

// The command

static void reduce_findings(Campaign *campaign) {
    for (size_t i = 0; i < campaign->findings.count && !error_pending(); i++) {
        Finding *finding = &campaign->findings.items[i];
        printf("\nreducing program %ld\n", (long)finding->seed);
        OWNED Value source = finding_reduce(finding, (double)settings.timeout);
        if (!is_null(source)) {
            finding_save(finding, source, settings.out);
            print_finding(finding, source, campaign->options);
        }
    }
}

static int run_campaign(Campaign *campaign) {
    PoolEnding ending = check_backends(&campaign->backends);
    if (ending != POOL_FINISHED)
        return ending == POOL_INTERRUPTED ? EXIT_INTERRUPTED : (conclude(), EXIT_NO_VERDICT);
    printf("programs %ld to %ld, on", (long)settings.seed,
           (long)(settings.seed + settings.count - 1));
    VEC_EACH (backend, &campaign->backends)
        printf("%s %s", backend == campaign->backends.items ? "" : ",", (*backend)->name);
    putchar('\n');

    double start = seconds_now();
    ending = workers_run(&(Jobs){(size_t)settings.count, (int)settings.jobs,
                                 (double)settings.timeout, campaign, try_program, collect});
    double seconds = seconds_now() - start;
    if (ending == POOL_FINISHED || ending == POOL_STOPPED)
        reduce_findings(campaign);
    if (error_catch(&KeyboardInterrupt))
        ending = POOL_INTERRUPTED;
    conclude();
    print_summary(campaign, seconds);
    if (campaign->findings.count)
        return campaign->verdicts[TRIAL_DIFFERENCE] ? EXIT_MISMATCH : EXIT_FAILED;
    return ending == POOL_INTERRUPTED ? EXIT_INTERRUPTED
           : ending == POOL_FAILED    ? EXIT_NO_VERDICT
                                      : EXIT_PASSED;
}

static int show_program(void) {
    OWNED Value source = fuzz_call("source_of", ARGS(int_of(settings.seed)));
    if (!is_null(source))
        printf("# sotto fuzz, program %ld\n%s", (long)settings.seed, str_text(source));
    return conclude();
}

static int fuzz(const Options *options) {
    uint32_t noise = 0;
    if (settings.seed == NO_SEED)
        settings.seed = getrandom(&noise, sizeof noise, 0) < 0 ? 0 : noise % RANDOM_SEEDS;
    if (settings.shows)
        return show_program();

    // The cheapest comes first, so a fault of the tracer's is reduced there.
    static const char *const all[] = {"replay", "orc", "gccjit"};
    Campaign campaign = {options};
    for (size_t i = 0; i < (options->backend ? 1 : COUNT_OF(all)); i++)
        vec_push(&campaign.backends,
                 options->backend ? capture_options.backend : find_backend(all[i]));
    int code = run_campaign(&campaign);
    add_to_report(&campaign);
    VEC_EACH (finding, &campaign.findings)
        finding_free(finding);
    vec_free(&campaign.findings);
    vec_free(&campaign.backends);
    return code;
}

static const Option fuzz_options[] = {
    {"seed", "N", "the first program's number (default: a random one)", .count = &settings.seed,
     .most = INT64_MAX / 2},
    {"count", "N", "how many programs to run (default: 100)", .count = &settings.count, .least = 1,
     .most = INT64_MAX / 2},
    {"jobs", "N", "worker processes (default: one for each core)", .count = &settings.jobs,
     .least = 1, .most = MOST_JOBS},
    {"timeout", "SECONDS", "for each program (default: 60)", .count = &settings.timeout, .least = 1,
     .most = INT32_MAX},
    {"max-failures", "N", "stop after this many (default: 5)", .count = &settings.max_failures,
     .least = 1, .most = INT32_MAX},
    {"out", "FOLDER", "where reduced programs go (default: fuzz-out)", .text = &settings.out},
    {"show", NULL, "print the program of --seed, and run nothing", .flag = &settings.shows},
    {0},
};

const Command fuzz_command = {
    "fuzz", "",           "generate programs, and reduce any that differ when captured",
    fuzz,   fuzz_options, "Without --backend, each program runs on all three back ends."};
