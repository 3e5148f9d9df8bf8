#include "src/check/targets.h"

#include "interp/object/function.h"
#include "interp/object/hooks.h"
#include "interp/object/int.h"
#include "interp/object/list.h"
#include "interp/object/module.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "src/shared/findings/lessons.h"
#include "src/shared/formats/places.h"
#include "src/shared/formats/terminal.h"
#include "src/shared/launch.h"
#include "src/shared/program.h"

typedef struct {
    const char *name;
    Position definition; // the first that matched; its file is NULL until one does
    bool is_called, ran_uncaptured;
} Target;

static VEC(Target) targets;
static const Options *program;

static Value call_helper(const char *name, Args args) {
    return call_library("_check", name, args);
}

// Such as "model.Net.forward". The caller frees it.
static char *full_name(Value qualified_name) {
    Value module = dict_get(current_globals(), NAME("__name__"));
    char *main = program->module ? xstrdup(program->module) : module_name_of(program_name(program));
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

// Whether `wanted` names a package above the module of `name`, and then its last part. A registry
// keeps a function as it was defined, so there is no waiting to see if the package exports it.
static bool lies_below(const char *name, const char *wanted) {
    const char *last = strrchr(wanted, '.');
    if (!last || !ends_with(name, last + 1, strlen(last + 1)))
        return false;
    char *package = xstrdup(name);
    bool is_found = false;
    for (char *dot; !is_found && (dot = strrchr(package, '.'));) {
        *dot = '\0';
        is_found = ends_with(package, wanted, (size_t)(last - wanted));
    }
    free(package);
    return is_found;
}

static Value index_of(const Target *target) {
    return int_of(target - targets.items);
}

// Consumes `wrapper`, which is None if there was nothing to capture.
static Value note_definition(Target *target, Value wrapper) {
    if (is_given(wrapper) && !target->definition.file)
        target->definition = vm.frame ? current_position() : whole_file(program_name(program));
    return wrapper;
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
    OWNED Value captured = note_definition(
        target, call_helper("capture_method", ARGS(index_of(target), class, method)));
    return !is_null(captured);
}

static bool is_wanted_function(const char *name, const char *qualified_name, const char *wanted) {
    return ends_with(name, wanted, strlen(wanted)) ||
           (!strchr(qualified_name, '.') && lies_below(name, wanted));
}

// The body of a class is made as a function too.
static bool is_candidate(Value definition) {
    if (is_tracing() || !vm.frame || is_library(vm.frame->code))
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
        else if (!is_type(result) &&
                 is_wanted_function(name, str_text(qualified_name), target->name))
            replace(&result, note_definition(target, call_helper("capture_function",
                                                                 ARGS(index_of(target), result))));
    }
    free(name);
    return take(&result);
}

// Tries each way to read the name as the end of this module's, and then a path from its globals.
static bool capture_export(Target *target, const char *module, Dict *globals) {
    for (const char *rest = target->name; rest; rest = strchr(rest, '.'), rest += rest != NULL) {
        size_t size = (size_t)(rest - target->name);
        OWNED Value path = str_from_system(rest);
        OWNED Value first = str_new(str_text(path), strcspn(str_text(path), "."));
        if ((size && !ends_with(module, target->name, size - 1)) ||
            is_null(dict_get(globals, first)))
            continue;
        OWNED Value wrapper = note_definition(
            target, call_helper("capture_export", ARGS(index_of(target), value_of(globals), path)));
        if (is_null(wrapper))
            return false;
    }
    return true;
}

static bool is_library_name(Value name) {
    Value module = dict_get(as_object(vm.modules), name);
    return !is_null(module) && is_a(module, &module_type) &&
           ((Module *)as_object(module))->is_library;
}

static bool capture_exports(Dict *globals) {
    Value module = is_tracing() ? NULL_VALUE : dict_get(globals, NAME("__name__"));
    if (!is_str(module) || is_library_name(module))
        return true;
    OWNED Value name = retain(module);
    VEC_EACH (target, &targets)
        if (!capture_export(target, str_text(name), globals))
            return false;
    return true;
}

