#include "src/shared/swallowed.h"

#include "capture/capture.h"
#include "capture/promises.h"
#include "capture/tracer/inspect.h"
#include "interp/base/exit_code.h"
#include "interp/object/exception.h"
#include "interp/object/hooks.h"
#include "interp/object/list.h"
#include "interp/object/module.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/vm/search.h"
#include "src/shared/failure.h"
#include "src/shared/formats/places.h"
#include "src/shared/formats/terminal.h"

SwallowedList swallowed;

// A gap that never reached the user's code is the library's own business. A program may well do
// without a module, as it would under Python.
static Swallowed classify(Value exception) {
    if (is_promise_error(exception, SOTTOS_PROMISE) ||
        is_promise_error(exception, FRAMEWORKS_PROMISE)) {
        Position at = exception_position(exception);
        return (Swallowed){SWALLOWED_PROMISE, at.file || !vm.frame ? at : current_position()};
    }
    if (!exception_is_unsupported(exception) || is_a(exception, &ModuleNotFoundError))
        return (Swallowed){0};
    return (Swallowed){is_a(exception, &ImportError) ? SWALLOWED_IMPORT : SWALLOWED_GAP,
                       exception_position(exception)};
}

static Swallowed *find(Swallowed like) {
    VEC_EACH (it, &swallowed)
        if (it->kind == like.kind && compare_positions(it->position, like.position) == 0)
            return it;
    return NULL;
}

static void add(Swallowed new, Value exception) {
    if (new.position.file && !find(new))
        vec_push(&swallowed, (Swallowed){new.kind, new.position, exception_summary(exception)});
}

static void note_caught(Value exception) {
    TracePause pause = trace_pause();
    add(classify(exception), exception);
    if (is_a(exception, &KeyboardInterrupt) && vm.frame && !is_library(vm.frame->code))
        keyboard_is_unanswered = false;
    trace_continue(pause);
}

void swallowed_forget(Value exception) {
    TracePause pause = trace_pause();
    Swallowed like = classify(exception), *known = like.position.file ? find(like) : NULL;
    if (known) {
        free(known->summary);
        swallowed.count--;
        memmove(known, known + 1,
                (size_t)(swallowed.items + swallowed.count - known) * sizeof like);
    }
    trace_continue(pause);
}

void swallowed_clear(void) {
    VEC_EACH (it, &swallowed)
        free(it->summary);
    vec_free(&swallowed);
}

// The caller frees it.
static char *describe(const Swallowed *it) {
    Buffer text = {0};
    add_place(&text, it->position);
    buffer_printf(&text, ": the program went on after %s", it->summary);
    return buffer_take(&text);
}

int swallowed_overrule(int code) {
    bool has_gap = false, has_promise = false;
    VEC_EACH (it, &swallowed) {
        char *text = describe(it);
        if (it->kind != SWALLOWED_TEST)
            complain("%s", text);
        free(text);
        has_gap |= it->kind == SWALLOWED_GAP;
        has_promise |= it->kind == SWALLOWED_PROMISE;
    }
    swallowed_clear();
    if (has_gap && code <= EXIT_FAILED) {
        complain("no verdict: the program needs something that Sotto lacks");
        return EXIT_UNSUPPORTED;
    }
    return has_promise && code == EXIT_PASSED ? EXIT_FAILED : code;
}

// Empties the list, and returns an exception for each gap and promise in it.
static Value take_verdicts(const Value *args) {
    Value list = list_new(NULL, 0);
    VEC_EACH (it, &swallowed) {
        char *text = describe(it);
        if (it->kind == SWALLOWED_IMPORT)
            complain("%s", text);
        else if (it->kind == SWALLOWED_GAP)
            raise_unsupported(&NotImplementedError, "%s", text);
        else if (it->kind == SWALLOWED_PROMISE)
            raise_error(&AssertionError, "%s", text);
        OWNED Value exception = error_take();
        if (!is_null(exception))
            list_append(as_object(list), exception);
        free(text);
    }
    swallowed_clear();
    return list;
}

static void note_failed_test(Value exception) {
    Position at = exception_position(exception);
    if (!exception_is_unsupported(exception))
        add((Swallowed){SWALLOWED_TEST, at.file ? at : current_position()}, exception);
}

static void module_init(Value module) {
    static const NativeDef functions[] = {
        {"take", take_verdicts, "", BREAKS},
        {0},
    };
    module_add_functions(module, functions);
}

void swallowed_start(bool is_watching) {
    register_module("_swallowed", module_init);
    program_hooks.test_failed = note_failed_test;
    if (!is_watching)
        return;
    program_hooks.catching = note_caught;
    program_hooks.expecting = swallowed_forget;
}
