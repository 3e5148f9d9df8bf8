#include "src/frameworks/paddle/verdict/cache.h"

#include <uthash.h>

#include "capture/expiry.h"
#include "capture/observer.h"
#include "interp/host/host.h"
#include "interp/object/error.h"
#include "src/frameworks/paddle/verdict/entering.h"
#include "src/frameworks/paddle/verdict/rules.h"

enum { MOST_ENTRIES = 20 };

typedef struct {
    const Instruction *start; // the key
    Value code;
    CacheLine *kept;
    Specialised specialised;
    Position latest_miss;
    UT_hash_handle hh;
} Line;

typedef struct {
    size_t function; // an index
    size_t failures; // told of before it began
    bool is_predicted;
} CallUnderWay;

PaddleFunctions paddle_functions;

static Line *lines;
static VEC(CallUnderWay) calls;
static Miss unshared; // Paddle's latest miss, until it turns out whether Sotto has one too

static Position abandoned_at; // by the latest dry run, until Sotto's own entry has run

static PaddleFunction *current_function(void) {
    return &paddle_functions.items[vec_last(&calls).function];
}

static void begin_call(Value captured, const Frame *frame) {
    size_t i = 0, failures = failures_told;
    while (i < paddle_functions.count && as_object(paddle_functions.items[i].code) != frame->code)
        i++;
    if (i == paddle_functions.count)
        vec_push(&paddle_functions, (PaddleFunction){retain(value_of(frame->code))});
    vec_push(&calls, (CallUnderWay){i, failures, tell_of_capturing(captured, frame)});
}

static void end_call(const Frame *frame) {
    if (!calls.count) // the judge started in the middle of it
        return;
    current_function()->is_broken |= failures_told > vec_last(&calls).failures;
    calls.count--;
}

size_t paddle_translations(const Code *captured) {
    size_t count = 0;
    VEC_EACH (function, &paddle_functions)
        count += !captured || as_object(function->code) == captured ? function->translations : 0;
    return count;
}

// Lines

static Line *line_at(const Frame *frame) {
    const Instruction *start = &frame->code->instructions[frame->pc];
    Line *line;
    HASH_FIND_PTR(lines, &start, line);
    if (line)
        return line;
    line = xmalloc(sizeof *line);
    *line = (Line){start, retain(value_of(frame->code)), xcalloc(1, sizeof(CacheLine))};
    HASH_ADD_PTR(lines, start, line);
    return line;
}

static void clear(void) {
    Line *line = lines;
    HASH_CLEAR(hh, lines);
    for (Line *next; line; line = next) {
        next = line->hh.next;
        cache_free_line(line->kept);
        vec_free(&line->specialised);
        release(line->code);
        free(line);
    }
}

static bool fits(Entry *entry, const Frame *frame) {
    static Values registers;
    while (registers.count < entry->tape.code.count)
        vec_push(&registers, NULL_VALUE);
    return !entry_has_expired(entry) && !tape_run(&entry->tape, frame, registers.items);
}

static void forget_unshared(void) {
    free(unshared.source);
    free(unshared.was);
    free(unshared.now);
    unshared = (Miss){0};
}

static void translate_as_paddle(Line *line, Frame *frame) {
    if (!host_refresh()) { // Sotto's own translation will meet the same error
        release(error_take());
        return;
    }
    unshared = cache_explain_miss(line->kept);
    line->latest_miss = unshared.position;
    Translation made = watch_translation(frame, line->kept, &line->specialised);
    current_function()->translations += made.count;
    abandoned_at = made.abandoned_at;
    if (!made.entry)
        return;
    entry_hold_weakly(made.entry);
    vec_push(&line->kept->entries, made.entry);
}

// Once a function has its fill of entries, Paddle does not even try them.
static void look_up(Frame *frame) {
    forget_unshared();
    abandoned_at = (Position){0};
    if (!calls.count || !vec_last(&calls).is_predicted)
        return;
    Line *line = line_at(frame);
    if (line->kept->entries.count >= MOST_ENTRIES) {
        tell_of(CACHE_FULL, line->latest_miss);
        return;
    }
    for (size_t i = line->kept->entries.count; i-- > 0;)
        if (fits(line->kept->entries.items[i], frame))
            return;
    translate_as_paddle(line, frame);
}

// Retranslations

static void note_unshared(void) {
    VEC_EACH (known, &current_function()->misses) {
        if (strcmp(known->first.source, unshared.source) == 0) {
            vec_push(&known->values, xstrdup(unshared.now));
            forget_unshared();
            return;
        }
    }
    PaddleMisses misses = {unshared};
    vec_push(&misses.values, unshared.was);
    vec_push(&misses.values, unshared.now);
    vec_push(&current_function()->misses, misses);
    unshared = (Miss){0};
}

// A dry run ends where Sotto's own trace does. If it ever ends sooner, the rest is not known.
static void note_run(const Entry *entry, const Frame *start, bool is_hit) {
    if (abandoned_at.file && vm.frame == start &&
        current_instruction(start).opcode == OPCODE_RETURN_VALUE)
        tell_of("what follows this", abandoned_at);
    if (calls.count && !vec_last(&calls).is_predicted) // Sotto's count is the best guess
        current_function()->translations += !is_hit;
    if (is_hit && unshared.source)
        note_unshared();
}

void paddle_cache_start(ConstructListener *listener) {
    static Observer observer = {.wrapper_called = begin_call,
                                .call_ended = end_call,
                                .looking_up = look_up,
                                .cache_cleared = clear,
                                .entry_ran = note_run};
    static bool has_started;
    if (!has_started)
        observe(&observer);
    has_started = true;
    listen_to_constructs(listener);
}
