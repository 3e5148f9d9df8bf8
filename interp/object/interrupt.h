// What can stop a program from outside it: Ctrl-C, and the end of memory or of the C stack.
#pragma once

#include <signal.h>

#include "interp/base/memory.h"

enum { INTERRUPT_KEYBOARD = 1, INTERRUPT_MEMORY = 2 };

extern volatile sig_atomic_t interrupt_requested;
extern bool keyboard_is_held;       // while this is set, Ctrl-C waits
extern bool keyboard_is_unanswered; // it was raised, and no handler of the user's has had it
extern const char *stack_floor;

// Call this near the bottom of the stack.
void watch_for_interruptions(void);

void interrupt_for_memory(void);

// Whether there has been a Ctrl-C that the program has not seen.
static inline bool keyboard_is_pending(void) {
    return keyboard_is_unanswered || (interrupt_requested & INTERRUPT_KEYBOARD);
}

// Each raises, and returns false; but the first returns true if all that is due is held.
bool fail_interrupted(void);
bool fail_too_deep(void);

// Recursive C code that follows a program's data, as `repr` and `==` do, checks this on the way
// down. Raises RecursionError when the C stack runs low.
static inline bool check_stack(void) {
    const char *top; // `__builtin_frame_address` would cost the caller a register
    __asm__("mov %%rsp, %0" : "=r"(top));
    return LIKELY(top > stack_floor) || fail_too_deep();
}

// Long-running C loops call this. Raises KeyboardInterrupt after Ctrl-C, and MemoryError once
// an allocation has needed the reserve.
static inline bool check_interrupt(void) {
    return LIKELY(!interrupt_requested) || fail_interrupted();
}
