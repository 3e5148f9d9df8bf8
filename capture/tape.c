#include "capture/tape.h"

#include "interp/object/list.h"
#include "interp/object/protocol.h"
#include "interp/object/tensor_object.h"
#include "interp/object/tuple.h"
#include "interp/tensor/tensor.h"

const char *const tape_op_names[] = {
#define X(constant, name, meaning) name,
    TAPE_OPS(X)
#undef X
};

void tape_free(Tape *tape) {
    VEC_EACH (instruction, &tape->code) {
        release(instruction->constant);
        if (instruction->op != TAPE_APPLY)
            free(instruction->details);
    }
    vec_free(&tape->code);
    vec_free(&tape->notes);
    vec_free(&tape->late);
}

static int by_phase(const void *a, const void *b, void *code) {
    Ref x = *(const Ref *)a, y = *(const Ref *)b;
    uint32_t first = ((TapeInstruction *)code)[x].phase,
             second = ((TapeInstruction *)code)[y].phase;
    return first != second ? (first > second) - (first < second) : (x > y) - (x < y);
}

void tape_order_late(Tape *tape) {
    for (Ref ref = 1; ref < tape->code.count; ref++)
        if (tape->code.items[ref].phase)
            vec_push(&tape->late, ref);
    if (tape->late.count)
        qsort_r(tape->late.items, tape->late.count, sizeof(Ref), by_phase, tape->code.items);
}

// Fails where a key that is not plain could equal the one sought, as only Python code could tell.
ALWAYS_INLINE bool load_key(const Dict *dict, TapeInstruction *load, Value *result) {
    DictEntry *entry = NULL;
    bool is_known = dict_follows_hint(dict, load->constant, &load->hint, &entry);
    if (UNLIKELY(!is_known)) {
        DictEntry *found;
        is_known = dict_renew_hint(dict, load->constant, load->number, &load->hint, &found);
        entry = found;
    }
    *result = entry ? entry->value : NULL_VALUE;
    return is_known;
}

static bool load_item(List *list, int64_t index, Value *result) {
    if ((uint64_t)index >= list_length(list))
        return false;
    *result = list_item(list, (size_t)index);
    return true;
}

static bool compute(const TapeInstruction *op, Value a, Value b, Value *result) {
    Number number;
    bool computed = op->op == TAPE_APPLY
                        ? number_apply(op->function, as_number(a), &number)
                        : number_binary((BinaryOp)op->number, as_number(a), as_number(b), &number);
    if (!computed || number.is_float != op->outcome)
        return false;
    *result = value_of_number(number);
    return true;
}

static bool has_keys(Dict *dict, TapeInstruction *guard) {
    const Tuple *expected = as_tuple(guard->constant);
    if (dict_length(dict) != expected->length)
        return false;
    if (guard->hint.keys_version == dict->private_table.keys_version)
        return true;
    Value key;
    for (size_t i = 0, at = 0; dict_next(dict, &at, &key, NULL); i++)
        if (!value_same(key, expected->items[i]))
            return false;
    guard->hint.keys_version = dict->private_table.keys_version;
    return true;
}

static bool has_shape(const Tensor *tensor, const ExpectedShape *expected) {
    for (int axis = 0; axis < expected->rank; axis++)
        if (expected->sizes[axis] != ANY_SIZE &&
            expected->sizes[axis] != tensor->layout.shape[axis].unguarded)
            return false;
    return true;
}

// Marks each written object, so that meeting a mark means meeting that object again.
static bool are_apart(const Crowd *crowd, const Value *registers) {
    bool apart = true;
    for (size_t i = 0; i < crowd->count; i++) {
        Object *object = as_object(registers[crowd->refs[i]]);
        apart &= !(object->flags & OBJECT_MARKED);
        if (i < crowd->written)
            object->flags |= OBJECT_MARKED;
    }
    for (size_t i = 0; i < crowd->written; i++)
        ((Object *)as_object(registers[crowd->refs[i]]))->flags &= ~OBJECT_MARKED;
    return apart;
}

ALWAYS_INLINE bool has_type(const Value *v, const TapeInstruction *guard) {
    return v->tag == guard->number && (!is_object(*v) || type_of(*v) == as_object(guard->constant));
}

ALWAYS_INLINE bool has_identity(const Value *v, const TapeInstruction *guard) {
    return is_object(*v) && (intptr_t)as_object(*v) == guard->number;
}

