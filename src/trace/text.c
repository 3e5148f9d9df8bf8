// The story as text: a row for each instruction under its source line, with what it did beneath.
#include <utf8proc.h>

#include "src/trace/story.h"

enum { WIDTH = 100, STACK_COLUMN = 38, DEEPEST_INDENT = 8, MOST_NOTES_OF_A_KIND = 8 };

// ANSI styles.
#define PLAIN "0"
#define BOLD "1"
#define FAINT "2"
#define RED "31"
#define GREEN "32"
#define YELLOW "33"
#define BLUE "34"
#define MAGENTA "35"
#define CYAN "36"

static const char *const note_styles[NOTE_KIND_COUNT] = {
    [NOTE_GUARD] = YELLOW, [NOTE_SYMBOL] = MAGENTA, [NOTE_NODE] = BLUE,    [NOTE_WRITE] = GREEN,
    [NOTE_RULE] = CYAN,    [NOTE_LIBRARY] = CYAN,   [NOTE_EXCEPTION] = RED};

static const char *const value_styles[SHOWN_KIND_COUNT] = {[SHOWN_PLAIN] = PLAIN,
                                                           [SHOWN_OUTSIDE] = YELLOW,
                                                           [SHOWN_SYMBOL] = MAGENTA,
                                                           [SHOWN_TENSOR] = BLUE};

static struct {
    FILE *out;
    bool in_colour;
    int column;
} pen;

// Takes one character off the text. What a terminal would obey or could not show is replaced.
static int32_t next_character(const char **text) {
    utf8proc_int32_t c;
    utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)*text, -1, &c);
    *text += size > 0 ? size : 1;
    return size <= 0 ? 0xFFFD : utf8proc_category(c) == UTF8PROC_CATEGORY_CC ? ' ' : c;
}

static int width_of(const char *text) {
    int width = 0;
    while (*text)
        width += utf8proc_charwidth(next_character(&text));
    return width;
}

static void put(const char *style, const char *format, ...) PRINTF_LIKE(2, 3);
static void put(const char *style, const char *format, ...) {
    Buffer raw = {0}, safe = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&raw, format, arguments);
    va_end(arguments);
    for (const char *text = buffer_text(&raw); *text;)
        buffer_add_code_point(&safe, next_character(&text));
    pen.column += width_of(buffer_text(&safe));
    if (pen.in_colour)
        fprintf(pen.out, "\033[%sm%s\033[m", style, buffer_text(&safe));
    else
        fputs(buffer_text(&safe), pen.out);
    vec_free(&raw);
    vec_free(&safe);
}

static void end_line(void) {
    fputc('\n', pen.out);
    pen.column = 0;
}

static void put_place(Place place) {
    if (place.source)
        put(FAINT, "  %s:%u", place.source->path, place.span.line);
}

// Begins a line within a translation. `line` is 0 unless it shows source.
static void put_margin(uint32_t line, uint32_t depth) {
    put(FAINT, line ? "%5u │ " : "%5.0u │ ", line);
    for (uint32_t i = 0; i < depth && i < DEEPEST_INDENT; i++)
        put(FAINT, "  ┆ ");
}

static void print_source(const TraceStep *step) {
    size_t size;
    uint32_t number = step->code->bytecode->spans[step->pc].line;
    const char *line = source_line(step->code->source, number, &size);
    size_t indent = strspn(line, " \t");
    put_margin(number, step->depth);
    put(BOLD, "%.*s", (int)(size > indent ? size - indent : 0), line + indent);
    end_line();
}

// The top is on the right, so what does not fit is cut from the left.
static void put_stack(const ShownList *stack) {
    int start = pen.column + 2 > STACK_COLUMN ? pen.column + 2 : STACK_COLUMN, room = WIDTH - start;
    size_t first = stack->count;
    while (first && ((room -= width_of(stack->items[first - 1]->text) + 2) > 0 ||
                     first == stack->count || story.options.shows_all))
        first--;
    if (stack->count)
        put(FAINT, "%*s%s", start - pen.column, "", first ? "…  " : "");
    for (size_t i = first; i < stack->count; i++)
        put(value_styles[stack->items[i]->kind], "%s%s", i > first ? "  " : "",
            stack->items[i]->text);
}

static bool is_told(const Note *note) {
    return !note->is_routine || story.options.shows_all;
}

static void put_label(NoteKind kind, uint32_t depth) {
    put_margin(0, depth);
    put(note_styles[kind], "      %-7s", note_labels[kind]);
}

static void print_notes(const Note *notes, size_t count, uint32_t depth) {
    size_t total[NOTE_KIND_COUNT] = {0};
    size_t most = story.options.shows_all ? SIZE_MAX : MOST_NOTES_OF_A_KIND;
    for (const Note *note = notes; note < notes + count; note++) {
        if (is_told(note) && total[note->kind]++ < most) {
            put_label(note->kind, depth);
            put(note->is_routine ? FAINT : PLAIN, "%s", note->text);
            end_line();
        }
    }
    for (NoteKind kind = 0; kind < NOTE_KIND_COUNT; kind++) {
        if (total[kind] > most) {
            put_label(kind, depth);
            put(FAINT, "… and %zu more", total[kind] - most);
            end_line();
        }
    }
}

static void put_tally(const Note *notes, size_t count) {
    size_t total[NOTE_KIND_COUNT] = {0};
    for (const Note *note = notes; note < notes + count; note++)
        total[note->kind] += note->kind == NOTE_NODE || is_told(note);
    put(PLAIN, "%zu guard%s", total[NOTE_GUARD], plural(total[NOTE_GUARD]));
    put(PLAIN, ", %zu node%s", total[NOTE_NODE], plural(total[NOTE_NODE]));
    if (total[NOTE_WRITE])
        put(PLAIN, ", %zu write%s", total[NOTE_WRITE], plural(total[NOTE_WRITE]));
}

