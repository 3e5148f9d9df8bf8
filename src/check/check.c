// `sotto check`: runs a program, and reports all that stands between it and whole, reused graphs.
#include <ctype.h>

#include "interp/object/error.h"
#include "interp/tensor/exchange.h"
#include "src/check/baseline.h"
#include "src/check/confirm.h"
#include "src/check/consequences.h"
#include "src/check/coverage.h"
#include "src/check/gather.h"
#include "src/check/judges.h"
#include "src/check/merge.h"
#include "src/check/probing.h"
#include "src/check/profile.h"
#include "src/check/render.h"
#include "src/check/targets.h"
#include "src/check/variations.h"
#include "src/shared/findings/lessons.h"
#include "src/shared/formats/places.h"
#include "src/shared/formats/terminal.h"
#include "src/shared/launch.h"
#include "src/shared/misplaced.h"
#include "src/shared/program.h"

// X(name, what it is)
#define FORMATS(X)                                         \
    X(text, "for people (the default)")                    \
    X(json, "the report, with the findings and functions") \
    X(junit, "JUnit XML, with a case for each finding")    \
    X(sarif, "SARIF 2.1.0, for code scanning and editors") \
    X(github, "annotations for GitHub Actions")

#define X(name, meaning) {#name, meaning},
static const Choice formats[] = {FORMATS(X){0}};
#undef X

#define X(name, meaning) render_##name,
static void (*const renderers[])(const Outcome *, FILE *) = {FORMATS(X)};
#undef X

enum { NO_BUDGET = -1 };

static struct {
    Words captures, inputs;
    const char *model, *baseline, *baseline_name;
    int64_t budget;
    int format;
    bool confirms, updates_baseline, has_shapes_only, is_verbose;
} given = {.budget = NO_BUDGET};

static bool options_agree(void) {
    if (given.inputs.count && !given.model)
        return complain("--input goes with --model");
    if (given.baseline_name && !given.baseline)
        return complain("--baseline-name needs --baseline FILE");
    if (given.updates_baseline && !given.baseline)
        return complain("--update-baseline needs --baseline FILE");
    if (given.confirms && given.has_shapes_only)
        return complain("--confirm runs the real framework, whose tensors always have elements, so "
                        "it does not go with --shapes-only");
    if (given.confirms && world.count > 1)
        return complain("--confirm works with one rank only");
    return judges_agree(given.confirms);
}

// Returns the code that the program ended with.
static int run_program(const Options *options, Value inputs, Findings *findings) {
    coverage_start();
    profile_start();
    gather_start();
    if (given.baseline)
        variations_start();
    targets_start(&given.captures, options);
    judges_start();
    capture_options.checks_agreement = !given.has_shapes_only;
    if (given.has_shapes_only)
        shapes_only_begin();
    if (given.model)
        run_model(options, given.model, inputs);
    else
        release(run_main(options));
    const DataNeeded *needed = given.has_shapes_only ? shapes_only_end() : NULL;
    if (needed)
        gather_early_stop(findings, needed);
    return gather_ending(findings, program_name(options));
}

// This shows only once a baseline has accepted the breaks.
static void add_if_count_is_guessed(Findings *findings, const Outcome *outcome) {
    bool breaks = false;
    VEC_EACH (finding, findings)
        breaks |= finding->severity == SEVERITY_ERROR && finding->subject;
    if (!breaks || !outcome->has_count || outcome->confirmed_version)
        return;
    char *code = xformat("%s-unknown", outcome->judge->name);
    Lesson lesson = lesson_named(code);
    free(code);
    lesson.fix = "take the count from `--confirm`, or accept the guess with `--baseline`";
    Finding finding = lesson_finding(
        lesson, SEVERITY_WARNING, whole_file(outcome->program),
        xformat("after a break, the count of %s's translations is a guess", outcome->judge->title));
    finding.subject = xstrdup("--max-translations");
    finding.follows = true;
    vec_push(findings, finding);
}

static void add_budget(Findings *findings, const Outcome *outcome) {
    size_t count = outcome->has_count ? outcome->translations : events.translations;
    if (given.budget == NO_BUDGET)
        return;
    if (count <= (size_t)given.budget) {
        add_if_count_is_guessed(findings, outcome);
        return;
    }
    char *message = xformat("the run took %zu%s%s, but --max-translations allows %ld", count,
                            outcome->has_count ? " under " : "",
                            outcome->has_count ? outcome->judge->title : "", (long)given.budget);
    vec_push(findings, lesson_finding(lesson_of(CHECK_BUDGET), SEVERITY_ERROR,
                                      whole_file(outcome->program), message));
}

