#include "src/opcheck/module.h"

#include "capture/cache.h"
#include "interp/object/module.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "src/opcheck/values.h"
#include "src/shared/program.h"
#include "src/shared/workers.h"

static Backend *first_backend;
static bool is_chosen;

static Value parse(const Value *args) {
    return parse_recorded_call(args[0], args[1]);
}

static Value enter_stage(const Value *args) {
    OWNED Value stage = to_str(args[0]);
    if (is_null(stage))
        return NULL_VALUE;
    worker_stage(str_text(stage));
    return NONE;
}

// None is the one that the program began with. Returns its name, and leaves the cache empty.
static Value use_backend(const Value *args) {
    OWNED Value name = is_given(args[0]) ? to_str(args[0]) : str_from_text(first_backend->name);
    if (is_null(name))
        return NULL_VALUE;
    Backend *backend = strcmp(str_text(name), first_backend->name) == 0
                           ? first_backend
                           : find_backend(str_text(name));
    if (!backend)
        return raise_error(&ValueError, "cannot use the back end '%s'", str_text(name));
    capture_clear();
    capture_options.backend = backend;
    return retain(name);
}

static Value is_backend_chosen(const Value *args) {
    return bool_of(is_chosen);
}

static Value take_backend_error(const Value *args) {
    Value complaint = events.backend_error ? str_from_system(events.backend_error) : NONE;
    free(events.backend_error);
    events.backend_error = NULL;
    return complaint;
}

static void module_init(Value module) {
    static const NativeDef functions[] = {
        {"parse", parse, "line, make, /", BREAKS},
        {"enter_stage", enter_stage, "stage, /", BREAKS},
        {"use_backend", use_backend, "name, /", BREAKS},
        {"is_backend_chosen", is_backend_chosen, "", BREAKS},
        {"take_backend_error", take_backend_error, "", BREAKS},
        {0},
    };
    module_add_functions(module, functions);
}

void register_opcheck_module(const Options *options) {
    first_backend = capture_options.backend;
    is_chosen = options->backend;
    register_module("_opcheck", module_init);
}
