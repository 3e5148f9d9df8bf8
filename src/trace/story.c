// The calls, and what happens in each between its translations. However long a program runs without
// translating, the story gains only a few events.
#include "src/trace/story.h"

#include <uthash.h>

#include "capture/capture.h"
#include "src/trace/steps.h"
#include "src/trace/words.h"

// Hits in a row that are told: before a new call is folded, and before the rest of one is.
enum { HITS_BEFORE_A_CALL = 3, HITS_WITHIN_A_CALL = 6 };

Story story;

#define X(constant, label) label,
const char *const note_labels[] = {NOTE_KINDS(X)};
#undef X

// What the story knows of an entry or a code object.
typedef struct {
    const void *key;
    const Translation *translation;
    UT_hash_handle hh;
} Record;

typedef struct {
    size_t number;
    const Frame *frame;
    const char *text; // NULL if the arguments were not looked at
    Place place;
    bool is_in_focus;
} Call;

static struct {
    Record *entries, *codes;
    VEC(Call) calls; // in progress
    size_t last_call_told, quiet_hits, translations, backward_graphs;
    bool has_just_translated;
    ShownMiss miss;
    bool has_told_of[FALLBACK_REASON_COUNT];
} teller;

// Text and places

const char *story_keep(Buffer *text) {
    const char *kept = arena_text(&story.arena, buffer_text(text), text->count);
    vec_free(text);
    return kept;
}

const char *story_format(const char *format, ...) {
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    return story_keep(&text);
}

const char *instruction_text(const Code *code, uint32_t pc) {
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return opcode_names[code->bytecode->instructions[pc].opcode];
    bytecode_print_instruction(code->bytecode, pc, out);
    fclose(out);
    size_t name = strcspn(text, " ");
    const char *argument = text + name + strspn(text + name, " ");
    const char *kept = story_format("%.*s%s%s", (int)name, text, *argument ? " " : "", argument);
    free(text);
    return kept;
}

static Record *find_record(Record *table, const void *key) {
    Record *record;
    HASH_FIND_PTR(table, &key, record);
    return record;
}

static Record *add_record(Record **table, const void *key) {
    Record *record = arena_copy(&story.arena, &(Record){key}, sizeof *record);
    HASH_ADD_PTR(*table, key, record);
    return record;
}

Place story_place(const Code *code, uint32_t pc) {
    if (!find_record(teller.codes, code)) {
        add_record(&teller.codes, code);
        vec_push(&story.codes, as_object(retain(value_of(code))));
    }
    return (Place){code->source, code->bytecode->spans[pc]};
}

Place story_find_place(Position position) {
    for (size_t i = story.codes.count; i-- > 0;)
        if (story.codes.items[i]->source->path == position.file)
            return (Place){story.codes.items[i]->source, position.span};
    return (Place){0};
}

static Place users_place(const Frame *frame) {
    while (frame && is_library(frame->code))
        frame = frame->caller;
    return frame ? story_place(frame->code, frame->pc) : (Place){0};
}

bool story_names(const Code *code) {
    const char *name = story.options.function;
    return name && (strcmp(name, code->bytecode->name) == 0 ||
                    strcmp(name, code->bytecode->qualified_name) == 0);
}

// Calls and events

static const char *call_text(const Frame *frame) {
    const Bytecode *code = frame->code->bytecode;
    uint32_t count = code->positional_count + code->keyword_only_count +
                     !!(code->flags & CODE_VARARGS) + !!(code->flags & CODE_VARKEYWORDS);
    Buffer text = {0};
    buffer_printf(&text, "%s(", code->qualified_name);
    for (uint32_t i = 0; i < count; i++) {
        buffer_printf(&text, "%s%s=", i ? ", " : "", code->variables[i].name);
        add_value(&text, frame->slots[FIRST_VARIABLE + i]);
    }
    buffer_add_char(&text, ')');
    return story_keep(&text);
}

static Event *last_event(EventKind kind) {
    return story.events.count && vec_last(&story.events).kind == kind ? &vec_last(&story.events)
                                                                      : NULL;
}

// A call is told of only once something in it is, and again when it goes on after another.
static void add_event(Event event) {
    const Call *call = teller.calls.count ? &vec_last(&teller.calls) : NULL;
    event.call = call ? call->number : 0;
    if (call && event.kind != EVENT_QUIET && teller.last_call_told != call->number) {
        const char *name = call->frame->code->bytecode->qualified_name;
        vec_push(&story.events, (Event){EVENT_CALL, call->number, .place = call->place,
                                        .text = call->text ?: story_format("%s(…)", name)});
        teller.last_call_told = call->number;
    }
    vec_push(&story.events, event);
}

