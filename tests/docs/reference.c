// Prints docs/reference.md from the tables that define what it lists.
#include "src/frameworks/common/framework.h"
#include "src/shared/findings/lessons.h"

// A bar would end the table's cell.
static void print_row(const char *name, const char *meaning) {
    printf("| `%s` | ", name);
    for (; *meaning; meaning++)
        printf(*meaning == '|' ? "\\%c" : "%c", *meaning);
    puts(" |");
}

static void print_heading(const char *title, const char *introduction, const char *columns) {
    printf("\n## %s\n\n%s\n\n| %s |\n|---|---|\n", title, introduction, columns);
}

static void print_limit(const char *name, long value, const char *meaning) {
    char *text = xformat("%ld %s", value, meaning);
    print_row(name, text);
    free(text);
}

static void print_lesson(Lesson lesson) {
    char *text = xformat("%s. **Fix:** %s.", lesson.meaning, lesson.fix);
    print_row(lesson.code, text);
    free(text);
}

int main(void) {
    add_frameworks();
    puts("# Reference\n\nThis page is generated from the tables in the source: "
         "`build/tests/sotto-reference > docs/reference.md`.");

    print_heading(
        "Break codes",
        "The codes are stable. `suspended-iterator`, `interrupt`, `explicit-fallback` and "
        "`forced` end a trace\nwithout being reported as breaks. `sotto explain CODE` gives an "
        "example of each code on "
        "this page.\nThe fixes are worded for Paddle here, and for PyTorch in a check of a PyTorch "
        "program and\nunder `sotto explain --framework torch`.",
        "Code | What happened");
    for (BreakReason reason = 0; reason < BREAK_REASON_COUNT; reason++)
        print_lesson(lesson_of_break(reason, NULL));

    print_heading(
        "Fallback codes",
        "Code ran eagerly that was meant to be captured. The report's `fallback_sites` calls "
        "the last one `explicit`.",
        "Code | What happened");
    for (FallbackReason reason = 0; reason < FALLBACK_REASON_COUNT; reason++)
        print_lesson(lesson_of_fallback(reason));

    print_heading("Other codes", "What else `sotto check` reports.", "Code | What happened");
    for (CheckReason reason = 0; reason < CHECK_REASON_COUNT; reason++)
        print_lesson(lesson_of(reason));

    print_heading("Limits",
                  "Input past one of these is refused with a message, or recorded as an event.",
                  "Limit | At most");
#define X(name, value, meaning) print_limit(#name, LIMIT_##name, meaning);
    LIMITS(X)
#undef X

    print_heading("Tape instructions",
                  "Loads and arithmetic come first, and guards from `type` on. `a` and `b` are "
                  "earlier results.",
                  "Instruction | What it loads or checks");
#define X(constant, name, meaning) print_row(name, meaning);
    TAPE_OPS(X)
#undef X

    print_heading("Bytecode",
                  "The top of the stack is on the right, and `n` is the instruction's argument.",
                  "Opcode | Stack before -- stack after");
#define X(name, argument, effect) print_row(#name, effect);
    OPCODES(X)
#undef X
    return 0;
}