// A fallback fails the check in any case, unless a baseline might accept it.
static void add_if_nothing_captured(Findings *findings, const char *program) {
    if (events.translations || (events.fallbacks && !given.baseline) ||
        !findings_are_complete(findings))
        return;
    vec_push(findings,
             lesson_finding(lesson_of(CHECK_NOTHING_CAPTURED), SEVERITY_NO_VERDICT,
                            whole_file(program), xstrdup("the program captured nothing")));
}

static void predict(Findings *findings, Outcome *outcome) {
    const Judge *judge = outcome->judge;
    judge_add_findings(judge, findings);
    outcome->has_count = judge->translations;
    if (!outcome->has_count)
        return;
    outcome->translations = judge->translations(NULL);
    // Several may share the library's code, and so those were counted call by call.
    VEC_EACH (function, &function_profiles)
        if (!is_library(function->code))
            function->judged_translations = judge->translations(function->code);
}

// `record` is that of the probed run, if there was one.
static void find_all(Findings *findings, const json_t *record, Outcome *outcome) {
    const char *program = outcome->program;
    bool ran_to_the_end = findings_are_complete(findings) && !events.backend_error;
    gather_events(findings, program);
    profile_add_findings(findings);
    if (outcome->judge)
        predict(findings, outcome);
    if (ran_to_the_end) {
        profile_add_failures(findings);
        coverage_add_findings(findings);
        targets_add_findings(findings);
    }
    if (record)
        confirm(record, ran_to_the_end, findings, outcome);
    else
        add_if_nothing_captured(findings, program);
    add_budget(findings, outcome);
}

// Where Sotto stops short, it cannot tell whether the program reads its arguments.
static int run_again(const Options *options, Value inputs, Findings *findings) {
    if (options->code) {
        OWNED Value code = compile_program(options);
        is_null(code) ? release(error_take()) : places_remember(as_object(code));
    }
    probing_begin_repeat();
    int code = run_program(options, inputs, findings);
    probing_end_repeat();
    char *misplaced = misplaced_complaint();
    if (misplaced)
        vec_push(findings, lesson_finding(lesson_of(CHECK_MISPLACED), SEVERITY_NO_VERDICT,
                                          whole_file(program_name(options)), misplaced));
    return code;
}

static void report_outcome(Findings *findings, Outcome *outcome, Baseline *baseline,
                           bool is_interrupted, FILE *out) {
    if (given.updates_baseline)
        baseline_update(baseline, findings);
    if (given.baseline)
        baseline_apply(baseline, findings);
    if (outcome->judge)
        outcome->judge->withhold(findings);
    drop_consequences(findings);
    findings_sort(findings);

    outcome->exit_code = is_interrupted ? EXIT_INTERRUPTED : (int)findings_exit_code(findings);
    add_to_report(outcome);
    renderers[given.format](outcome, out);
}

static int judge(const Options *options, Value inputs, Baseline *baseline, FILE *out) {
    int refusal;
    Captures captures = {&given.captures, &given.inputs, given.model};
    json_t *record = given.confirms ? probe_program(options, captures, &refusal) : NULL;
    if (given.confirms && !record)
        return refusal;
    Findings findings = {0};
    int code = (record ? run_again : run_program)(options, inputs, &findings);
    Outcome outcome = {program_name(options),
                       &findings,
                       .is_verbose = given.is_verbose,
                       .judge = judge_in_force(),
                       .own_translations = events.translations,
                       .hits = events.hits};
    find_all(&findings, record, &outcome);
    if (world.count > 1)
        merge_ranks(&findings, &outcome, code != EXIT_PASSED);
    if (world.rank == 0)
        report_outcome(&findings, &outcome, baseline, code == EXIT_INTERRUPTED, out);
    findings_free(&findings);
    json_decref(record);
    return outcome.exit_code;
}

// With `--model`, FILE may be a dotted name, which counts as `-m`, or may be left out.
static Options name_program(Options options) {
    if (!given.model || !program_is_file(&options))
        return options;
    if (!options.operand_count) {
        options.code = "";
    } else if (is_dotted_name(options.operands[0])) {
        options.module = *options.operands++;
        options.operand_count--;
    }
    return options;
}

// Quotes it as a shell would need, so that no two command lines read the same.
static void add_word(Buffer *out, const char *option, const char *word) {
    bool is_plain = *word;
    for (const unsigned char *c = (const unsigned char *)word; *c; c++)
        is_plain &= *c >= 0x80 || isalnum(*c) || strchr("%+,-./:=@_", *c);
    buffer_printf(out, "%s%s%s%s", out->count ? " " : "", option, *option ? " " : "",
                  is_plain ? "" : "'");
    for (; *word; word++)
        buffer_printf(out, *word == '\'' ? "'\\%c'" : "%c", *word);
    buffer_add_text(out, is_plain ? "" : "'");
}

