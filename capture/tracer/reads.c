// The read barriers: each puts a load on the tape, with the least guard that makes it safe to use.
#include "capture/tracer/operands.h"
#include "capture/tracer/trace.h"
#include "interp/object/cell.h"
#include "interp/object/class.h"
#include "interp/object/function.h"
#include "interp/object/heap.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tensor_object.h"
#include "interp/object/tuple.h"

Outside *find_outside(const Object *object) {
    Outside *record = NULL;
    HASH_FIND_PTR(trace.outside, &object, record);
    return record;
}

static Outside *add_outside(Object *object, Ref ref) {
    Outside *record = arena_alloc(&trace.arena, sizeof *record);
    record->object = object;
    record->ref = ref;
    HASH_ADD_PTR(trace.outside, object, record);
    return record;
}

static void guard_type(Ref ref, Value v) {
    trace_guard((TapeInstruction){TAPE_GUARD_TYPE, ref, .number = v.tag,
                                  .constant = retain(value_of(type_of(v)))});
}

static void guard_identity(Ref ref) {
    if (!fact(ref)->is_pinned)
        trace_guard((TapeInstruction){TAPE_GUARD_IDENTITY, ref,
                                      .number = (intptr_t)as_object(fact(ref)->value),
                                      .constant = retain(fact(ref)->value)});
    fact(ref)->is_pinned = true;
}

// As in Paddle, the first translation is for the very object that it calls. The entry relies on
// nothing that this guard says, so it does not keep the object alive. Its `outcome` tells it from a
// real identity guard, which must, and so may not be left out as a repeat.
void guard_called_instance(Value v) {
    if (trace.dry || !is_object(v) || !v.ref || fact(v.ref)->is_pinned ||
        trace.entry->tape.code.items[v.ref].op != TAPE_SLOT)
        return;
    intptr_t address = (intptr_t)as_object(v);
    if (!cache_source_varies(trace.line, source_within(fact(v.ref)->source, TAPE_GUARD_IDENTITY),
                             address))
        trace_guard(
            (TapeInstruction){TAPE_GUARD_IDENTITY, v.ref, .outcome = true, .number = address});
}

// An object that no load led to was reached through constants alone, and so is one.
Outside *outside_record(void *object) {
    Outside *record = find_outside(object);
    if (record)
        return record;
    Value v = value_of(object);
    Ref ref = trace_emit((TapeInstruction){TAPE_CONSTANT, .constant = retain(v)}, v, NULL);
    if (is_class(type_of(v)) && !is_type(v))
        guard_type(ref, v);
    if (is_dict(v) && ((Dict *)object)->owning_type)
        *note(ref) = (TapeNote){.name = ((Dict *)object)->owning_type, .keys = KEYS_ARE_ATTRIBUTES};
    else if (is_exactly(v, &cell_type))
        note(ref)->name = ((Cell *)object)->name;
    else if (object == as_object(vm.builtins))
        note(ref)->keys = KEYS_ARE_VARIABLES;
    else if (object == as_object(vm.modules))
        note(ref)->name = "sys.modules";
    return add_outside(object, ref);
}

// Keys and the items of sets are constants of the trace, but an instance can change its class.
static void guard_class_within(Value *place, void *unused) {
    if (!is_object(*place))
        return;
    if (is_class(type_of(*place)) || is_type(*place))
        outside_record(as_object(*place));
    else if (is_value_type(type_of(*place)))
        object_visit(as_object(*place), guard_class_within, NULL);
}

static void guard_object(Ref ref, Value v) {
    const Type *type = type_of(v);
    GuardPolicy policy = native_of(type_of(v))->next ? GUARD_TYPE : type->guard;
    if (policy == GUARD_IDENTITY)
        guard_identity(ref);
    if (policy != GUARD_IDENTITY || (is_class(type) && !is_type(v)))
        guard_type(ref, v);
    if (policy == GUARD_CONTENTS) {
        Object *copy = object_clone_contents(as_object(v));
        trace_guard((TapeInstruction){TAPE_GUARD_CONTENTS, ref, .constant = value_of(copy)});
        if (type->visit)
            type->visit(as_object(v), guard_class_within, NULL);
    }
}

static void guard_loaded(Ref ref, Value v) {
    if (is_bool(v)) {
        symbol_hooks.pin(ref);
    } else if (!is_object(v)) {
        guard_type(ref, v);
        fact(ref)->varies = is_number(v) && source_varies(ref, NO_AXIS, v.raw.i);
    } else if (is_value_type(type_of(v))) {
        guard_object(ref, v);
    } else if (find_outside(as_object(v))) {
        fact(ref)->alias = find_outside(as_object(v))->ref;
        trace_guard((TapeInstruction){TAPE_GUARD_ALIAS, ref, fact(ref)->alias, true});
    } else {
        add_outside(as_object(v), ref);
        guard_object(ref, v);
    }
}

