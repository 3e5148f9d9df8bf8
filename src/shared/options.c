#include "src/shared/options.h"

#include <errno.h>
#include <getopt.h>

#include "capture/capture.h"
#include "src/shared/formats/terminal.h"
#include "src/shared/help.h"
#include "src/shared/outputs.h"

enum { MOST_THREADS = 1024 };

static Options options = {.forced_break = NO_FORCED_BREAK};

const Option common_options[] = {
    {"backend", "NAME", "orc (the default), gccjit, or replay for the eager kernels",
     .text = &options.backend},
    {"python", "PATH", "the Python that supplies other modules (default: the active one)",
     .text = &options.python},
    {"threads", "N", "threads for kernels (default: one for each core)", .count = &options.threads,
     .least = 1, .most = MOST_THREADS},
    {"ranks", "N", "for run and check: start N ranks under mpirun", .count = &options.ranks,
     .least = 1, .most = LIMIT_RANKS},
    {"report", "OUT.json", "write the counts, breaks and misses of the run",
     .writes = &report_output, .text = &options.report},
    {"agreement", NULL, "compare each run of a translation with eager, as check does",
     .flag = &capture_options.checks_agreement},
    {"break-at", "N", "force a break in every trace after N instructions",
     .count = &options.forced_break, .most = INT32_MAX},
    {0},
};

const Option program_options[] = {
    {"m", "MODULE", "in place of FILE: run this module, as python -m does", .replaces_file = true,
     .text = &options.module},
    {"c", "CODE", "in place of FILE: run this text, as python -c does", .replaces_file = true,
     .text = &options.code},
    {0},
};

static bool is_file_replaced;

const char *option_dashes(const Option *option) {
    return option->name[1] ? "--" : "-";
}

static bool take_count(const Option *option, const char *text) {
    char *end;
    errno = 0;
    int64_t count = *option->count = strtoll(text, &end, 10);
    return (*text && !*end && !errno && count >= option->least && count <= option->most) ||
           complain("--%s takes a number from %ld to %ld, not '%s'", option->name,
                    (long)option->least, (long)option->most, text);
}

static bool take_choice(const Option *option, const char *text) {
    Buffer names = {0};
    for (const Choice *choice = option->choices; choice->name; choice++) {
        if (strcmp(choice->name, text) == 0) {
            *option->choice = (int)(choice - option->choices);
            vec_free(&names);
            return true;
        }
        buffer_printf(&names, "%s%s",
                      !names.count     ? ""
                      : choice[1].name ? ", "
                                       : " or ",
                      choice->name);
    }
    complain("there is no %s '%s'; choose %s", option->name, text, buffer_text(&names));
    vec_free(&names);
    return false;
}

static bool take_option(const Option *option, const char *text) {
    is_file_replaced |= option->replaces_file;
    if (option->count)
        return take_count(option, text);
    if (option->choice)
        return take_choice(option, text);
    if (option->flag)
        *option->flag = true;
    else if (option->text)
        *option->text = text;
    else
        vec_push(option->texts, text);
    return true;
}

static bool take_command(const char *name) {
    for (const Command *const *command = commands; *command; command++)
        if (strcmp((*command)->name, name) == 0)
            options.command = *command;
    return options.command || complain("there is no command '%s'", name);
}

// What getopt knows. It returns an option as FIRST_OPTION plus its place in `meanings`.
typedef struct {
    VEC(struct option) names;
    VEC(const Option *) meanings;
} Known;

enum { TAKEN = 255, FIRST_OPTION };

static void learn(Known *known, const Option *table) {
    known->names.count--; // the row that ends them
    for (const Option *option = table; option && option->name; option++) {
        vec_push(&known->names,
                 (struct option){option->name, option->value ? required_argument : no_argument,
                                 NULL, FIRST_OPTION + (int)known->meanings.count});
        vec_push(&known->meanings, option);
    }
    vec_push(&known->names, (struct option){0});
}

// The table that has the command's options of one letter.
static const Option *lettered_options(void) {
    const Command *command = options.command;
    return !command ? NULL : command->runs_program ? program_options : command->options;
}

static int next_option(int argc, char **argv, const Known *known) {
    Buffer letters = {0};
    buffer_add_text(&letters, "+:h");
    for (const Option *option = lettered_options(); option && option->name; option++)
        if (!option->name[1])
            buffer_printf(&letters, "%s%s", option->name, option->value ? ":" : "");
    int found = getopt_long(argc, argv, buffer_text(&letters), known->names.items, NULL);
    vec_free(&letters);
    for (const Option *option = lettered_options(); option && option->name; option++)
        if (!option->name[1] && option->name[0] == found)
            return take_option(option, optarg) ? TAKEN : '?';
    return found;
}

// Unless the command runs a program, an option may follow an operand.
static VEC(char *) operands;

// Returns false if there is nothing to run. `*is_wrong` then says whether that is a mistake.
static bool take_words(int argc, char **argv, Known *known, bool *is_wrong) {
    while (!*is_wrong && optind < argc && !options.module && !options.code) {
        const char *word = argv[optind];
        int found = next_option(argc, argv, known);
        if (found == 'h' || found == 'v') {
            found == 'h' ? print_help(options.command) : (void)puts("sotto " SOTTO_VERSION);
            return false;
        }
        bool is_operand = found == -1 && options.command;
        if (found == -1 && (optind == argc || (is_operand && (options.command->runs_program ||
                                                              strcmp(word, "--") == 0))))
            break;
        if (is_operand)
            vec_push(&operands, argv[optind++]);
        else if (found >= FIRST_OPTION)
            *is_wrong = !take_option(known->meanings.items[found - FIRST_OPTION], optarg);
        else if (found == ':')
            *is_wrong = !complain("%s needs a value", word);
        else if (found == '?')
            *is_wrong = !complain("there is no option '%s'", word);
        else if (found == -1 && !(*is_wrong = !take_command(argv[optind++])))
            learn(known, options.command->options);
    }
    return !*is_wrong;
}

static bool is_complete(void) {
    const Command *command = options.command;
    if (!command)
        return complain("a command is needed");
    bool takes_none = !*command->operands, needs_some = !takes_none && *command->operands != '[';
    if (options.operand_count ? takes_none : needs_some && !is_file_replaced)
        return complain("usage: sotto %s %s", command->name, command->operands);
    return true;
}

const Options *options_parse(int argc, char **argv, ExitCode *code) {
    Known known = {0};
    vec_push(&known.names, (struct option){"help", no_argument, NULL, 'h'});
    vec_push(&known.names, (struct option){"version", no_argument, NULL, 'v'});
    vec_push(&known.names, (struct option){0});
    learn(&known, common_options);
    bool is_wrong = false, runs = take_words(argc, argv, &known, &is_wrong);
    vec_free(&known.names);
    vec_free(&known.meanings);

    while (optind < argc)
        vec_push(&operands, argv[optind++]);
    options.operand_count = (int)operands.count;
    vec_push(&operands, NULL);
    options.operands = operands.items;
    if (runs && is_complete())
        return &options;
    *code = runs || is_wrong ? EXIT_NO_VERDICT : EXIT_PASSED;
    if (*code != EXIT_PASSED)
        fprintf(stderr, "Try 'sotto %s%s--help'.\n", options.command ? options.command->name : "",
                options.command ? " " : "");
    return NULL;
}