static int compare_words(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

// The command line, with only the options that decide what is found, and with paths from `folder`.
static char *name_of_check(const Options *options, const char *folder) {
    Buffer name = {0};
    bool is_file = program_is_file(options);
    char *path = path_from_folder(is_file ? options->operands[0] : "", folder);
    if (!is_file && *path)
        add_word(&name, "cd", path);
    buffer_add_text(&name, name.count ? ";" : "");
    if (given.captures.count)
        qsort((void *)given.captures.items, given.captures.count, sizeof(char *), compare_words);
    VEC_EACH (capture, &given.captures)
        add_word(&name, "--capture", *capture);
    if (given.model)
        add_word(&name, "--model", given.model);
    VEC_EACH (input, &given.inputs)
        add_word(&name, "--input", *input);
    if (given.has_shapes_only)
        add_word(&name, "", "--shapes-only");
    for (Judge *const *it = judges; *it; it++)
        if ((*it)->is_declined)
            buffer_printf(&name, "%s--no-%s", name.count ? " " : "", (*it)->name);
    if (options->module || (options->code && *options->code))
        add_word(&name, options->module ? "-m" : "-c", options->module ?: options->code);
    for (int i = 0; i < options->operand_count; i++)
        add_word(&name, "", is_file && i == 0 ? path : options->operands[i]);
    free(path);
    return buffer_take(&name);
}

static bool open_baseline(Baseline *baseline, const Options *options) {
    *baseline = baseline_at(given.baseline, program_is_file(options) ? options->operands[0] : NULL);
    char *name = name_of_check(options, baseline->folder);
    bool is_read = baseline_read(baseline, given.baseline_name ?: name, given.updates_baseline);
    free(name);
    return is_read;
}

static int check(const Options *typed) {
    static Options named;
    named = name_program(*typed);
    const Options *options = &named;
    if (!options_agree() || !check_program(options))
        return EXIT_NO_VERDICT;
    OWNED Value inputs = given.model ? parse_inputs(&given.inputs) : NONE;
    Baseline baseline = {0};
    int code = EXIT_NO_VERDICT;
    if (!is_null(inputs) && (!given.baseline || open_baseline(&baseline, options))) {
        // What the program prints would spoil a format that is meant to be parsed.
        FILE *out = renderers[given.format] == render_text ? stdout : take_over_stdout();
        code = out ? judge(options, inputs, &baseline, out) : code;
        if (out && !finish_output(out) && code == EXIT_PASSED)
            code = EXIT_NO_VERDICT;
    }
    baseline_free(&baseline);
    return code;
}

#define JUDGE_OPTIONS(it)                                                              \
    {#it, NULL, "fail on what " #it " would not capture (the default, if it is used)", \
     .flag = &it##_judge.is_asked},                                                    \
        {"no-" #it, NULL, "judge by Sotto's tracer alone", .flag = &it##_judge.is_declined},

const Command check_command = {
    "check",
    "FILE [ARG...]",
    "report every break and retranslation of a program",
    check,
    (const Option[]){
        {"capture", "NAME",
         "also capture this function, method, layer class or factory; may be repeated",
         .texts = &given.captures},
        {"model", "EXPR", "import FILE, if any, and capture one call of what EXPR gives",
         .replaces_file = true, .text = &given.model},
        {"input", "SPEC", "an argument of that call, such as 'float32[2,3]'; may be repeated",
         .texts = &given.inputs},
        {"shapes-only", NULL, "give tensors no elements, so that a model of any size fits",
         .flag = &given.has_shapes_only},
        JUDGES(JUDGE_OPTIONS) //
        {"confirm", NULL, "take the verdict from the installed framework; runs the program twice",
         .flag = &given.confirms},
        {"max-translations", "N", "fail if the whole run takes more translations",
         .count = &given.budget, .most = INT64_MAX},
        {"baseline", "FILE", "accept the findings in FILE, and fail on any other",
         .text = &given.baseline},
        {"update-baseline", NULL, "write this check's part of that file from this run",
         .flag = &given.updates_baseline},
        {"baseline-name", "NAME", "what the file calls this check (default: its command line)",
         .text = &given.baseline_name},
        {"format", "NAME", "how to print the outcome", .choice = &given.format, .choices = formats},
        {"verbose", NULL, "show every note, and what the baseline accepts",
         .flag = &given.is_verbose},
        {0},
    },
    "With --model, FILE may be a dotted name, or be left out: --model 'pkg.models.Net(10)'.\n"
    "A SPEC is a tensor (float32[2,3], bool[4], int64[1,8]:50000 for values below 50000), a "
    "Python\n"
    "literal (3, 0.5, True, None), or a list or tuple of those. NAME=SPEC is a keyword argument.\n"
    "'sotto explain CODE' explains a finding.",
    .runs_program = true,
    .takes_ranks = true,
};
