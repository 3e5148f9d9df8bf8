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
}

// A key that is not plain could equal the one sought, and only Python code could tell.
static bool load_key(const Dict *dict, const TapeInstruction *load, Value *result) {
    const DictEntry *entry = dict_probe(dict, load->constant, load->number);
    *result = entry ? entry->value : NULL_VALUE;
    return !is_null(*result) || !dict->private_table.has_custom_keys;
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

static bool has_keys(Dict *dict, const Tuple *expected) {
    if (dict_length(dict) != expected->length)
        return false;
    Value key;
    for (size_t i = 0, at = 0; dict_next(dict, &at, &key, NULL); i++)
        if (!value_same(key, expected->items[i]))
            return false;
    return true;
}

static bool has_shape(const Tensor *tensor, const ExpectedShape *expected) {
    for (int axis = 0; axis < expected->rank; axis++)
        if (expected->sizes[axis] != ANY_SIZE &&
            expected->sizes[axis] != tensor->layout.shape[axis].unguarded)
            return false;
    return true;
}

static int compare_addresses(const void *a, const void *b) {
    uintptr_t x = *(const uintptr_t *)a, y = *(const uintptr_t *)b;
    return (x > y) - (x < y);
}

static bool are_all_different(const Crowd *crowd, const Value *registers) {
    uintptr_t *addresses = xmalloc(crowd->count * sizeof *addresses);
    for (size_t i = 0; i < crowd->count; i++)
        addresses[i] = (uintptr_t)as_object(registers[crowd->refs[i]]);
    qsort(addresses, crowd->count, sizeof *addresses, compare_addresses);
    bool different = true;
    for (size_t i = 1; i < crowd->count; i++)
        different &= addresses[i] != addresses[i - 1];
    free(addresses);
    return different;
}

// With many objects written, sorting is quicker than trying each pair, though it asks for more.
static bool are_apart(const Crowd *crowd, const Value *registers) {
    enum { MOST_TRIED_IN_PAIRS = 32 };
    if (crowd->written > MOST_TRIED_IN_PAIRS)
        return are_all_different(crowd, registers);
    for (size_t i = 0; i < crowd->written; i++)
        for (size_t j = i + 1; j < crowd->count; j++)
            if (as_object(registers[crowd->refs[i]]) == as_object(registers[crowd->refs[j]]))
                return false;
    return true;
}

// A type guard follows each load before anything else uses it, so the casts here are safe.
static inline bool execute(const TapeInstruction *it, const Frame *frame, const Value *registers,
                           Value *result) {
    const Value a = registers[it->a], b = registers[it->b];
    switch (it->op) {
    case TAPE_CONSTANT: *result = it->constant; return true;
    case TAPE_SLOT: *result = frame->slots[it->number]; return true;
    case TAPE_FIELD: *result = *(Value *)((char *)as_object(a) + it->number); return true;
    case TAPE_KEY: return load_key(as_object(a), it, result);
    case TAPE_ITEM: return load_item(as_object(a), b.raw.i, result);
    case TAPE_TUPLE_ITEM: *result = as_tuple(a)->items[it->number]; return true;
    case TAPE_LENGTH: *result = int_of((int64_t)list_length(as_object(a))); return true;
    case TAPE_DIM: *result = int_of(as_tensor(a)->layout.shape[it->number].unguarded); return true;
    case TAPE_OUTER_EXCEPTION: *result = exception_handled_by(frame->caller); return true;
    case TAPE_BINARY:
    case TAPE_APPLY: return compute(it, a, b, result);
    case TAPE_GUARD_TYPE:
        return a.tag == it->number && (!is_object(a) || type_of(a) == as_object(it->constant));
    case TAPE_GUARD_VALUE: return value_same(a, it->constant);
    case TAPE_GUARD_IDENTITY: return is_object(a) && (intptr_t)as_object(a) == it->number;
    case TAPE_GUARD_CONTENTS: return type_of(a)->same(as_object(a), as_object(it->constant));
    case TAPE_GUARD_ARITY: return as_tuple(a)->length == (size_t)it->number;
    case TAPE_GUARD_KEYS: return has_keys(as_object(a), as_tuple(it->constant));
    case TAPE_GUARD_TENSOR: return input_spec_admits(it->details, as_tensor(a));
    case TAPE_GUARD_SHAPE: return has_shape(as_tensor(a), it->details);
    case TAPE_GUARD_COMPARE:
        return number_compare((CompareOp)it->number, as_number(a), as_number(b)) == it->outcome;
    case TAPE_GUARD_ALIAS:
        return (is_object(a) && is_object(b) && as_object(a) == as_object(b)) == it->outcome;
    case TAPE_GUARD_APART: return are_apart(it->details, registers);
    default: __builtin_unreachable();
    }
}

Ref tape_run(const Tape *tape, const Frame *frame, Value *registers) {
    registers[0] = NULL_VALUE;
    for (Ref ref = 1; ref < tape->code.count; ref++)
        if (!execute(&tape->code.items[ref], frame, registers, &registers[ref]))
            return ref;
    return 0;
}
