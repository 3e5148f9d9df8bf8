// `sotto explain`: what a code means, with a program that shows it and that program fixed.
#include "src/shared/findings/lessons.h"
#include "src/shared/findings/wording.h"
#include "src/shared/formats/terminal.h"
#include "src/shared/options.h"

enum { PAGE_WIDTH = 88 };

static bool wants_example, wants_fixed;
static const char *framework;

static void print_wrapped(const char *text) {
    for (size_t column = 0; *text; text += strspn(text, " ")) {
        size_t size = strcspn(text, " ");
        if (column) {
            bool fits = column + 1 + size <= PAGE_WIDTH;
            putchar(fits ? ' ' : '\n');
            column = fits ? column + 1 : 0;
        }
        column += fwrite(text, 1, size, stdout);
        text += size;
    }
    putchar('\n');
}

static void print_program(const char *heading, const char *text) {
    if (!text)
        return;
    printf("\n%s\n\n", heading);
    for (int size; *text; text += size + 1) {
        size = (int)strcspn(text, "\n");
        printf("%s%.*s\n", size ? "    " : "", size, text);
    }
}

static void print_lesson(Lesson lesson) {
    printf(wants_colour(stdout) ? "\033[1m%s\033[0m: %s\n\n" : "%s: %s\n\n", lesson.code,
           lesson.meaning);
    print_wrapped(lesson.why);
    print_program("Example:", lesson.example);
    char *fix = xformat("Fix: %s.", lesson.fix);
    putchar('\n');
    print_wrapped(fix);
    free(fix);
    print_program("Fixed:", lesson.fixed);
}

static void list_codes(void) {
    for (size_t i = 0; i < LESSON_COUNT; i++)
        if (!lesson_is_repeat(i))
            printf("%-21s %s\n", lesson_at(i).code, lesson_at(i).meaning);
}

static bool explain_code(const char *code) {
    Lesson lesson = lesson_named(code);
    if (!lesson.code)
        return complain("there is no code '%s'; 'sotto explain' lists them", code);
    if (!wants_example && !wants_fixed)
        print_lesson(lesson);
    else if (lesson.example)
        fputs(wants_example ? lesson.example : lesson.fixed, stdout);
    else
        return complain("%s has no example", code);
    return true;
}

static int explain(const Options *options) {
    int switches = wants_example + wants_fixed;
    if (options->operand_count > 1 || switches > options->operand_count) {
        complain("usage: sotto explain [--framework NAME] [[--example | --fixed] CODE]");
        return EXIT_NO_VERDICT;
    }
    if (framework && !wording_choose(framework)) {
        complain("there is no framework '%s'", framework);
        return EXIT_NO_VERDICT;
    }
    if (!options->operand_count)
        list_codes();
    return !options->operand_count || explain_code(options->operands[0]) ? EXIT_PASSED
                                                                         : EXIT_NO_VERDICT;
}

const Command explain_command = {
    "explain",
    "[CODE]",
    "explain the code of a finding, or list the codes",
    explain,
    (const Option[]){
        {"example", NULL, "print only the example, as a program", .flag = &wants_example},
        {"fixed", NULL, "print only the fixed example", .flag = &wants_fixed},
        {"framework", "NAME", "speak of this package: paddle (the default) or torch",
         .text = &framework},
        {0},
    },
};