// The module `_targets`, for the helper, which knows each target by its index.

static Target *target_at(Value index) {
    if (index.tag == TAG_INT && (size_t)int_value(index) < targets.count)
        return &targets.items[int_value(index)];
    raise_error(&IndexError, "there is no such target");
    return NULL;
}

static Value watch(const Value *args) {
    Target *target = target_at(args[0]);
    Value captured = target ? captured_new(args[1]) : NULL_VALUE;
    if (!is_null(captured))
        captured_watch(captured, &target->is_called);
    return captured;
}

static Value misjudged(const Value *args) {
    Target *target = target_at(args[0]);
    if (target)
        target->ran_uncaptured = true;
    return target ? NONE : NULL_VALUE;
}

// Whether some `return` of a function gives more than a constant.
static Value returns_value(const Value *args) {
    if (!is_function(args[0]))
        return bool_of(false);
    const Code *code = as_object(((Function *)as_object(args[0]))->code);
    const Instruction *instructions = code->bytecode->instructions;
    for (uint32_t pc = 1; pc < code->bytecode->instruction_count; pc++)
        if (instructions[pc].opcode == OPCODE_RETURN_VALUE &&
            instructions[pc - 1].opcode != OPCODE_LOAD_CONST)
            return bool_of(true);
    return bool_of(false);
}

static void targets_module_init(Value module) {
    static const NativeDef functions[] = {
        {"watch", watch, "target, function, /", BREAKS},
        {"misjudged", misjudged, "target, /", BREAKS},
        {"returns_value", returns_value, "function, /", BREAKS},
        {0},
    };
    module_add_functions(module, functions);
}

void targets_start(const Words *names, const Options *options) {
    program = options;
    VEC_EACH (name, names)
        vec_push(&targets, (Target){*name});
    if (!targets.count)
        return;
    register_module("_targets", targets_module_init);
    program_hooks.defined = capture_if_wanted;
    program_hooks.ran = capture_exports;
}

static char *complaint(const Target *target) {
    if (!target->definition.file)
        return xformat("no function, method or layer class named `%s` was defined", target->name);
    if (target->ran_uncaptured)
        return xformat("`%s` seemed to build a layer, and so ran uncaptured, but it returned none",
                       target->name);
    return target->is_called ? NULL : xformat("`%s` was never called", target->name);
}

void targets_add_findings(Findings *findings) {
    VEC_EACH (target, &targets) {
        char *message = complaint(target);
        Position at =
            target->definition.file ? target->definition : whole_file(program_name(program));
        if (message)
            vec_push(findings,
                     lesson_finding(lesson_of(CHECK_TARGET), SEVERITY_NO_VERDICT, at, message));
    }
}

Value parse_inputs(const Words *specs) {
    OWNED Value texts = list_new(NULL, 0);
    VEC_EACH (spec, specs) {
        OWNED Value text = str_from_system(*spec);
        list_append(as_object(texts), text);
    }
    Value inputs = call_library("_models", "parse_inputs", ARGS(texts));
    OWNED Value error = error_take();
    OWNED Value message = is_null(error) ? NULL_VALUE : to_str(error);
    if (!is_null(message))
        complain("%s", str_text(message));
    return inputs;
}

static Value import_model_file(const Options *options) {
    const char *file = options->operands[0];
    enter_program(options);
    OWNED Value path = str_from_system(file);
    OWNED Value member = call_library("_models", "name_in_package", ARGS(path));
    if (is_null(member) || is_str(member))
        return is_null(member) ? NULL_VALUE : import_module(str_text(member));
    char *name = module_name_of(file);
    Value module = import_file(file, name);
    free(name);
    return module;
}

static Value import_model(const Options *options) {
    if (!options->module)
        return options->code ? run_main(options) : import_model_file(options);
    enter_program(options);
    return import_module(options->module);
}

void run_model(const Options *options, const char *expression, Value inputs) {
    OWNED Value module = import_model(options);
    OWNED Value text = str_from_system(expression);
    if (!is_null(module))
        release(call_library("_models", "run_model", ARGS(module, text, inputs)));
}
