// The story of a run: each captured call, and each translation one instruction at a time.
//
// It is gathered from the real tracer's events while the program runs (story.c, steps.c), and told
// afterwards, as text (text.c) or as a page (page.c). By then the values are gone, so each is put
// into words when it is seen (words.h). The words hold no address and no time.
#pragma once

#include "capture/observer.h"

typedef enum { SHOWN_PLAIN, SHOWN_OUTSIDE, SHOWN_SYMBOL, SHOWN_TENSOR, SHOWN_KIND_COUNT } ShownKind;

// A value in words. Equal ones are one object.
typedef struct {
    const char *text;
    ShownKind kind;
    size_t index; // in `story.values`
} Shown;

typedef struct {
    const Shown **items; // NULL for a variable that is unbound, or that the trace has yet to load
    size_t count;
} ShownList;

// A span of a source that the story has seen. The source is NULL if it is not known.
typedef struct {
    const Source *source;
    Span span;
} Place;

// X(constant, label)
#define NOTE_KINDS(X)    \
    X(GUARD, "guard")    \
    X(SYMBOL, "symbol")  \
    X(NODE, "node")      \
    X(WRITE, "write")    \
    X(RULE, "rule")      \
    X(LIBRARY, "inline") \
    X(EXCEPTION, "except")

// clang-format off
#define X(constant, label) NOTE_##constant,
typedef enum { NOTE_KINDS(X) NOTE_KIND_COUNT } NoteKind;
#undef X
// clang-format on

extern const char *const note_labels[NOTE_KIND_COUNT];

// One thing that an instruction did.
typedef struct {
    NoteKind kind;
    uint32_t id;     // a guard's or a symbol's ref, a node's id, or a rule's Effect
    bool is_routine; // a guard that seldom fails, or a node that is just a number
    const char *text;
    Place place;
} Note;

typedef enum {
    STEP_RUNS,
    STEP_ENTERS,    // the instruction begins a call, whose steps follow
    STEP_CONTINUES, // and here it goes on, after that call
    STEP_LEAVES,    // it returns or yields
    STEP_ABANDONED, // the trace gave up in this instruction
    STEP_FOLDED,    // stands for many steps
} StepKind;

typedef struct {
    StepKind kind;
    const Code *code;
    uint32_t pc, depth;
    bool is_in_focus;           // within the function that `--function` names, if any
    ShownList stack, variables; // afterwards; if it enters, leaves or is abandoned, beforehand
    size_t first_note, end_note;
    const char *text; // the function that it enters, or what is folded
} TraceStep;

typedef struct {
    const char *op, *type;
    NodeId operands[MAX_OPERANDS];
    int operand_count;
    bool is_input, is_output;
} ShownNode;

// Generated code, which many graphs may share.
typedef struct {
    const char *name, *loops, *assembly;
} ShownKernel;

typedef struct {
    VEC(NodeId) nodes;
    const char *kernel; // NULL for an eager one
} ShownPart;

typedef enum { ENDS_IN_RETURN, ENDS_IN_LOOP, ENDS_IN_BREAK, ENDS_IN_EXCEPTION } Ending;

typedef struct Translation Translation;

typedef struct {
    const char *text; // NULL if no entry was tried
    Place place;
    const Translation *closest; // and its guard that failed; NULL if that is not known
    Ref guard;
} ShownMiss;

struct Translation {
    size_t number;    // backward graphs are numbered apart
    size_t index;     // in `story.translations`
    const Code *code; // NULL for a backward graph, which has only notes, nodes and parts
    uint32_t pc;
    ShownMiss miss;
    VEC(TraceStep) steps;
    VEC(Note) notes;
    VEC(ShownNode) nodes;
    VEC(ShownPart) parts;
    Ending ending;
    const char *ending_text;
    const Code *ending_code; // the instruction that is left to the interpreter
    uint32_t ending_pc;
    bool is_variant;
    bool is_in_focus;
};

typedef enum {
    EVENT_CALL,
    EVENT_TRANSLATED,
    EVENT_HIT,
    EVENT_INTERPRETED,
    EVENT_FELL_BACK,
    EVENT_BACKWARD,
    EVENT_QUIET, // stands for a long run of events in which nothing was translated
    EVENT_KIND_COUNT
} EventKind;

typedef struct {
    EventKind kind;
    size_t call; // from 1; 0 outside any
    const Translation *translation;
    const char *text;
    Place place;
    const Code *code; // the instruction that is interpreted, and how many from there on
    uint32_t pc;
    size_t count; // or how many hits are folded,
    size_t last_call, fallbacks;
} Event;

typedef struct {
    const char *function; // NULL, or the name of the only one to show
    bool shows_all, shows_library, is_brief;
    bool is_for_page; // which also needs variables and generated code
} StoryOptions;

typedef struct {
    StoryOptions options;
    VEC(Event) events;
    VEC(Translation *) translations;
    VEC(const Shown *) values;
    VEC(const Code *) codes; // owned
    VEC(ShownKernel) kernels;
    size_t calls;
    Arena arena; // holds all the text
} Story;

extern Story story;

// The story grows between these two, and is freed before the interpreter stops.
void story_begin(StoryOptions options);
void story_end(void);
void story_free(void);

// Text that lasts as long as the story. The first empties the buffer.
const char *story_keep(Buffer *text);
const char *story_format(const char *format, ...) PRINTF_LIKE(1, 2);

// Keeps the code, and so its source, for as long as the story.
Place story_place(const Code *code, uint32_t pc);
Place story_find_place(Position position);

// Whether `--function` names this code.
bool story_names(const Code *code);

// An instruction as the disassembler shows it.
const char *instruction_text(const Code *code, uint32_t pc);

static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

// Telling it.
void story_print(FILE *out, bool in_colour);

// One HTML file that needs no other. The caller frees it.
char *story_page(const char *title);
