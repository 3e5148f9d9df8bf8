// `sotto opcheck`: runs recorded API calls eagerly and on each back end, and compares.
//
// This folder reads the lists, shares them among workers and keeps the results. Each call is judged
// by the package `opcheck`, in interp/stdlib.
#include <errno.h>
#include <inttypes.h>

#include "src/opcheck/summary.h"
#include "src/opcheck/sweep.h"
#include "src/shared/formats/terminal.h"
#include "src/shared/program.h"
#include "src/shared/report.h"

enum { MOST_JOBS = 256 };

static const Choice half_dtypes[] = {
    {"float16", "the default"}, {"bfloat16", "fewer digits, and the range of float32"}, {0}};

static struct {
    int64_t order, seed, jobs, timeout;
    bool amp, all_dtypes, reference, profile, resume, merge;
    int amp_dtype;
    const char *out, *shard;
    Words allowed;
} chosen = {.order = 1, .timeout = 300, .amp_dtype = -1, .out = "opcheck-out"};

static const Option opcheck_options[] = {
    {"order", "N", "2 also compares gradients of gradients", .count = &chosen.order, .least = 1,
     .most = 2},
    {"amp", NULL, "run float32 calls in mixed precision", .flag = &chosen.amp},
    {"amp-dtype", "DTYPE", "the same, in:", .choice = &chosen.amp_dtype, .choices = half_dtypes},
    {"all-dtypes", NULL, "also run each call in every other dtype that it accepts",
     .flag = &chosen.all_dtypes},
    {"reference", NULL, "also compare with float64 and pairwise sums", .flag = &chosen.reference},
    {"profile", NULL, "show the time and GB/s of each kernel", .flag = &chosen.profile},
    {"seed", "N", "choose other inputs (default: 0)", .count = &chosen.seed, .most = INT64_MAX},
    {"jobs", "N", "worker processes (default: one for each core)", .count = &chosen.jobs,
     .least = 1, .most = MOST_JOBS},
    {"timeout", "SECONDS", "for each line (default: 300; 0 for none)", .count = &chosen.timeout,
     .most = INT32_MAX},
    {"out", "FOLDER", "for the lists and reproducers (default: opcheck-out)", .text = &chosen.out},
    {"resume", NULL, "keep the verdicts that the folder has, and run the rest",
     .flag = &chosen.resume},
    {"shard", "I/N", "run every Nth call, starting at the Ith", .text = &chosen.shard},
    {"merge", NULL, "run nothing: the operands are shards' reports, or their folders",
     .flag = &chosen.merge},
    {"allow", "VERDICT", "a verdict that leaves the exit code at 0; may be repeated",
     .texts = &chosen.allowed},
    {0},
};

static bool take_allowed(unsigned *allowed) {
    VEC_EACH (name, &chosen.allowed) {
        if (verdict_named(*name) == VERDICT_COUNT)
            return complain("there is no verdict '%s'; see 'sotto opcheck --help'", *name);
        *allowed |= 1U << verdict_named(*name);
    }
    return true;
}

// Shard 0 is shard N, so an array of jobs may count from either 0 or 1.
static bool take_shard(Sweep *sweep, Results *results) {
    char *end = "";
    unsigned long number = 1, count = 1;
    if (chosen.shard) {
        number = strtoul(chosen.shard, &end, 10);
        count = end > chosen.shard && *end == '/' ? strtoul(end + 1, &end, 10) : 0;
    }
    if (*end || !count || count > INT32_MAX || number > count)
        return complain("--shard takes I/N, such as 2/8, not '%s'", chosen.shard);
    sweep->shard = (number + count - 1) % count;
    sweep->shard_count = count;
    results->folder = chosen.shard
                          ? xformat("%s/shard-%zu-of-%lu", chosen.out, sweep->shard + 1, count)
                          : xstrdup(chosen.out);
    return true;
}

static bool read_lists(Sweep *sweep, const Results *results, const Options *options) {
    for (int i = 0; i < options->operand_count; i++) {
        const char *path = options->operands[i];
        if (results_would_replace(results, path))
            return complain("this sweep would replace %s; give it another --out", path);
        if (!sweep_read_list(sweep, path, i + 1))
            return false;
    }
    return sweep->calls.count ||
           complain("no verdict: there is no call in %s",
                    options->operand_count > 1 ? "these lists" : options->operands[0]);
}