// Lends `v` back with its ref. `naming`, if given, says how the user would refer to it.
static Value load(TapeInstruction instruction, Value v,
                  TapeNote (*naming)(const TapeInstruction *)) {
    bool is_new;
    Ref ref = trace_emit(instruction, v, &is_new);
    if (is_new) {
        if (naming) {
            Value traced = note(ref)->traced;
            *note(ref) = naming(&instruction);
            note(ref)->traced = traced;
        }
        guard_loaded(ref, v);
    }
    v.ref = v.tag <= TAG_BOOL ? 0 : is_object(v) && fact(ref)->alias ? fact(ref)->alias : ref;
    return v;
}

static TapeNote name_slot(const TapeInstruction *load) {
    const Code *code = trace.real->code;
    TapeNote named = {current_position(), "<the frame>"};
    if (load->number == SLOT_FUNCTION)
        named.name = str_text(code->name);
    else if (load->number == SLOT_HANDLED)
        named.name = "<the exception being handled>";
    else if (load->number >= stack_base(code))
        named.name = operand_name(trace.real, (uint32_t)load->number);
    else if (load->number >= FIRST_VARIABLE)
        named.name = str_text(code->parameters.names[load->number - FIRST_VARIABLE]);
    return named;
}

Value load_slot(uint32_t slot) {
    return load((TapeInstruction){TAPE_SLOT, .number = slot}, trace.real->slots[slot], name_slot);
}

static TapeNote name_outer_exception(const TapeInstruction *load) {
    return (TapeNote){current_position(), "sys.exception()"};
}

Value load_outer_exception(void) {
    return load((TapeInstruction){TAPE_OUTER_EXCEPTION}, exception_handled_by(trace.real->caller),
                name_outer_exception);
}

TapeNote field_note(Object *owner, const Value *field) {
    ptrdiff_t offset = (const char *)field - (const char *)owner;
    TapeNote named = {current_position()};
    if (field == dict_place(owner)) {
        named.keys = KEYS_ARE_ATTRIBUTES;
        named.attribute = "__dict__";
    } else if (offset < 0) {
        TracePause pause = trace_pause();
        named.attribute = member_name(owner->type, (unsigned)(slot_place(owner, 0) - field));
        trace_continue(pause);
    } else if (owner->type == &function_type && field == &((Function *)owner)->globals) {
        named.keys = KEYS_ARE_VARIABLES;
    }
    for (const PropertyDef *def = native_of(owner->type)->properties;
         def && def->name && !named.attribute; def++)
        if (def->offset == (size_t)offset)
            named.attribute = def->name;
    return named;
}

static TapeNote name_field(const TapeInstruction *load) {
    Object *owner = as_object(fact(load->a)->value);
    return field_note(owner, (const Value *)((const char *)owner + load->number));
}

Value read_field(Object *owner, const Value *field) {
    const Outside *record = outside_record(owner);
    VEC_EACH (write, &record->fields)
        if (write->place == field)
            return *field;
    int64_t offset = (const char *)field - (const char *)owner;
    return load((TapeInstruction){TAPE_FIELD, record->ref, .number = offset}, *field, name_field);
}

// The gradient that a tensor came with is an input already, which its object then stands for.
Value read_shown_grad(Object *owner, Tensor *grad) {
    const Outside *record = outside_record(owner);
    TensorObject *object = (TensorObject *)owner;
    VEC_EACH (write, &record->fields)
        if (write->place == &object->shown_grad)
            return object->shown_grad;
    if (record->is_rewritten || !recorder_is_grad_of(trace.recorder, grad, record->stand_in))
        return NULL_VALUE;
    TracePause pause = trace_pause();
    Value shown = tensor_shown_grad(object);
    trace_continue(pause);
    shown = load((TapeInstruction){TAPE_GRAD, record->ref}, shown, NULL);
    Outside *its = outside_record(as_object(shown));
    its->stand_in = its->stand_in ?: grad;
    return shown;
}

static const Values *original_items(const Outside *record) {
    return &((const List *)(record->before ?: record->object))->private_items;
}

static Number original_length(const Outside *record) {
    Value length = int_of((int64_t)original_items(record)->count);
    bool is_new;
    length.ref = trace_emit((TapeInstruction){TAPE_LENGTH, record->ref}, length, &is_new);
    if (is_new)
        fact(length.ref)->varies = source_varies(length.ref, NO_AXIS, length.raw.i);
    return as_number(length);
}

Number read_list_length(List *list) {
    const Outside *record = outside_record(list);
    Number length = number_of_int((int64_t)list->private_items.count);
    if (record->is_rewritten)
        return length;
    int64_t appended = length.unguarded.i - (int64_t)original_items(record)->count;
    length = original_length(record);
    if (appended)
        number_binary(BINARY_ADD, length, number_of_int(appended), &length);
    return length;
}

