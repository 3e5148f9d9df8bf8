// The work of the instructions that need more than a line or two. Operands are borrowed.
#pragma once

#include "interp/object/cell.h"
#include "interp/object/lookup.h"
#include "interp/object/str.h"
#include "interp/vm/frame.h"

// Variables (names.c). A null value deletes.
bool store_global(Frame *frame, Value name, Value value, NameCache *cache);
Value load_name(Frame *frame, Value name, NameCache *cache);
bool store_name(Frame *frame, Value name, Value value, NameCache *cache); // which may be NULL
Value load_build_class(Frame *frame);
Value load_class_cell(Frame *frame, uint32_t variable);
bool store_cell(Frame *frame, uint32_t variable, Value value);
void copy_free_variables(Frame *frame, uint32_t count);
bool set_up_annotations(Frame *frame);
Value raise_unbound(const Frame *frame, uint32_t variable);
Value load_missing_global(Dict *globals, Value name);

// Lends the dict that a value of `__builtins__` stands for, or returns null.
Value builtins_chosen_by(Value choice);

ALWAYS_INLINE Value load_global(Frame *frame, Value name, NameCache *cache) {
    Dict *globals = as_object(frame_globals(frame));
    Value value = dict_get_hinted(globals, name, &cache->in_globals);
    if (LIKELY(!is_null(value)))
        return retain(value);
    // One guard on the globals serves all the functions of a module that has chosen no builtins.
    const Function *function = as_object(frame_slot(frame, SLOT_FUNCTION));
    Value choice = dict_get_hinted(globals, NAME("__builtins__"), &frame->code->builtins_hint);
    if (UNLIKELY(!is_null(choice) || !is_null(function->builtins)))
        choice = field_get(function, &function->builtins);
    Value builtins = LIKELY(is_null(choice)) ? vm.builtins : builtins_chosen_by(choice);
    if (!is_null(builtins))
        value = dict_get_hinted(as_object(builtins), name, &cache->in_builtins);
    return UNLIKELY(is_null(value)) ? load_missing_global(globals, name) : retain(value);
}

static inline Cell *cell_of(Frame *frame, uint32_t variable) {
    return as_object(frame_slot(frame, FIRST_VARIABLE + variable));
}

ALWAYS_INLINE Value load_cell(Frame *frame, uint32_t variable) {
    Value value = cell_get(cell_of(frame, variable));
    return is_null(value) ? raise_unbound(frame, variable) : retain(value);
}

// Building and taking apart (build.c).
Value build_set(const Value *items, uint32_t count);
Value build_map(const Value *pairs, uint32_t count);
Value build_function(Frame *frame, const Value *operands, uint32_t flags);
Value format_field(const Value *operands, uint32_t flags);
bool extend_list(Value list, Value iterable);
bool update_dict(Value dict, Value mapping, bool refuse_repeats);

// Fills `out` with the items, last first, and returns their end, or NULL. `argument` is that of
// UNPACK_EX if `starred`, and otherwise of UNPACK_SEQUENCE.
Value *unpack(Value iterable, bool starred, uint32_t argument, Value *out);

// Exceptions and `with` (handle.c).
Value exception_to_raise(Value class_or_instance);
void raise_statement(const Value *operands, uint32_t count);
int exception_matches(Value exception, Value classes);
bool enter_context(Value manager, Value *exit, Value *entered);
Value exit_context(Value exit, Value exception);

// Takes the pending exception to the nearest handler, from the innermost frame down to `base`.
// Returns false if there is none; the frames above `base` are then gone.
bool unwind(Frame *base, bool is_reraise);

// Patterns (match.c).
bool is_matched_as(Value subject, TypeFlags kind);
Value match_keys(Value subject, Value keys);
Value match_class(Value subject, Value class, Value names, uint32_t positional);

// Imports (import.c).
Value import_name(Value name, Value globals, Value wanted, int64_t level);
Value import_statement(Frame *frame, Value name, Value wanted, int64_t level);
Value import_from(Value module, Value name);
bool import_star(Frame *frame, Value module);