static bool choose_backends(Sweep *sweep, const Options *options) {
    static const char *const all[] = {"orc", "gccjit", "replay"};
    bool are_loaded = sweep_add_backend(sweep, capture_options.backend);
    for (size_t i = 0; are_loaded && !options->backend && i < COUNT_OF(all); i++)
        are_loaded = sweep_add_backend(sweep, find_backend(all[i]));
    return are_loaded;
}

static json_t *settings_of(const Sweep *sweep, const Options *options) {
    json_t *backends = json_array();
    VEC_EACH (backend, &sweep->backends)
        json_array_append_new(backends, json_string((*backend)->name));
    const char *amp = chosen.amp_dtype >= 0 ? half_dtypes[chosen.amp_dtype].name
                      : chosen.amp          ? half_dtypes[0].name
                                            : NULL;
    return json_pack("{so so so sI sI ss? sb sb sb sI}", "calls", json_count(sweep->calls.count),
                     "lists", json_sprintf("%016" PRIx64, sweep->digest), "backends", backends,
                     "seed", (json_int_t)chosen.seed, "order", (json_int_t)chosen.order, "amp", amp,
                     "all_dtypes", chosen.all_dtypes, "reference", chosen.reference, "profile",
                     chosen.profile, "break_at", (json_int_t)options->forced_break);
}

static int finish(const Results *results, unsigned allowed) {
    ExitCode code = summary_conclude(results, allowed);
    char *report = xformat("%s/report.json", results->folder);
    bool is_written =
        results_write_lists(results) &&
        (report_write(report) || complain("cannot write %s: %s", report, strerror(errno)));
    free(report);
    return is_written || code != EXIT_PASSED ? (int)code : EXIT_NO_VERDICT;
}

static int check_lists(Sweep *sweep, Results *results, const Options *options, unsigned allowed) {
    if (!take_shard(sweep, results) || !read_lists(sweep, results, options) ||
        !choose_backends(sweep, options))
        return EXIT_NO_VERDICT;
    results->settings = settings_of(sweep, options);
    while (results->rows.count < sweep->calls.count)
        vec_push(&results->rows, NULL);
    if (!results_open(results, chosen.resume))
        return EXIT_NO_VERDICT;
    // Workers would slow each other's kernels.
    int workers = chosen.jobs ? (int)chosen.jobs : chosen.profile;
    PoolEnding ending = sweep_run(sweep, results, workers, (double)chosen.timeout);
    int code = finish(results, allowed);
    if (ending == POOL_INTERRUPTED) {
        complain("interrupted; the same command with --resume does the rest");
        return EXIT_INTERRUPTED;
    }
    return ending == POOL_FINISHED || code != EXIT_PASSED ? code : EXIT_NO_VERDICT;
}

static int merge_reports(Results *results, const Options *options, unsigned allowed) {
    if (chosen.shard || chosen.resume) {
        complain("--merge runs nothing, so it takes neither --shard nor --resume");
        return EXIT_NO_VERDICT;
    }
    results->folder = xstrdup(chosen.out);
    for (int i = 0; i < options->operand_count; i++)
        if (!results_merge(results, options->operands[i]))
            return EXIT_NO_VERDICT;
    if (!results_open(results, false))
        return EXIT_NO_VERDICT;
    VEC_EACH (row, &results->rows)
        if (*row) {
            if (!results_add(results, json_incref(*row)))
                return EXIT_NO_VERDICT;
            summary_print_row(*row);
        }
    return finish(results, allowed);
}

static int opcheck(const Options *options) {
    Sweep sweep = {0};
    Results results = {0};
    unsigned allowed = 0;
    int code = EXIT_NO_VERDICT;
    if (!*chosen.out)
        complain("--out needs the name of a folder");
    else if (take_allowed(&allowed))
        code = chosen.merge ? merge_reports(&results, options, allowed)
                            : check_lists(&sweep, &results, options, allowed);
    results_free(&results);
    sweep_free(&sweep);
    return code;
}

#define X(constant, name, code, has_reproducer, meaning) "\n  " name ": " meaning
const Command opcheck_command = {
    "opcheck",
    "LIST...",
    "run recorded API calls eagerly and on each back end",
    opcheck,
    opcheck_options,
    "Without --backend it runs all three. Each line of a list is a call such as\n"
    "  paddle.add(Tensor([2, 3],\"float32\"), Tensor([3],\"float32\"))\n"
    "and gets one verdict:" VERDICTS(X),
};
#undef X
