// Graph capture, as the program and the `_capture` module see it. `driver/` defines these.
#pragma once

#include "capture/entry.h"

enum { NO_FORCED_BREAK = -1 };

typedef struct {
    Backend *backend;
    bool generalizes;      // whether a number or size that changes becomes symbolic
    int64_t forced_break;  // the stress mode: every trace breaks after this many instructions
    bool checks_agreement; // see agreement/agreement.h
} CaptureOptions;

extern CaptureOptions capture_options;

void capture_start(void);

// Drops every entry and backward graph. Call it also before `vm_stop`.
void capture_clear(void);

// Runs a frame that has not been pushed yet, through the cache, and frees it.
Value capture_run(Frame *frame);

// A callable that runs the Python function `function` through the cache.
Value captured_new(Value function);

// Has such a callable set `*is_called` when it is called, even from within a trace.
void captured_watch(Value captured, bool *is_called);
