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
    OWNED Value offered = definition;
    Value module = dict_get(current_globals(), NAME("__name__"));
    return call_helper("offer_definition", ARGS(offered, is_null(module) ? NONE : module));
}

static bool is_library_module_object(Value module) {
    return !is_null(module) && is_a(module, &module_type) &&
           ((Module *)as_object(module))->is_library;
}

static bool capture_exports(Dict *globals) {
    Value name = is_tracing() ? NULL_VALUE : dict_get(globals, NAME("__name__"));
    if (!is_str(name) || is_library_module_object(dict_get(as_object(vm.modules), name)))
        return true;
    OWNED Value result = call_helper("offer_exports", ARGS(value_of(globals)));
    return !is_null(result);
}

// The module `_targets`, for the helper, which knows each target by its index.

static Target *target_at(Value index) {
    if (index.tag == TAG_INT && (size_t)int_value(index) < targets.count)
        return &targets.items[int_value(index)];
    raise_error(&IndexError, "there is no such target");
    return NULL;
}

static Value all_names(const Value *args) {
    Value names = list_new(NULL, 0);
    VEC_EACH (target, &targets) {
        OWNED Value name = str_from_system(target->name);
        list_append(as_object(names), name);
    }
    return names;
}

static Value main_name(const Value *args) {
    char *name = program->module ? xstrdup(program->module) : module_name_of(program_name(program));
    Value text = str_from_system(name);
    free(name);
    return text;
}

static Value is_users(const Value *args) {
    return bool_of(is_a(args[0], &module_type) && !is_library_module_object(args[0]));
}

static Value found(const Value *args) {
    Target *target = target_at(args[0]);
    if (target && !target->definition.file) {
        const Frame *frame = vm.frame;
        while (frame && is_library(frame->code))
            frame = frame->caller;
        target->definition = frame ? current_position() : whole_file(program_name(program));
    }
    return target ? NONE : NULL_VALUE;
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
        {"names", all_names, "", BREAKS},
        {"main_name", main_name, "", BREAKS},
        {"is_users", is_users, "module, /", BREAKS},
        {"found", found, "target, /", BREAKS},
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
