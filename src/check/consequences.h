// Findings that only follow from an earlier break in the same call.
//
// After a break, what the call has computed so far comes from outside the trace. So a later
// `backward()` breaks too, and the code that resumes is translated for each layer that reaches it.
// A baseline treats such findings as any others. They are only left out while something else fails.
#pragma once

#include "capture/events.h"
#include "interp/vm/frame.h"
#include "src/shared/findings/finding.h"

// Call this before the program runs.
void consequences_start(void);

// Says that one trace of the whole call would have broken here too, for this reason.
void consequences_rule_out(BreakReason reason);

// Whether a miss at this frame comes after a break, where the same call has run an entry already.
bool miss_follows(const Frame *frame);

// Whether it did so each time that it happened.
bool break_follows(const BreakEvent *event);
bool fallback_follows(const FallbackEvent *event);

// Gives it the fix for that.
void mark_as_following(Finding *finding);

// Removes the findings that follow, provided that an error is left to fail the check.
void drop_consequences(Findings *findings);
