#include "src/check/consequences.h"

#include "capture/cache.h"
#include "capture/observer.h"

typedef VEC(const void *) Addresses;

// The outermost captured call.
static struct {
    size_t depth;
    bool has_broken;
    Addresses entries;         // that it has run
    const BreakEvent *suspect; // the latest entry's break, if that may follow from an earlier one
} call;

static Addresses suspects, originals; // break events
static Addresses crowded;             // cache lines at which a miss has followed from a break
static VEC(Position) overflows;       // where such a line was full

static bool has(const Addresses *set, const void *address) {
    VEC_EACH (it, set)
        if (*it == address)
            return true;
    return false;
}

static void add(Addresses *set, const void *address) {
    if (!has(set, address))
        vec_push(set, address);
}

static void begin_call(const Frame *frame) {
    call.depth++;
}

static void end_call(const Frame *frame) {
    if (--call.depth)
        return;
    call.has_broken = false;
    call.entries.count = 0;
    call.suspect = NULL;
}

// These are breaks only for what comes from outside a trace.
static bool may_follow(BreakReason reason) {
    return reason == BREAK_AUTOGRAD || reason == BREAK_TENSOR_ALIAS || reason == BREAK_ITERATOR;
}

static void note_entry(const Entry *entry, const Frame *start, bool is_hit) {
    const BreakEvent *event = entry->event;
    add(&call.entries, entry);
    call.suspect = event && call.has_broken && may_follow(event->reason) ? event : NULL;
    if (event)
        add(call.suspect ? &suspects : &originals, event);
    call.has_broken |= event != NULL;
}

void consequences_rule_out(BreakReason reason) {
    if (call.suspect && call.suspect->reason == reason)
        add(&originals, call.suspect);
}

bool miss_follows(const Frame *frame) {
    VEC_EACH (entry, &cache_line(frame)->entries)
        if (call.has_broken && has(&call.entries, *entry))
            return true;
    return false;
}

static void note_miss(const Miss *miss, const Frame *frame) {
    if (miss_follows(frame))
        add(&crowded, cache_line(frame));
}

static bool is_overflow(Position at) {
    VEC_EACH (known, &overflows)
        if (same_place(*known, at))
            return true;
    return false;
}

static void note_fallback(FallbackReason reason, const Frame *frame) {
    if (reason == FALLBACK_CACHE_FULL && has(&crowded, cache_line(frame)) &&
        !is_overflow(current_position()))
        vec_push(&overflows, current_position());
}

void consequences_start(void) {
    static Observer observer = {.call_began = begin_call,
                                .call_ended = end_call,
                                .missed = note_miss,
                                .entry_ran = note_entry,
                                .fell_back = note_fallback};
    observe(&observer);
}

bool break_follows(const BreakEvent *event) {
    return has(&suspects, event) && !has(&originals, event);
}

// A pass that builds a graph runs one op at a time just where it could not be traced.
bool fallback_follows(const FallbackEvent *event) {
    VEC_EACH (other, &events.breaks)
        if (event->reason == FALLBACK_CREATE_GRAPH && (*other)->reason == BREAK_AUTOGRAD &&
            same_place((*other)->calls.items[0], event->position))
            return true;
    return event->reason == FALLBACK_CACHE_FULL && is_overflow(event->position);
}

void mark_as_following(Finding *finding) {
    finding->follows = true;
    free(finding->fix);
    finding->fix = xstrdup("this follows from an earlier break in the same call: fix that one");
}

void drop_consequences(Findings *findings) {
    bool fails = false;
    VEC_EACH (finding, findings)
        fails |= finding->severity == SEVERITY_ERROR && finding_fails(finding) && !finding->follows;
    if (!fails)
        return;
    Findings kept = {0}, dropped = {0};
    VEC_EACH (finding, findings) {
        Findings *list = finding->follows ? &dropped : &kept;
        vec_push(list, *finding);
    }
    findings_free(&dropped);
    vec_free(findings);
    *findings = kept;
}
