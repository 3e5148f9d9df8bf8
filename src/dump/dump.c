// `sotto dump`: shows one stage of the way from source to machine code.
#include "capture/observer.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "src/shared/formats/terminal.h"
#include "src/shared/launch.h"
#include "src/shared/program.h"

typedef enum {
    STAGE_BYTECODE,
    STAGE_GUARDS,
    STAGE_GRAPH,
    STAGE_DOT,
    STAGE_LOOPS,
    STAGE_IR,
    STAGE_ASM,
    STAGE_COUNT
} Stage;

static const Choice stages[STAGE_COUNT + 1] = {
    [STAGE_BYTECODE] = {"bytecode", "the file's bytecode, unrun"},
    [STAGE_GUARDS] = {"guards", "what each translation assumes"},
    [STAGE_GRAPH] = {"graph", "each tensor graph"},
    [STAGE_DOT] = {"dot", "each tensor graph, for Graphviz"},
    [STAGE_LOOPS] = {"loops", "the fused kernels, in the loop IR"},
    [STAGE_IR] = {"ir", "what the back end's code generator is given"},
    [STAGE_ASM] = {"asm", "the machine code"},
};

static int stage = STAGE_COUNT;
static FILE *listing;

static int dump_bytecode(const Options *options) {
    OWNED Value code = compile_program(options);
    if (!is_null(code))
        bytecode_print(((Code *)as_object(code))->bytecode, stdout);
    return conclude();
}

static void print_guards(const Tape *tape) {
    for (Ref ref = 1; ref < tape->code.count; ref++) {
        TapeOp op = tape->code.items[ref].op;
        if (op < TAPE_GUARD_TYPE)
            continue;
        Buffer text = {0};
        tape_describe_guard(tape, ref, &text);
        fprintf(listing, "  line %-4u %-9s %s\n", tape->notes.items[ref].position.span.line,
                tape_op_names[op], buffer_text(&text));
        vec_free(&text);
    }
}

static void show_translation(const Entry *entry, const Frame *frame) {
    const Graph *graph = program_graph(entry->program);
    if (stage == STAGE_DOT) {
        graph_print_dot(graph, listing);
        return;
    }
    Position start = code_position(frame->code, frame->pc);
    fprintf(listing, "%s# %s %zu: %s%s, %s:%u\n", events.translations ? "\n" : "",
            entry->is_variant ? "variant" : "translation",
            (entry->is_variant ? events.variants : events.translations) + 1, start.function,
            frame->pc ? " resumed" : "", start.file, start.span.line);
    if (stage == STAGE_GUARDS)
        print_guards(&entry->tape);
    else if (stage == STAGE_GRAPH)
        graph_print(graph, listing);
    if (entry->event) {
        Buffer why = {0};
        break_event_describe(entry->event, &why);
        fprintf(listing, "# ends in a break at line %u, %s\n",
                entry->event->calls.items[0].span.line, buffer_text(&why));
        vec_free(&why);
    }
}

static void show_backward_graph(const Entry *entry) {
    const Graph *graph = program_graph(entry->program);
    if (stage == STAGE_DOT) {
        graph_print_dot(graph, listing);
        return;
    }
    Position at = current_position();
    fprintf(listing, "\n# backward graph %zu: %s:%u\n", events.backward_graphs + 1, at.file,
            at.span.line);
    if (stage == STAGE_GRAPH)
        graph_print(graph, listing);
}

static int dump_translations(const Options *options) {
    static const Listing listings[STAGE_COUNT] = {
        [STAGE_LOOPS] = LISTING_LOOPS, [STAGE_IR] = LISTING_IR, [STAGE_ASM] = LISTING_ASM};
    Backend *backend = capture_options.backend;
    if (listings[stage] && backend == &replay_backend) {
        complain("the replay back end generates no code; choose orc or gccjit for this stage");
        return EXIT_NO_VERDICT;
    }
    if (!(listing = take_over_stdout()))
        return EXIT_NO_VERDICT;
    backend->listing = listings[stage];
    backend->listing_file = listing;
    static Observer observer = {.translated = show_translation,
                                .backward_translated = show_backward_graph};
    observe(&observer);

    int code = run_capturing(options);
    return finish_output(listing) || code != EXIT_PASSED ? code : EXIT_NO_VERDICT;
}

static int dump(const Options *options) {
    if (stage == STAGE_COUNT) {
        complain("dump needs --stage");
        return EXIT_NO_VERDICT;
    }
    if (!check_program(options))
        return EXIT_NO_VERDICT;
    return stage == STAGE_BYTECODE ? dump_bytecode(options) : dump_translations(options);
}

static const Option dump_options[] = {
    {"stage", "STAGE", "what to show:", .choice = &stage, .choices = stages},
    {0},
};

const Command dump_command = {
    "dump",       "--stage STAGE FILE [ARG...]", "show one stage of capturing a program", dump,
    dump_options, .runs_program = true};
