// `sotto trace`: shows translation one instruction at a time, as text or as a page.
#include <errno.h>

#include "src/shared/formats/terminal.h"
#include "src/shared/launch.h"
#include "src/shared/outputs.h"
#include "src/shared/program.h"
#include "src/trace/story.h"

enum { MOST_NAMES_OFFERED = 12 };

static StoryOptions chosen;
static const char *page_path;

static void complain_of_no_such_function(void) {
    Buffer names = {0};
    size_t count = 0;
    VEC_EACH (code, &story.codes) {
        const Bytecode *bytecode = (*code)->bytecode;
        bool is_new = (bytecode->flags & CODE_FUNCTION) && !is_library(*code);
        for (const Code **earlier = story.codes.items; earlier < code; earlier++)
            is_new &= strcmp((*earlier)->bytecode->qualified_name, bytecode->qualified_name) != 0;
        if (is_new && count++ <= MOST_NAMES_OFFERED)
            buffer_printf(&names, "%s%s", count == 1 ? "; try " : ", ",
                          count > MOST_NAMES_OFFERED ? "..." : bytecode->qualified_name);
    }
    complain("no function named '%s' was traced%s", chosen.function, buffer_text(&names));
    vec_free(&names);
}

static bool write_page(const char *path, const char *title) {
    char *page = story_page(title);
    bool is_written =
        output_may_replace(path, &page_output) &&
        (store_output(path, page) || complain("cannot write %s: %s", page_path, strerror(errno)));
    free(page);
    return is_written;
}

static int trace_program(const Options *options) {
    FILE *out = NULL;
    if (page_path && chosen.is_brief) {
        complain("--brief shortens the text, so it does not go with --html");
        return EXIT_NO_VERDICT;
    }
    if (!check_program(options) || (!page_path && !(out = take_over_stdout())))
        return EXIT_NO_VERDICT;
    char *page = page_path ? absolute_path(page_path) : NULL;
    chosen.is_for_page = page;
    story_begin(chosen);
    int code = run_capturing(options);
    story_end();

    // A program that fails has a story too.
    bool is_told = story.events.count;
    if (!is_told && chosen.function && story.translations.count) {
        complain_of_no_such_function();
    } else if (is_told && page) {
        is_told = write_page(page, program_name(options));
    } else if (is_told) {
        fflush(stdout);
        story_print(out, wants_colour(out));
        is_told = finish_output(out);
    }
    story_free();
    free(page);
    return is_told || code != EXIT_PASSED ? code : EXIT_NO_VERDICT;
}

static const Option trace_options[] = {
    {"html", "OUT", "write a page to step through, in place of the text", .writes = &page_output,
     .text = &page_path},
    {"function", "NAME", "show only this function and what it calls, as in forward or Net.forward",
     .text = &chosen.function},
    {"brief", NULL, "print only the calls, misses and breaks, and no instructions",
     .flag = &chosen.is_brief},
    {"all", NULL, "fold nothing, and show routine guards too", .flag = &chosen.shows_all},
    {"library", NULL, "also step through Sotto's own Python, such as its layers",
     .flag = &chosen.shows_library},
    {0},
};

const Command trace_command = {
    "trace",
    "FILE [ARG...]",
    "show translation one instruction at a time",
    trace_program,
    trace_options,
    "Each row is an instruction and the stack after it, with the top on the right. %3:f32[2,4] is\n"
    "a tensor, made by node 3 of the graph; s0 is a number that may vary from call to call.\n"
    "Without --html, what the program prints goes to stderr.",
    .runs_program = true};
