// Watching capture at work, for the commands that report on it.
//
// An observer changes nothing: it adds no guard and runs no Python code. So while a trace runs, it
// reads frames directly, where a slot that is still a hole has not been loaded yet, and looks
// inside objects only between `trace_pause` and `trace_continue` (see tracer/inspect.h).
#pragma once

#include "capture/entry.h"

// What a trace is about to do to an object from outside.
typedef struct {
    EffectKind kind; // FIELD, APPEND, KEY or REWRITE
    Object *object;
    const Value *field;
    Value key, value; // for a key; a null value deletes
} Change;

// Any member may be NULL. Frames and entries are lent for the length of the call.
typedef struct Observer Observer;
struct Observer {
    void (*wrapped)(Code *code); // of a function that is to be captured when it is called
    void (*wrapper_called)(Value captured, const Frame *frame); // just before the next
    void (*call_began)(const Frame *frame);                     // of a captured function
    void (*call_ended)(const Frame *frame);

    // For an entry. It is the one time to make a dry run, or to end the call by raising.
    void (*looking_up)(Frame *frame);
    void (*cache_cleared)(void);
    // No entry fits, and this is why the closest one does not.
    void (*missed)(const Miss *miss, const Frame *frame);

    // A translation is a run of traces from one frame. All but the last are abandoned in their
    // final instruction, for a break (`event`), an exception or a module that had to be loaded.
    void (*trace_began)(const Frame *real);
    void (*tracing)(const Frame *frame); // before each instruction, under C code too
    void (*trace_stopped)(void);         // its frames are still as it left them
    void (*trace_abandoned)(const BreakEvent *event);
    // These two come from within an instruction, where an exception may be pending.
    void (*calling_native)(const char *title, const NativeDef *def);
    void (*changing)(const Change *change);
    void (*translated)(const Entry *entry, const Frame *frame);
    void (*compiled)(const Entry *entry, const Frame *frame);
    void (*backward_translated)(const Entry *entry); // it has only a tape and a program

    // The entry that began at `start` has run, as a hit or just after its translation.
    void (*entry_ran)(const Entry *entry, const Frame *start, bool is_hit);
    void (*fell_back)(FallbackReason reason, const Frame *frame);
    // Before each instruction that a captured call runs outside any entry, except under C code.
    void (*interpreting)(const Frame *frame);
    void (*interpreter_paused)(const Frame *frame); // after such instructions, if the call goes on

    // Where a finished trace took something measured for a constant, scouts go over it again (see
    // tracer/measures.h). An observer is shown their traces only if it sets this.
    bool follows_scouts;

    Observer *next;
};

extern Observer *observers;
extern bool is_scouting;

// The observer must last until it is stopped, if it ever is.
void observe(Observer *observer);
void stop_observing(Observer *observer);

#define NOTIFY(event, ...)                                                    \
    for (const Observer *each = observers; UNLIKELY(each); each = each->next) \
    each->event && (!is_scouting || each->follows_scouts) ? each->event(__VA_ARGS__) : (void)0
