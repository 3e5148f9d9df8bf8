#include "src/shared/help.h"

#include <ctype.h>
#include <stdio.h>

enum { MEANING_COLUMN = 24 };

const char introduction[] =
    "Sotto runs Python files written for Paddle or PyTorch, captures their tensor graphs,\n"
    "reports each break and retranslation, and checks that captured equals eager.";

const Choice exit_codes[] = {
    {"0", "passed"},
    {"1", "a test or a guarantee failed; under run, an uncaught exception"},
    {"2", "no verdict: bad usage or an unreadable file; under check, a program that failed too"},
    {"3", "no verdict: the program needs something that Sotto lacks"},
    {"4", "captured and eager results differ"},
    {"130", "interrupted"},
    {0},
};

static void print_row(int used, const char *meaning) {
    if (used > MEANING_COLUMN - 2) {
        putchar('\n');
        used = 0;
    }
    printf("%*s%s\n", MEANING_COLUMN - used, "", meaning);
}

static void print_options(const Option *options) {
    for (const Option *option = options; option && option->name; option++) {
        print_row(printf("  %s%s %s", option_dashes(option), option->name, option->value ?: ""),
                  option->meaning);
        for (const Choice *choice = option->choices; choice && choice->name; choice++)
            print_row(printf("      %s", choice->name), choice->meaning);
    }
}

static void print_overview(void) {
    printf("%s\n\nUsage: sotto COMMAND [OPTION...] OPERAND...\n\nCommands:\n", introduction);
    for (const Command *const *command = commands; *command; command++)
        printf("  %-8s %-28s %s\n", (*command)->name, (*command)->operands, (*command)->summary);
    puts("\n'sotto COMMAND --help' lists a command's own options.");
}

static void print_command(const Command *command) {
    printf("Usage: sotto %s [OPTION...] %s\n\n%c%s.\n", command->name, command->operands,
           toupper(*command->summary), command->summary + 1);
    if (command->options || command->runs_program)
        puts("\nOptions:");
    print_options(command->options);
    print_options(command->runs_program ? program_options : NULL);
}

void print_help(const Command *command) {
    command ? print_command(command) : print_overview();
    puts("\nOptions of every command. Whatever follows a FILE is the program's:");
    print_options(common_options);
    puts("  --help, --version");
    if (command && command->notes)
        printf("\n%s\n", command->notes);
    puts("\nExit codes:");
    for (const Choice *code = exit_codes; code->name; code++)
        printf("  %-4s %s\n", code->name, code->meaning);
}
