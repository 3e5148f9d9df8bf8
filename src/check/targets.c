#include "src/check/targets.h"

#include "interp/object/function.h"
#include "interp/object/list.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/vm/hooks.h"
#include "src/check/lessons.h"
#include "src/check/places.h"
#include "src/program.h"
#include "src/terminal.h"

typedef struct {
    const char *name;
    Position definition; // the first that matched; its file is NULL until one does
    bool is_called;
} Target;

static VEC(Target) targets;
static const char *program_path;

static Value call_helper(const char *name, Args args) {
    OWNED Value helper = import_attribute("_check", name);
    return is_null(helper) ? NULL_VALUE : call(helper, args);
}

// Such as "model.Net.forward". The caller frees it.
static char *full_name(Value qualified_name) {
    Value module = dict_get(current_globals(), NAME("__name__"));
    char *main = module_name_of(program_path);
    bool is_main = !is_str(module) || strcmp(str_text(module), "__main__") == 0;
    char *name = xformat("%s.%s", is_main ? main : str_text(module), str_text(qualified_name));
    free(main);
    for (char *locals; (locals = strstr(name, "<locals>."));) {
        const char *rest = locals + strlen("<locals>.");
        memmove(locals, rest, strlen(rest) + 1);
    }
    return name;
}

// Whether the first `size` bytes of `wanted` are the last parts of the dotted `name`.
static bool ends_with(const char *name, const char *wanted, size_t size) {
    size_t length = strlen(name);
    return size && size <= length && memcmp(name + length - size, wanted, size) == 0 &&
           (size == length || name[length - size - 1] == '.');
}

// Consumes `captured`, which is None if there was nothing to capture.
static Value watch(Target *target, Value captured) {
    if (!is_given(captured))
        return captured;
    captured_watch(captured, &target->is_called);
    if (!target->definition.file)
        target->definition = current_position();
    return captured;
}

// The class itself may be meant, or a method that it inherits.
static bool capture_in_class(Target *target, Value class, const char *name) {
    const char *dot = strrchr(target->name, '.');
    OWNED Value method = NULL_VALUE;
    if (ends_with(name, target->name, strlen(target->name)))
        method = NONE;
    else if (dot && ends_with(name, target->name, (size_t)(dot - target->name)))
        method = str_from_system(dot + 1);
    else
        return true;
    OWNED Value captured = watch(target, call_helper("capture_method", ARGS(class, method)));
    return !is_null(captured);
}

// The body of a class is made as a function too.
static bool is_candidate(Value definition) {
    if (is_tracing() || !vm.frame || vm.frame->code->source->is_library)
        return false;
    if (!is_function(definition))
        return is_type(definition);
    const Code *code = as_object(((Function *)as_object(definition))->code);
    return code->bytecode->flags & CODE_FUNCTION;
}

static Value capture_if_wanted(Value definition) {
    if (!is_candidate(definition))
        return definition;
    OWNED Value result = definition;
    OWNED Value qualified_name = get_attr(definition, NAME("__qualname__"));
    if (!is_str(qualified_name))
        return error_pending() ? NULL_VALUE : take(&result);
    char *name = full_name(qualified_name);
    for (size_t i = 0; i < targets.count && !is_null(result); i++) {
        Target *target = &targets.items[i];
        if (is_type(result) && !capture_in_class(target, result, name))
            replace(&result, NULL_VALUE);
        else if (!is_type(result) && ends_with(name, target->name, strlen(target->name)))
            replace(&result, watch(target, call_helper("capture", ARGS(result))));
    }
    free(name);
    return take(&result);
}

void targets_start(const Words *names, const char *program) {
    program_path = program;
    VEC_EACH (name, names)
        vec_push(&targets, (Target){*name});
    if (targets.count)
        program_hooks.defined = capture_if_wanted;
}

void targets_add_findings(Findings *findings) {
    VEC_EACH (target, &targets) {
        bool is_found = target->definition.file;
        if (!target->is_called)
            vec_push(findings,
                     lesson_finding(lesson_of(CHECK_TARGET), SEVERITY_NO_VERDICT,
                                    is_found ? target->definition : whole_file(program_path),
                                    xformat(is_found ? "`%s` was never called"
                                                     : "no function, method or layer class named "
                                                       "`%s` was defined",
                                            target->name)));
    }
}

Value parse_inputs(const Words *specs) {
    OWNED Value texts = list_new(NULL, 0);
    VEC_EACH (spec, specs) {
        OWNED Value text = str_from_system(*spec);
        list_append(as_object(texts), text);
    }
    Value inputs = call_helper("parse_inputs", ARGS(texts));
    OWNED Value error = error_take();
    OWNED Value message = is_null(error) ? NULL_VALUE : to_str(error);
    if (!is_null(message))
        complain("%s", str_text(message));
    return inputs;
}

void run_model(const Options *options, const char *expression, Value inputs) {
    char *name = module_name_of(options->operands[0]);
    OWNED Value module = run_file(name, options->operands, options->operand_count);
    OWNED Value text = str_from_system(expression);
    free(name);
    if (!is_null(module))
        release(call_helper("run_model", ARGS(module, text, inputs)));
}
