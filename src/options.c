#include "src/options.h"

#include <errno.h>
#include <getopt.h>

#include "capture/capture.h"
#include "src/terminal.h"

enum { MOST_THREADS = 1024 };

static const Command *const commands[] = {&run_command, &test_command, &dump_command};

static const struct {
    const char *name, *meaning;
} stages[] = {{"", ""},
#define X(constant, name, meaning) {name, meaning},
              STAGES(X)
#undef X
};

static void print_help(void) {
    puts("Sotto runs Python files written for Paddle, captures their tensor graphs, and checks "
         "that\n"
         "captured equals eager.\n\nUsage: sotto COMMAND [OPTION...] OPERAND...\n\nCommands:");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        printf("  %-5s %-29s %s\n", commands[i]->name, commands[i]->operands, commands[i]->summary);
    puts("\nOptions, which come before the operands:\n"
         "  --backend NAME     orc (the default), gccjit, or replay for the eager kernels\n"
         "  --threads N        threads for kernels (default: one for each core)\n"
         "  --report OUT.json  write the counts, breaks and misses of the run\n"
         "  --break-at N       force a break in every trace after N instructions\n"
         "  --help, --version\n\nStages:");
    for (Stage stage = STAGE_NONE + 1; stage < STAGE_COUNT; stage++)
        printf("  %-18s %s\n", stages[stage].name, stages[stage].meaning);
    puts(
        "\nExit codes: 0 passed; 1 failed; 2 bad usage or an unreadable file; 3 the program needs\n"
        "something that Sotto lacks; 4 captured and eager results differ; 130 interrupted.");
}

static bool parse_count(const char *option, const char *text, int64_t least, int64_t most,
                        int64_t *count) {
    char *end;
    errno = 0;
    *count = strtoll(text, &end, 10);
    return (*text && !*end && !errno && *count >= least && *count <= most) ||
           complain("%s takes a number from %ld to %ld, not '%s'", option, (long)least, (long)most,
                    text);
}

static bool parse_stage(const char *name, Stage *stage) {
    for (*stage = STAGE_NONE + 1; *stage < STAGE_COUNT; ++*stage)
        if (strcmp(stages[*stage].name, name) == 0)
            return true;
    return complain("there is no stage '%s'", name);
}

static bool parse_command(const char *name, Options *options) {
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(commands[i]->name, name) == 0)
            options->command = commands[i];
    return options->command || complain("there is no command '%s'", name);
}

static bool apply_option(int letter, const char *word, Options *options) {
    int64_t threads = 0;
    switch (letter) {
    case 'b': options->backend = optarg; return true;
    case 'r': options->report = optarg; return true;
    case 's': return parse_stage(optarg, &options->stage);
    case 'k': return parse_count("--break-at", optarg, 0, INT32_MAX, &options->forced_break);
    case 't':
        return parse_count("--threads", optarg, 1, MOST_THREADS, &threads) &&
               (options->threads = (int)threads);
    case ':': return complain("%s needs a value", word);
    default: return complain("there is no option '%s'", word);
    }
}

static bool is_complete(const Options *options) {
    if (!options->command)
        return complain("a command is needed");
    if (!options->operand_count)
        return complain("usage: sotto %s %s", options->command->name, options->command->operands);
    if ((options->command == &dump_command) != (options->stage != STAGE_NONE))
        return complain("--stage goes with dump, and dump needs it");
    return true;
}

bool options_parse(int argc, char **argv, Options *options, ExitCode *code) {
    static const struct option known[] = {
        {"backend", required_argument, NULL, 'b'},  {"threads", required_argument, NULL, 't'},
        {"report", required_argument, NULL, 'r'},   {"stage", required_argument, NULL, 's'},
        {"break-at", required_argument, NULL, 'k'}, {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'},        {0},
    };
    *options = (Options){.backend = "orc", .forced_break = NO_FORCED_BREAK};
    *code = EXIT_PASSED;
    bool ok = true;
    while (ok && optind < argc) {
        const char *word = argv[optind];
        int letter = getopt_long(argc, argv, "+:h", known, NULL);
        if (letter == 'h' || letter == 'v') {
            letter == 'h' ? print_help() : (void)puts("sotto " SOTTO_VERSION);
            return false;
        }
        if (letter == -1 && (options->command || optind == argc))
            break;
        ok = letter == -1 ? parse_command(argv[optind++], options)
                          : apply_option(letter, word, options);
    }
    options->operands = argv + optind;
    options->operand_count = argc - optind;
    if (ok && is_complete(options))
        return true;
    fputs("Try 'sotto --help'.\n", stderr);
    *code = EXIT_NO_VERDICT;
    return false;
}
