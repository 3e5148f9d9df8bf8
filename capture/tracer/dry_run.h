// Traces that only look: they tell how another tracer, with another policy, would see a frame.
//
// A dry run goes as far as a translation would, and leaves nothing behind but its tape. No graph of
// its is ever run, so its observer may add guards, leave them out, and change the values that the
// trace has made.
#pragma once

#include "capture/observer.h"

enum { NO_AXIS = -1 };

typedef struct {
    Observer observer; // hears of the trace, in place of all others
    NumberHooks numbers;
    // Whether the number that `load` gave is symbolic, or else the size of that tensor on `axis`.
    bool (*varies)(Ref load, int axis, int64_t bits);
    // Whether to go on where a translation would break. That must leave no trace. It may be NULL.
    bool (*goes_past)(BreakReason reason, const char *detail);
    // Called last, while the trace's facts are still known.
    void (*finish)(Tape *tape);
} DryRun;

// Traces from the innermost frame. Returns an entry that has only a tape, for the caller to
// release.
Entry *trace_dry(Frame *frame, DryRun *run);
