// Prints the manual page, or the tables for bash completion, from the tables of commands.
//
// Usage: sotto-describe man|bash
#include <ctype.h>
#include <stdio.h>

#include "src/shared/help.h"

// The manual page.

static void print_roff(const char *text) {
    for (const char *c = text; *c; c++) {
        if ((c == text || c[-1] == '\n') && (*c == '.' || *c == '\''))
            fputs("\\&", stdout);
        if (*c == '-' || *c == '\\')
            putchar('\\');
        putchar(*c);
    }
}

static void print_item(const char *prefix, const char *name, const char *value,
                       const char *meaning) {
    fputs(".TP\n\\fB", stdout);
    print_roff(prefix);
    print_roff(name);
    fputs("\\fR \\fI", stdout);
    print_roff(value ?: "");
    fputs("\\fR\n", stdout);
    print_roff(meaning);
    putchar('\n');
}

static void print_choices(const Choice *choices) {
    for (const Choice *choice = choices; choice->name; choice++)
        print_item("", choice->name, NULL, choice->meaning);
}

static void print_option_items(const Option *options) {
    for (const Option *option = options; option && option->name; option++) {
        print_item(option_dashes(option), option->name, option->value, option->meaning);
        if (!option->choices)
            continue;
        puts(".RS");
        print_choices(option->choices);
        puts(".RE");
    }
}

static void print_manual(void) {
    puts(".TH SOTTO 1 \"\" \"sotto " SOTTO_VERSION "\"\n.SH NAME\n"
         "sotto \\- capture and check the tensor graphs of Paddle and PyTorch programs\n.SH "
         "SYNOPSIS\n"
         "\\fBsotto\\fR \\fICOMMAND\\fR [\\fIOPTION\\fR...] \\fIOPERAND\\fR...\n.SH DESCRIPTION");
    print_roff(introduction);
    puts("\nIt runs the programs that it is given, and is no sandbox.\n"
         ".SH OPTIONS\nEvery command takes these. Whatever follows a FILE is the program's.");
    print_option_items(common_options);
    puts(".SH COMMANDS");
    for (const Command *const *each = commands; *each; each++) {
        const Command *command = *each;
        printf(".SS sotto %s ", command->name);
        print_roff(command->operands);
        printf("\n%c", toupper(*command->summary));
        print_roff(command->summary + 1);
        puts(".");
        print_option_items(command->options);
        print_option_items(command->runs_program ? program_options : NULL);
        if (command->notes) {
            puts(".PP");
            print_roff(command->notes);
            putchar('\n');
        }
    }
    puts(".SH EXIT STATUS");
    print_choices(exit_codes);
    puts(".SH ENVIRONMENT");
    print_item("", "NO_COLOR", NULL, "if set, no colour is used, even on a terminal");
    print_item("", "PYTHONPATH", NULL, "more folders to import modules from");
    puts(".SH SEE ALSO\nThe manual, the tutorial and the samples are in \\fIshare/doc/sotto\\fR, "
         "under the prefix that Sotto is installed in.");
}

// Completion.

static void print_completions(const char *command, const Option *options) {
    for (const Option *option = options; option && option->name; option++) {
        printf("_sotto_options['%s ']+=' %s%s'\n", command, option_dashes(option), option->name);
        if (!option->value)
            continue;
        printf("_sotto_values['%s %s%s']='", command, option_dashes(option), option->name);
        for (const Choice *choice = option->choices; choice && choice->name; choice++)
            printf(" %s", choice->name);
        puts(strcmp(option->name, "backend") == 0 ? "orc gccjit replay'" : "'");
    }
}

static void print_tables(void) {
    puts("# Completion for sotto.\ndeclare -gA _sotto_options=([' ']='--help --version') "
         "_sotto_values=()\n_sotto_commands=");
    print_completions("", common_options);
    for (const Command *const *each = commands; *each; each++) {
        const char *name = (*each)->name;
        printf("_sotto_commands+=' %s'\n_sotto_options['%s ']=--help\n", name, name);
        print_completions(name, common_options);
        print_completions(name, (*each)->options);
        print_completions(name, (*each)->runs_program ? program_options : NULL);
    }
}

int main(int argc, char **argv) {
    if (argc != 2)
        return EXIT_NO_VERDICT;
    strcmp(argv[1], "man") == 0 ? print_manual() : print_tables();
    return fflush(stdout) == 0 ? EXIT_PASSED : EXIT_NO_VERDICT;
}