static bool are_like_nans(Value a, Value b) {
    return is_nan_value(a) && is_nan_value(b) &&
           as_number(a).unguarded.i == as_number(b).unguarded.i;
}

// A type guard follows each load before anything else uses it, so the casts here are safe.
ALWAYS_INLINE bool execute(TapeInstruction *it, const Frame *frame, const Value *registers,
                           Value *result) {
    const Value *a = &registers[it->a], *b = &registers[it->b];
    switch (it->op) {
    case TAPE_CONSTANT: *result = it->constant; return true;
    case TAPE_SLOT: *result = frame->slots[it->number]; return true;
    case TAPE_FIELD: *result = *(Value *)((char *)as_object(*a) + it->number); return true;
    case TAPE_KEY: return load_key(as_object(*a), it, result);
    case TAPE_ITEM: return load_item(as_object(*a), b->raw.i, result);
    case TAPE_TUPLE_ITEM: *result = as_tuple(*a)->items[it->number]; return true;
    case TAPE_LENGTH: *result = int_of((int64_t)list_length(as_object(*a))); return true;
    case TAPE_DIM: *result = int_of(as_tensor(*a)->layout.shape[it->number].unguarded); return true;
    case TAPE_GRAD: *result = tensor_shown_grad(as_object(*a)); return true;
    case TAPE_STRIDE:
        *result = int_of(as_tensor(*a)->layout.strides[it->number].unguarded);
        return true;
    case TAPE_OUTER_EXCEPTION: *result = exception_handled_by(frame->caller); return true;
    case TAPE_BINARY:
    case TAPE_APPLY: return compute(it, *a, *b, result);
    case TAPE_GUARD_TYPE: return has_type(a, it);
    case TAPE_GUARD_VALUE: return value_same(*a, it->constant) || are_like_nans(*a, it->constant);
    case TAPE_GUARD_IDENTITY: return has_identity(a, it);
    case TAPE_GUARD_CONTENTS: return type_of(*a)->same(as_object(*a), as_object(it->constant));
    case TAPE_GUARD_ARITY: return as_tuple(*a)->length == (size_t)it->number;
    case TAPE_GUARD_KEYS: return has_keys(as_object(*a), it);
    case TAPE_GUARD_TENSOR: return input_spec_admits(it->details, as_tensor(*a));
    case TAPE_GUARD_SHAPE: return has_shape(as_tensor(*a), it->details);
    case TAPE_GUARD_COMPARE:
        return number_compare((CompareOp)it->number, as_number(*a), as_number(*b)) == it->outcome;
    case TAPE_GUARD_ALIAS:
        return (is_object(*a) && is_object(*b) && as_object(*a) == as_object(*b)) == it->outcome;
    case TAPE_GUARD_APART: return are_apart(it->details, registers);
    default: __builtin_unreachable();
    }
}

bool tape_run_one(const Tape *tape, Ref ref, const Frame *frame, Value *registers) {
    return execute(&tape->code.items[ref], frame, registers, &registers[ref]);
}

bool tape_run_late(const Tape *tape, size_t *next, Number measured, const Frame *frame,
                   Value *registers) {
    const Ref *late = tape->late.items;
    registers[late[*next]] = value_of_number(measured);
    while (++*next < tape->late.count && tape->code.items[late[*next]].op != TAPE_MEASURE)
        if (!tape_run_one(tape, late[*next], frame, registers))
            return false;
    return true;
}

static Ref run_all_but_late(const Tape *tape, const Frame *frame, Value *registers) {
    for (Ref ref = 1; ref < tape->code.count; ref++) {
        if (tape->code.items[ref].phase)
            registers[ref] = int_of(0);
        else if (!tape_run_one(tape, ref, frame, registers))
            return ref;
    }
    return 0;
}

// Nearly half of a tape is the type guards that follow its loads, so those skip the switch.
Ref tape_run(const Tape *tape, const Frame *frame, Value *registers) {
    TapeInstruction *it = tape->code.items + 1, *end = tape->code.items + tape->code.count;
    registers[0] = NULL_VALUE;
    if (UNLIKELY(tape->late.count))
        return run_all_but_late(tape, frame, registers);
    for (Value *result = registers + 1; it < end; it++, result++) {
        if (UNLIKELY(!execute(it, frame, registers, result)))
            return (Ref)(result - registers);
        if (it + 1 < end && it[1].op == TAPE_GUARD_TYPE && has_type(&registers[it[1].a], it + 1))
            it++, result++;
    }
    return 0;
}
