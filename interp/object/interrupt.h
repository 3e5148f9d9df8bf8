// What can stop a program from outside it: Ctrl-C, and the end of the C stack.
#pragma once

#include <signal.h>

// `check_interrupt` acts on this. The dispatch loop tests it first, to save the call.
extern volatile sig_atomic_t interrupt_requested;

// Call this near the bottom of the stack.
void watch_for_interruptions(void);
