// Following one of Dynamo's compilations, in a dry run of Sotto's tracer.
#pragma once

#include "src/frameworks/common/judging/shadow.h"
#include "src/frameworks/common/judging/sightings.h"

// What `torch.compile` was given, and `torch._dynamo.config`.
typedef struct {
    bool is_full;
    bool captures_scalars, captures_shapes; // that depend on data, even if not `is_full`
    bool is_dynamic, becomes_dynamic;       // a number or size is at once, or when it changes
    bool forbids_recompiling;
    size_t limit;
} Settings;

// Loads the rules too. It raises on failure.
bool read_settings(Value captured, Settings *settings);

// Lends an attribute of `_dynamo_rules`.
Value rules_attribute(const char *name);

// Of the frame that `torch.compile` puts around a callable of the library's.
extern const Code *wrapper_code;

typedef struct {
    Entry *entry; // with Dynamo's guards, for the caller to release
    bool reaches_end, breaks;
    size_t resumes;     // after those of its breaks that Sotto's own trace goes on past
    Position raised_at; // if it has a file, an exception ended the dry run
    const char *gap;    // its message, if it says that Sotto lacks something
    Sighting first;     // the first break, or else the first unknown; it has no calls
} Compilation;

// The line has what earlier compilations from this place learnt of its numbers.
Compilation watch_compilation(Frame *frame, CacheLine *line, const Settings *settings);

// The rest is for the rules, while that runs. Texts must be interned.

extern Settings current_settings;

// `fix` is empty for the general one.
void note_break(const char *message, const char *fix, Position at);
void note_unknown(const char *what, Position at);
const char *unknown_message(const char *what);

// Python needs a number for which Dynamo has only a symbol.
void note_unbacked_need(void);

// The trace has read an element that no guard holds, so another call may go another way.
void note_unguarded(void);

// A rule has taken the dry run past this place, where Sotto's own trace breaks.
void note_passed(Position at);
bool was_passed(Position at);
