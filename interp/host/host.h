// The host: the project's own CPython, which runs every module that Sotto does not bring.
//
// It is a child process, started on first use, so any build of Python will do, and a crash there is
// only a message here. This folder has the process, the wire and the primitives of the
// modules `_host` and `_workers`. The bridge itself is the package `_bridge`, which both
// interpreters run.
#pragma once

#include "interp/object/type.h"

// Why the host could not start or did not survive, or NULL. A run in which that happened has no
// verdict, whatever the program made of the exception.
extern char *host_failure;

// Whether this process was forked to work for the program (workers.c). Nothing that it finds
// reaches the report.
extern bool is_programs_worker;

void add_host_modules(void);

// Takes the user's choice of a Python, and tries it. If it will not do, `host_failure` says why.
bool host_choose(const char *python);

// The Python that is chosen, or else the active one; NULL if there is none. It may not work.
const char *host_python(void);

// Call this before guards are tested if `host_is_watched`, and before any translation. It brings up
// to date what they may read of the host's objects.
extern bool host_is_watched;
bool host_refresh(void);

// Runs the host's exit functions, while the program is still there to be called back.
void host_finish(void);

// Waits for the host to end.
void host_stop(void);

// A second descriptor for one of Sotto's open files, which the host will have under the same
// number. Returns -1 with errno set. The second function closes it on both sides.
int host_share_descriptor(int descriptor);
void host_close_descriptor(int shared);
