// The host's process, and the channel to it.
#pragma once

#include <sys/types.h>

#include "interp/base/buffer.h"
#include "interp/host/host.h"

// Starts the chosen Python, or else the active one, up to where it waits for its program. Answers 0
// where there is no Python, and -1 where there should be one. It does nothing twice.
int process_start(void);

// Why there is no Python, once `process_start` has said so.
const char *process_absence(void);

bool process_is_running(void);

// Sends a message, and returns the next one from the host. Ctrl-C meanwhile goes to the host, and a
// second one that it has not yet heeded ends it.
Value process_exchange(Value message);

// As `fork`, but a running host is forked too, and the child has the copy for its own.
pid_t process_fork(void);

// What the host is doing, for the message if it dies. It is not owned.
extern const char *process_errand;