static void print_step(const Translation *translation, const TraceStep *step) {
    const Note *notes = translation->notes.items + step->first_note;
    size_t count = step->end_note - step->first_note;
    put_margin(0, step->depth);
    if (step->kind == STEP_FOLDED) {
        put(BOLD, "… %s: ", step->text);
        put_tally(notes, count);
        end_line();
        return;
    }
    put(FAINT, "%3u ", step->pc);
    put(PLAIN, "%s", instruction_text(step->code, step->pc));
    if (step->kind == STEP_ENTERS)
        put(CYAN, " inlines %s", step->text);
    else if (step->kind == STEP_ABANDONED)
        put(RED, " stops the trace");
    else if (step->kind == STEP_CONTINUES)
        put(FAINT, " is done");
    if (step->kind == STEP_RUNS || step->kind == STEP_CONTINUES)
        put_stack(&step->stack);
    end_line();
    print_notes(notes, count, step->depth);
}

static bool does_nothing(const Translation *translation, const TraceStep *step) {
    Opcode opcode = step->code->bytecode->instructions[step->pc].opcode;
    bool is_silent = step->kind == STEP_RUNS && opcode == OPCODE_RESUME && !story.options.shows_all;
    for (size_t i = step->first_note; is_silent && i < step->end_note; i++)
        is_silent = !is_told(&translation->notes.items[i]);
    return is_silent;
}

static void print_steps(const Translation *translation) {
    const TraceStep *last = NULL;
    VEC_EACH (step, &translation->steps) {
        if (does_nothing(translation, step))
            continue;
        const Span *spans = step->code->bytecode->spans;
        if (step->kind != STEP_FOLDED && step->kind != STEP_CONTINUES &&
            (!last || last->kind == STEP_FOLDED || last->kind == STEP_LEAVES ||
             last->code != step->code || last->depth != step->depth ||
             spans[last->pc].line != spans[step->pc].line))
            print_source(step);
        print_step(translation, step);
        last = step;
    }
}

static void put_heading(const char *style, const char *word) {
    put(style, "  %-11s", word);
}

static void put_start(const Translation *translation) {
    put(PLAIN, "%s%s", translation->code->bytecode->qualified_name,
        translation->pc ? ", resumed" : "");
    put_place(story_place(translation->code, translation->pc));
}

static void print_translation(const Translation *translation) {
    if (translation->miss.text) {
        put_heading(BOLD ";" YELLOW, "miss");
        put(PLAIN, "%s", translation->miss.text);
        put_place(translation->miss.place);
        end_line();
    }
    put_heading(BOLD ";" BLUE, translation->is_variant ? "variant" : "translate");
    put(BOLD, "#%zu ", translation->number);
    put_start(translation);
    if (translation->is_variant)
        put(PLAIN, "  for other data");
    end_line();
    if (!story.options.is_brief)
        print_steps(translation);
    bool breaks = translation->ending == ENDS_IN_BREAK;
    put_heading(breaks ? BOLD ";" RED : BOLD ";" BLUE, breaks ? "break" : "end");
    put(PLAIN, "%s", translation->ending_text);
    end_line();
    put_heading(BOLD ";" BLUE, "run");
    put(BOLD, "#%zu ", translation->number);
    put_tally(translation->notes.items, translation->notes.count);
    end_line();
}

static void print_backward_graph(const Event *event) {
    const Translation *graph = event->translation;
    put(BOLD, "backward graph %zu: ", graph->number);
    put(PLAIN, "%zu node%s", graph->nodes.count, plural(graph->nodes.count));
    put_place(event->place);
    end_line();
    if (story.options.shows_all)
        print_notes(graph->notes.items, graph->notes.count, 0);
}

static void put_quiet(const Event *event) {
    put(BOLD, "… ");
    if (event->count)
        put(BOLD ";" GREEN, "%zu more hit%s", event->count, plural(event->count));
    if (event->fallbacks)
        put(BOLD ";" RED, "%s%zu more fallback%s", event->count ? " and " : "", event->fallbacks,
            plural(event->fallbacks));
    if (event->last_call == event->call)
        put(PLAIN, ", in call %zu", event->call);
    else
        put(PLAIN, ", in calls %zu to %zu", event->call, event->last_call);
}

static void print_event(const Event *event) {
    switch (event->kind) {
    case EVENT_TRANSLATED: print_translation(event->translation); return;
    case EVENT_BACKWARD: print_backward_graph(event); return;
    case EVENT_QUIET: put_quiet(event); break;
    case EVENT_CALL: put(BOLD, "call %zu: %s", event->call, event->text); break;
    case EVENT_HIT:
        put_heading(BOLD ";" GREEN, "hit");
        put(BOLD, "#%zu ", event->translation->number);
        put_start(event->translation);
        break;
    case EVENT_INTERPRETED:
        put_heading(BOLD ";" MAGENTA, "interpret");
        put(PLAIN, "%s", instruction_text(event->code, event->pc));
        if (event->count > 1)
            put(PLAIN, ", and %zu more", event->count - 1);
        break;
    default: put_heading(BOLD ";" RED, "fall back"); put(PLAIN, "%s", event->text);
    }
    put_place(event->place);
    end_line();
}

void story_print(FILE *out, bool in_colour) {
    pen.out = out;
    pen.in_colour = in_colour;
    VEC_EACH (event, &story.events) {
        bool begins_paragraph = event->kind == EVENT_CALL || event->kind == EVENT_BACKWARD ||
                                event->kind == EVENT_QUIET;
        if (begins_paragraph && event != story.events.items)
            end_line();
        print_event(event);
    }
}
