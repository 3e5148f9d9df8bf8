#include "src/frameworks/paddle/verdict/cache.h"

#include "capture/observer.h"
#include "interp/host/host.h"
#include "interp/object/error.h"
#include "src/frameworks/paddle/verdict/entering.h"
#include "src/frameworks/paddle/verdict/rules.h"

enum { MOST_ENTRIES = 20 };

typedef struct {
    ShadowFunction *function;
    size_t failures; // told of before it began
    bool is_predicted;
} CallUnderWay;

static VEC(CallUnderWay) calls;

static Position abandoned_at; // by the latest dry run, until Sotto's own entry has run

static ShadowFunction *current_function(void) {
    return vec_last(&calls).function;
}

static void begin_call(Value captured, const Frame *frame) {
    size_t failures = failures_told;
    bool is_predicted = tell_of_capturing(captured, frame);
    vec_push(&calls, (CallUnderWay){shadow_function(frame), failures, is_predicted});
}

static void end_call(const Frame *frame) {
    if (!calls.count) // the judge started in the middle of it
        return;
    current_function()->is_broken |= failures_told > vec_last(&calls).failures;
    calls.count--;
}

static void translate_as_paddle(ShadowLine *line, Frame *frame) {
    if (!host_refresh()) { // Sotto's own translation will meet the same error
        release(error_take());
        return;
    }
    shadow_miss(line);
    Translation made = watch_translation(frame, line->kept, &line->specialised);
    current_function()->translations += made.count;
    abandoned_at = made.abandoned_at;
    if (made.entry)
        shadow_keep(line, made.entry);
}

// Once a function has its fill of entries, Paddle does not even try them.
static void look_up(Frame *frame) {
    abandoned_at = (Position){0};
    if (!calls.count || !vec_last(&calls).is_predicted)
        return;
    ShadowLine *line = shadow_line(frame);
    if (line->kept->entries.count >= MOST_ENTRIES)
        tell_of(CACHE_FULL, line->latest_miss);
    else if (!shadow_find(line, frame, 0))
        translate_as_paddle(line, frame);
}

// A dry run ends where Sotto's own trace does. If it ever ends sooner, the rest is not known.
static void note_run(const Entry *entry, const Frame *start, bool is_hit) {
    if (abandoned_at.file && vm.frame == start &&
        current_instruction(start).opcode == OPCODE_RETURN_VALUE)
        tell_of("what follows this", abandoned_at);
    if (calls.count && !vec_last(&calls).is_predicted) // Sotto's count is the best guess
        current_function()->translations += !is_hit;
    else if (calls.count)
        shadow_settle(current_function(), is_hit);
}

void paddle_cache_start(ConstructListener *listener) {
    static Observer observer = {.wrapper_called = begin_call,
                                .call_ended = end_call,
                                .looking_up = look_up,
                                .cache_cleared = shadow_clear,
                                .entry_ran = note_run};
    static bool has_started;
    if (!has_started)
        observe(&observer);
    has_started = true;
    listen_to_constructs(listener);
}
