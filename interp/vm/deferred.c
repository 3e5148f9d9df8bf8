#include "interp/vm/deferred.h"

#include "interp/object/hooks.h"
#include "interp/object/protocol.h"
#include "interp/object/tuple.h"
#include "interp/vm/search.h"
#include "interp/vm/steps.h"

#define TABLE NAME("__deferred__")

const Type *deferred_class;

// What a trace has been abandoned for: a module's globals, and a name in them or None for all.
static Value awaited_globals, awaited_name;

static Opcode opcode_at(const Frame *frame, uint32_t pc) {
    return frame->code->instructions[pc].opcode;
}

static bool is_load(Opcode opcode) {
    return opcode == OPCODE_LOAD_NAME || opcode == OPCODE_LOAD_GLOBAL ||
           opcode == OPCODE_LOAD_FAST || opcode == OPCODE_LOAD_DEREF || opcode == OPCODE_LOAD_ATTR;
}

// Anything but the plain name of another builtin exception might stand for ImportError.
static bool may_name_import_error(Frame *frame, Instruction load) {
    if (load.opcode != OPCODE_LOAD_NAME && load.opcode != OPCODE_LOAD_GLOBAL)
        return load.opcode != OPCODE_BUILD_TUPLE;
    Value class = dict_get(as_object(vm.builtins), frame->code->names[load.argument]);
    return !is_type(class) || is_subtype(&ModuleNotFoundError, as_object(class));
}

// Reads the `except` clauses that start at `pc`. A `finally` block has none.
static bool clauses_may_catch(Frame *frame, uint32_t pc) {
    if (opcode_at(frame, pc) == OPCODE_POP_TOP || opcode_at(frame, pc) == OPCODE_WITH_EXCEPT_START)
        return true;
    bool may_catch = false;
    for (; is_load(opcode_at(frame, pc)) || opcode_at(frame, pc) == OPCODE_BUILD_TUPLE; pc++)
        may_catch |= may_name_import_error(frame, frame->code->instructions[pc]);
    return opcode_at(frame, pc) == OPCODE_CHECK_EXC_MATCH &&
           (may_catch || clauses_may_catch(frame, frame->code->instructions[pc + 1].argument));
}

static bool may_be_caught(Frame *frame) {
    for (; frame; frame = frame->caller) {
        const Bytecode *code = frame->code->bytecode;
        for (const Handler *handler = bytecode_handler(code, frame->pc); handler;
             handler = bytecode_handler(code, handler->target))
            if (opcode_at(frame, handler->target) == OPCODE_PUSH_EXC_INFO &&
                clauses_may_catch(frame, handler->target + 1))
                return true;
    }
    return false;
}

Value defer_import(Frame *frame, Value name, Value wanted) {
    if (!program_hooks.defers_imports || is_tracing() || is_library(frame->code) ||
        !is_null(loaded_module(name)))
        return NONE;
    OWNED Value top = str_new(str_text(name), strcspn(str_text(name), "."));
    Value package = loaded_module(top);
    if ((!is_null(package) && !is_proxy(package)) || may_be_caught(frame))
        return NONE;
    Origin origin = is_null(package) ? find_origin(top, NONE) : (Origin){.loader = NONE};
    bool is_hosted = !is_null(origin.loader), exists = is_found(&origin);
    origin_free(&origin);
    if (error_pending() || (exists && !is_hosted))
        return none_if(!error_pending());
    Value is_global = bool_of(value_same(frame->slots[SLOT_NAMESPACE], frame_globals(frame)));
    Value deferred =
        call_library("_deferred", "postpone", ARGS(name, wanted, bool_of(exists), is_global));
    if (is_given(deferred) && strcmp(type_name(deferred), "Deferred") == 0)
        deferred_class = type_of(deferred);
    return deferred;
}

static bool reads_global(const Bytecode *code, const char *name) {
    for (const Instruction *it = code->instructions;
         it < code->instructions + code->instruction_count; it++)
        if ((it->opcode == OPCODE_LOAD_GLOBAL || it->opcode == OPCODE_LOAD_NAME) &&
            strcmp(code->names[it->argument], name) == 0)
            return true;
    for (uint32_t i = 0; i < code->constant_count; i++)
        if (code->constants[i].kind == CONSTANT_CODE && reads_global(code->constants[i].code, name))
            return true;
    return false;
}

static bool ask(const char *function, Args args) {
    OWNED Value result = call_library("_deferred", function, args);
    return !is_null(result);
}

bool bind_deferred(Frame *frame, Value name, Value deferred) {
    Value is_read = bool_of(reads_global(frame->code->bytecode, str_text(name)));
    return ask("bind", ARGS(frame_globals(frame), name, deferred, is_read));
}

// Lends the table, or returns NULL.
static Dict *table_in(Value globals) {
    Value table = deferred_class && is_dict(globals) ? dict_get(as_object(globals), TABLE) : NONE;
    return is_dict(table) ? as_object(table) : NULL;
}

// A trace cannot import, but it can start again afterwards.
static bool resolve(Value globals, Value name) {
    if (!is_tracing())
        return ask("resolve", ARGS(globals, name));
    awaited_globals = value_of(as_object(globals));
    awaited_name = is_none(name) ? NONE : str_intern(str_text(name));
    return !trace_breaks(BREAK_IMPORT, str_text(TABLE));
}

bool is_incidental_import(const char *name) {
    return strcmp(name, str_text(TABLE)) == 0 || is_library_module(name);
}

bool finish_incidental_import(const char *name) {
    if (strcmp(name, str_text(TABLE)) == 0)
        return resolve(awaited_globals, awaited_name);
    OWNED Value module = import_module(name);
    return !is_null(module);
}

Value find_deferred(Dict *globals, Value name) {
    Dict *table = table_in(value_of(globals));
    bool is_there = table && !is_null(dict_get(table, name)) && resolve(value_of(globals), name);
    return is_there ? retain(dict_get(globals, name)) : NULL_VALUE;
}

bool forget_deferred(Dict *globals, Value name) {
    Dict *table = table_in(value_of(globals));
    return table && dict_delete(table, name) > 0;
}

bool settle_deferred(Value globals) {
    return !table_in(globals) || resolve(globals, NONE);
}

bool copy_deferred(Value from, Frame *frame) {
    if (!table_in(from))
        return true;
    if (!value_same(frame_slot(frame, SLOT_NAMESPACE), frame_globals(frame)))
        return settle_deferred(from);
    return ask("copy", ARGS(from, frame_globals(frame)));
}