Value read_list_item(List *list, Number index) {
    const Outside *record = outside_record(list);
    Value item = list->private_items.items[index.unguarded.i];
    if (record->is_rewritten) {
        number_pin(index);
    } else if ((size_t)index.unguarded.i >= original_items(record)->count) {
        // It is one that the trace appended. What matters is how far past the old end it lies.
        number_binary(BINARY_SUBTRACT, index, original_length(record), &index);
        number_pin(index);
    } else {
        index = number_is_measured(index) ? number_pin(index) : number_settle(index);
        item = load((TapeInstruction){TAPE_ITEM, record->ref, operand_ref(index)}, item, NULL);
        if (index.ref && is_number(item) && item.ref)
            fact(item.ref)->varies = true;
    }
    return item;
}

Value read_dict_key(Dict *dict, Value key, int64_t hash, Value found) {
    const Outside *record = outside_record(dict);
    bool is_written =
        !is_null(record->key_index) && dict_probe(as_object(record->key_index), key, hash);
    if (record->is_rewritten || is_written || (is_null(found) && record->has_keys_guarded))
        return found;
    return load(
        (TapeInstruction){TAPE_KEY, record->ref, .number = hash, .constant = constant_copy(key)},
        found, NULL);
}

void read_dict_keys(Dict *dict) {
    Outside *record = outside_record(dict);
    if (record->has_keys_guarded)
        return;
    record->has_keys_guarded = true;
    TracePause pause = trace_pause();
    Dict *original = (Dict *)(record->before ?: record->object);
    Tuple *keys = tuple_blank(dict_length(original));
    Value key;
    for (size_t i = 0, at = 0; dict_next(original, &at, &key, NULL); i++)
        keys->items[i] = retain(key);
    trace_continue(pause);
    trace_guard((TapeInstruction){TAPE_GUARD_KEYS, record->ref, .constant = value_of(keys)});
    object_visit(&keys->head, guard_class_within, NULL);
}

// The cells of a closure go by the names of their variables.
static TapeNote name_tuple_item(const TapeInstruction *load) {
    Instruction running = current_instruction(vm.frame);
    const Code *code = vm.frame->code;
    TapeNote named = {current_position()};
    if (running.opcode == OPCODE_COPY_FREE_VARS)
        named.name =
            str_text(code->parameters
                         .names[code->bytecode->variable_count - running.argument + load->number]);
    return named;
}

Tuple *open_tuple(Value v) {
    if (fact(v.ref)->opened)
        return fact(v.ref)->opened;
    const Tuple *real = as_object(v);
    trace_guard((TapeInstruction){TAPE_GUARD_ARITY, v.ref, .number = (int64_t)real->length});
    Tuple *copy = tuple_blank(real->length);
    for (size_t i = 0; i < real->length; i++)
        copy->items[i] =
            retain(load((TapeInstruction){TAPE_TUPLE_ITEM, v.ref, .number = (int64_t)i},
                        real->items[i], name_tuple_item));
    return fact(v.ref)->opened = copy;
}

void pin_value(Value v) {
    if (is_exactly(v, &tuple_type)) {
        const Tuple *tuple = as_tuple(v);
        for (size_t i = 0; i < tuple->length; i++)
            pinned(tuple->items[i]);
    } else if (is_object(v) && !is_value_type(type_of(v))) {
        if (is_outside(as_object(v)))
            guard_identity(outside_record(as_object(v))->ref);
    } else if (v.ref && (!is_object(v) || is_exactly(v, &str_type))) {
        number_hooks->need(v.ref);
        number_hooks->pin(v.ref);
    }
}

void loosen_value(Value v) {
    fact(v.ref)->varies |= is_number(v);
}

Value constant_copy(Value v) {
    if (!is_exactly(v, &tuple_type))
        return retain(pinned(v));
    const Tuple *tuple = as_tuple(v);
    TracePause pause = trace_pause();
    Tuple *copy = tuple_blank(tuple->length);
    trace_continue(pause);
    for (size_t i = 0; i < tuple->length; i++)
        copy->items[i] = constant_copy(tuple->items[i]);
    return value_of(copy);
}

// 0 for an object that the trace made, which nothing from outside can be.
static Ref identity_ref(Value v) {
    Object *object = as_object(v);
    return v.ref || (object->flags & OBJECT_TRACED) ? v.ref : outside_record(object)->ref;
}

void guard_identity_test(Value a, Value b, bool outcome) {
    Ref x = identity_ref(a), y = identity_ref(b);
    if (x && y && x != y && !(fact(x)->is_pinned && fact(y)->is_pinned))
        trace_guard((TapeInstruction){TAPE_GUARD_ALIAS, x, y, outcome});
}
