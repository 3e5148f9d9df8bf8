#include "src/help.h"

#include <ctype.h>
#include <stdio.h>

enum { MEANING_COLUMN = 24 };

static void print_row(int used, const char *meaning) {
    if (used > MEANING_COLUMN - 2) {
        putchar('\n');
        used = 0;
    }
    printf("%*s%s\n", MEANING_COLUMN - used, "", meaning);
}

static void print_options(const Option *options) {
    for (const Option *option = options; option && option->name; option++) {
        print_row(printf("  --%s %s", option->name, option->value ?: ""), option->meaning);
        for (const Choice *choice = option->choices; choice && choice->name; choice++)
            print_row(printf("      %s", choice->name), choice->meaning);
    }
}

static void print_overview(void) {
    puts("Sotto runs Python files written for Paddle, captures their tensor graphs, and checks\n"
         "that captured equals eager.\n\nUsage: sotto COMMAND [OPTION...] OPERAND...\n\nCommands:");
    for (const Command *const *command = commands; *command; command++)
        printf("  %-8s %-28s %s\n", (*command)->name, (*command)->operands, (*command)->summary);
    puts("\n'sotto COMMAND --help' lists a command's own options.");
}

static void print_command(const Command *command) {
    printf("Usage: sotto %s [OPTION...] %s\n\n%c%s.\n", command->name, command->operands,
           toupper(*command->summary), command->summary + 1);
    if (command->options)
        puts("\nOptions:");
    print_options(command->options);
}

void print_help(const Command *command) {
    command ? print_command(command) : print_overview();
    puts("\nOptions of every command. All options come before the operands:");
    print_options(common_options);
    puts("  --help, --version");
    if (command && command->notes)
        printf("\n%s\n", command->notes);
    puts("\nExit codes: 0 passed; 1 failed; 2 no verdict, as for bad usage or an unreadable file;\n"
         "3 the program needs something that Sotto lacks; 4 captured and eager results differ;\n"
         "130 interrupted.");
}
