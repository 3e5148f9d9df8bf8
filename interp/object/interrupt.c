#include "interp/object/interrupt.h"

#include <sys/resource.h>

#include "interp/base/breaks.h"
#include "interp/object/error.h"
#include "interp/object/interpreter.h"

volatile sig_atomic_t interrupt_requested;
bool keyboard_is_held, keyboard_is_unanswered;
const char *stack_floor;

static void on_interrupt(int signal_number) {
    interrupt_requested |= INTERRUPT_KEYBOARD;
}

void interrupt_for_memory(void) {
    interrupt_requested |= INTERRUPT_MEMORY;
}

void watch_for_interruptions(void) {
    sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt}, NULL);
    signal(SIGXFSZ, SIG_IGN); // as in Python, a file that grows too large is an error of the write

    // A quarter of the stack is kept for whatever runs between checks, LLVM included.
    const rlim_t assumed_at_most = (rlim_t)256 << 20;
    struct rlimit limit;
    getrlimit(RLIMIT_STACK, &limit);
    rlim_t size = limit.rlim_cur < assumed_at_most ? limit.rlim_cur : assumed_at_most;
    stack_floor = (const char *)__builtin_frame_address(0) - size / 4 * 3;
}

bool fail_too_deep(void) {
    return fail(&RecursionError, "maximum recursion depth exceeded");
}

bool fail_interrupted(void) {
    bool is_held = keyboard_is_held || running_role() == ROLE_BRIDGE;
    if (is_held && interrupt_requested == INTERRUPT_KEYBOARD)
        return true;
    if (trace_breaks(BREAK_INTERRUPT, NULL))
        return false;
    Type *type = interrupt_requested & INTERRUPT_KEYBOARD ? &KeyboardInterrupt : &MemoryError;
    keyboard_is_unanswered |= type == &KeyboardInterrupt;
    interrupt_requested = 0;
    raise_with(type, NULL_VALUE);
    return false;
}

bool has_memory_for(size_t bytes) {
    return memory_has_room(bytes) || fail(&MemoryError, "no memory for %zu bytes", bytes);
}