// Counts a hit or a fallback, and returns the event that it is folded into, or NULL to tell it.
static Event *fold_if_quiet(void) {
    size_t call = vec_last(&teller.calls).number;
    size_t most = teller.last_call_told == call ? HITS_WITHIN_A_CALL : HITS_BEFORE_A_CALL;
    if (!last_event(EVENT_QUIET) && (story.options.shows_all || teller.quiet_hits++ < most))
        return NULL;
    if (!last_event(EVENT_QUIET))
        add_event((Event){EVENT_QUIET});
    Event *quiet = &vec_last(&story.events);
    quiet->last_call = call > quiet->last_call ? call : quiet->last_call;
    return quiet;
}

static void on_call_began(const Frame *frame) {
    bool is_likely_told = !last_event(EVENT_QUIET);
    vec_push(&teller.calls, (Call){++story.calls, frame, is_likely_told ? call_text(frame) : NULL,
                                   users_place(vm.frame), !story.options.function});
}

static void on_call_ended(const Frame *frame) {
    teller.calls.count--;
}

static const Translation *translation_of(const Entry *entry) {
    const Record *record = find_record(teller.entries, entry);
    return record ? record->translation : NULL;
}

static void on_miss(const Miss *miss, const Frame *frame) {
    const char *text = story_format("%s was %s, now %s", miss->source, miss->was, miss->now);
    teller.miss = (ShownMiss){text, story_find_place(miss->position), translation_of(miss->entry),
                              miss->progress};
}

static void on_entry_ran(const Entry *entry, const Frame *start, bool is_hit) {
    const Translation *translation = translation_of(entry);
    is_hit &= !teller.has_just_translated; // the first run of a variant is told with its trace
    teller.has_just_translated = false;
    if (!translation)
        return;
    vec_last(&teller.calls).is_in_focus = translation->is_in_focus;
    if (!is_hit || !translation->is_in_focus)
        return;
    Event *quiet = fold_if_quiet();
    if (quiet)
        quiet->count++;
    else
        add_event((Event){EVENT_HIT, .translation = translation});
}

static void on_fallback(FallbackReason reason, const Frame *frame) {
    teller.has_just_translated = false;
    if (!(vec_last(&teller.calls).is_in_focus |= story_names(frame->code)))
        return;
    Event *quiet = teller.has_told_of[reason] ? fold_if_quiet() : NULL;
    teller.has_told_of[reason] = true;
    if (quiet)
        quiet->fallbacks++;
    else
        add_event((Event){EVENT_FELL_BACK, .place = users_place(frame),
                          .text = story_format("%s: %s", fallback_reasons[reason].code,
                                               fallback_reasons[reason].meaning)});
}

// Every entry leaves its return or its jump back to the interpreter, which goes without saying.
static void on_interpreting(const Frame *frame) {
    Opcode opcode = current_instruction(frame).opcode;
    if (!vec_last(&teller.calls).is_in_focus || last_event(EVENT_QUIET) ||
        opcode == OPCODE_RETURN_VALUE || opcode == OPCODE_JUMP_BACKWARD)
        return;
    Event *last = last_event(EVENT_INTERPRETED);
    if (last && last->call == vec_last(&teller.calls).number)
        last->count++;
    else
        add_event((Event){EVENT_INTERPRETED, .place = story_place(frame->code, frame->pc),
                          .code = frame->code, .pc = frame->pc, .count = 1});
}

// Translations

static Translation *add_translation(size_t number) {
    Translation *translation = arena_alloc(&story.arena, sizeof *translation);
    *translation = (Translation){number, story.translations.count};
    vec_push(&story.translations, translation);
    return translation;
}

// Where an entry that neither breaks nor raises leaves the frame that it began in.
static uint32_t last_pc(const Entry *entry) {
    uint32_t pc = 0;
    VEC_EACH (effect, &entry->effects)
        if (effect->kind == EFFECT_ADVANCE)
            pc = (uint32_t)effect->number;
    return pc;
}

static void word_ending(Translation *translation, const Entry *entry) {
    const TraceStep *last = &vec_last(&translation->steps);
    translation->ending_code = last->code;
    translation->ending_pc = last->pc;
    if (entry->breaks) {
        Buffer text = {0};
        break_event_describe(entry->event ?: &(BreakEvent){entry->reason, ""}, &text);
        translation->ending = ENDS_IN_BREAK;
        translation->ending_text = story_keep(&text);
    } else if (last->kind == STEP_ABANDONED || entry->frames_entered) {
        translation->ending = ENDS_IN_EXCEPTION;
        translation->ending_text = "an exception leaves the trace, so the interpreter raises it";
    } else {
        translation->ending_code = translation->code;
        uint32_t pc = translation->ending_pc = last_pc(entry);
        bool returns = translation->code->bytecode->instructions[pc].opcode == OPCODE_RETURN_VALUE;
        translation->ending = returns ? ENDS_IN_RETURN : ENDS_IN_LOOP;
        translation->ending_text =
            returns && last->stack.count
                ? story_format("returns %s", last->stack.items[last->stack.count - 1]->text)
            : returns ? "returns"
                      : "the loop that it began in goes round";
    }
}

static void on_translated(const Entry *entry, const Frame *frame) {
    Translation *translation = add_translation(++teller.translations);
    story_place(frame->code, frame->pc);
    translation->code = frame->code;
    translation->pc = frame->pc;
    translation->is_variant = entry->is_variant;
    teller.has_just_translated = true;
    translation->miss = teller.miss;
    teller.miss = (ShownMiss){0};
    steps_finish(translation, entry);
    word_ending(translation, entry);
    VEC_EACH (step, &translation->steps)
        translation->is_in_focus |= step->is_in_focus;
    fold_steps(translation);
    // An entry that has been freed may have had the same address.
    (find_record(teller.entries, entry) ?: add_record(&teller.entries, entry))->translation =
        translation;
    if (!translation->is_in_focus)
        return;

    Call *call = &vec_last(&teller.calls);
    if (!call->text && call->frame == frame && !frame->pc)
        call->text = call_text(frame);
    teller.quiet_hits = 0;
    add_event((Event){EVENT_TRANSLATED, .translation = translation});
}

static void on_backward_translated(const Entry *entry) {
    Translation *translation = add_translation(++teller.backward_graphs);
    translation->is_in_focus = !story.options.function;
    if (!translation->is_in_focus)
        return;
    describe_nodes(translation, entry, NULL);
    words_forget_symbols();
    teller.quiet_hits = 0;
    add_event((Event){EVENT_BACKWARD, .translation = translation, .place = users_place(vm.frame)});
}

static const char *keep_listing(const Part *part, Listing listing) {
    char *text = part->list(part, listing);
    const char *kept = story_format("%s", text);
    free(text);
    return kept;
}

static const char *keep_kernel(const Part *part) {
    VEC_EACH (kernel, &story.kernels)
        if (strcmp(kernel->name, part->kernel) == 0)
            return kernel->name;
    vec_push(&story.kernels,
             (ShownKernel){story_format("%s", part->kernel), keep_listing(part, LISTING_LOOPS),
                           keep_listing(part, LISTING_ASM)});
    return vec_last(&story.kernels).name;
}

static void on_part(const Part *part) {
    if (!story.translations.count || !vec_last(&story.translations)->is_in_focus)
        return;
    ShownPart shown = {.kernel = part->kernel ? keep_kernel(part) : NULL};
    for (size_t i = 0; i < part->node_count; i++)
        vec_push(&shown.nodes, part->nodes[i]);
    vec_push(&vec_last(&story.translations)->parts, shown);
}

static Observer call_observer = {
    .call_began = on_call_began,
    .call_ended = on_call_ended,
    .missed = on_miss,
    .translated = on_translated,
    .backward_translated = on_backward_translated,
    .entry_ran = on_entry_ran,
    .fell_back = on_fallback,
    .interpreting = on_interpreting,
};

void story_begin(StoryOptions options) {
    story.options = options;
    observe(&call_observer);
    observe(&step_observer);
    capture_options.backend->show_part = options.is_for_page ? on_part : NULL;
}

void story_end(void) {
    stop_observing(&call_observer);
    stop_observing(&step_observer);
    capture_options.backend->show_part = NULL;
}

void story_free(void) {
    VEC_EACH (translation, &story.translations) {
        VEC_EACH (part, &(*translation)->parts)
            vec_free(&part->nodes);
        vec_free(&(*translation)->steps);
        vec_free(&(*translation)->notes);
        vec_free(&(*translation)->nodes);
        vec_free(&(*translation)->parts);
    }
    VEC_EACH (code, &story.codes)
        release(value_of(*code));
    steps_free();
    words_free();
    HASH_CLEAR(hh, teller.entries);
    HASH_CLEAR(hh, teller.codes);
    vec_free(&teller.calls);
    vec_free(&story.events);
    vec_free(&story.translations);
    vec_free(&story.values);
    vec_free(&story.codes);
    vec_free(&story.kernels);
    arena_free(&story.arena);
}
