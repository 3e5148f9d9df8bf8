#include "src/frameworks/torch/verdict/guards.h"

#include "capture/tracer/inspect.h"
#include "capture/tracer/trace.h"
#include "interp/object/str.h"
#include "interp/object/tensor_object.h"
#include "interp/tensor/tensor.h"
#include "src/frameworks/common/judging/names.h"
#include "src/frameworks/common/judging/peek.h"
#include "src/frameworks/torch/verdict/watch.h"

enum { SMALLEST_SYMBOLIC = 2, RANK = NO_AXIS - 1 };

typedef VEC(Ref) Refs;

bool has_backed_symbols;

static CacheLine *line;
static Refs ducks;    // sizes that are symbolic only because all are; equal ones are one symbol
static Refs demanded; // by `mark_dynamic`

static TapeInstruction *instruction_at(Ref ref) {
    return &trace.entry->tape.code.items[ref];
}

static bool is_of_class(Ref ref, const char *name) {
    Value v = fact(ref)->value;
    if (!is_object(v) || !is_class(type_of(v)))
        return false;
    TracePause pause = trace_pause();
    bool is = derives_from(type_of(v), name);
    trace_continue(pause);
    return is;
}

static bool has_changed(Ref load, int axis, int64_t bits) {
    return cache_source_varies(line, source_within(fact(load)->source, (uint64_t)axis), bits);
}

static bool is_in_global_or_module(Ref ref) {
    for (; instruction_at(ref)->op != TAPE_SLOT; ref = instruction_at(ref)->a)
        if (!instruction_at(ref)->a || note(ref)->keys == KEYS_ARE_VARIABLES ||
            is_of_class(instruction_at(ref)->a, "torch.nn.Module"))
            return true;
    return false;
}

// Dynamo guards neither the count that a `deque` keeps of its changes, nor what a scalar of NumPy's
// holds.
static bool is_private(Ref load) {
    Ref owner = instruction_at(load)->a;
    if (owner && instruction_at(load)->op == TAPE_KEY)
        owner = instruction_at(owner)->a;
    if (!owner || instruction_at(load)->op == TAPE_LENGTH)
        return false;
    return is_of_class(owner, "collections.deque") || is_of_class(owner, "numpy.generic");
}

static bool number_varies(Ref load, int64_t bits) {
    if (is_private(load))
        return true;
    if (instruction_at(load)->op == TAPE_LENGTH ||
        (fact(load)->value.tag == TAG_INT && is_in_global_or_module(load)))
        return false;
    return (has_changed(load, NO_AXIS, bits) && current_settings.becomes_dynamic) ||
           current_settings.is_dynamic;
}

static bool is_marked_in(Value tensor, const char *attribute, int axis) {
    TracePause pause = trace_pause();
    Value axes = peek_attribute(tensor, str_intern(attribute));
    trace_continue(pause);
    return axes.tag == TAG_INT && axes.raw.i >> axis & 1;
}

static void guard_comparison(Ref a, CompareOp op, Ref b) {
    trace_guard((TapeInstruction){TAPE_GUARD_COMPARE, a, b, true, op});
}

static void join_ducks(Ref size) {
    VEC_EACH (other, &ducks) {
        if (fact(*other)->value.raw.i == fact(size)->value.raw.i) {
            guard_comparison(size, COMPARE_EQ, *other);
            return;
        }
    }
    vec_push(&ducks, size);
}

// Sotto makes a marked size symbolic whatever this says.
static bool size_varies(Ref load, int axis, int64_t size) {
    Value tensor = fact(load)->value;
    const TensorObject *object = as_object(tensor);
    bool is_marked = object->marked_axes >> axis & 1;
    bool changed = has_changed(load, RANK, object->private_tensor->layout.rank);
    changed |= has_changed(load, axis, size) || (is_marked && has_changed(load, axis, ~size));
    bool is_wanted = (changed && current_settings.becomes_dynamic) || current_settings.is_dynamic;
    if (!is_marked &&
        (!is_wanted || size < SMALLEST_SYMBOLIC || is_of_class(load, "torch.nn.Parameter") ||
         is_marked_in(tensor, "_static_axes", axis)))
        return false;
    Ref ref = trace_emit((TapeInstruction){TAPE_DIM, load, .number = axis}, int_of(size), NULL);
    bool is_small = size < SMALLEST_SYMBOLIC;
    guard_comparison(ref, is_small ? COMPARE_EQ : COMPARE_GE,
                     operand_ref(number_of_int(is_small ? size : SMALLEST_SYMBOLIC)));
    if (!is_marked && !changed)
        join_ducks(ref);
    if (!is_small && is_marked_in(tensor, "_dynamic_axes", axis))
        vec_push(&demanded, ref);
    return true;
}

static bool varies(Ref load, int axis, int64_t bits) {
    bool does = axis == NO_AXIS ? number_varies(load, bits) : size_varies(load, axis, bits);
    has_backed_symbols |= does;
    return does;
}

// The finished tape

static void guard_length(const Outside *record) {
    const List *list = (const List *)(record->before ?: record->object);
    Value length = int_of((int64_t)list->private_items.count);
    Ref ref = trace_emit((TapeInstruction){TAPE_LENGTH, record->ref}, length, NULL);
    trace_guard((TapeInstruction){TAPE_GUARD_VALUE, ref, .constant = length});
}

static void guard_apart_from_earlier(const Outside *record) {
    for (const Outside *other = trace.outside; other != record; other = other->hh.next)
        if (other->stand_in && instruction_at(other->ref)->op == TAPE_SLOT)
            trace_guard((TapeInstruction){TAPE_GUARD_ALIAS, record->ref, other->ref, false});
}

static void note_if_fixed(Ref size) {
    if (traced_symbol(size))
        return;
    Buffer name = {0};
    tape_describe(traced_tape(), size, &name);
    note_break(phrase("Constraints violated: `%s` is marked as dynamic, but the code needs it to "
                      "be %ld",
                      buffer_text(&name), (long)fact(size)->value.raw.i),
               "use `maybe_mark_dynamic`, or keep this size out of loops and fixed shapes",
               note(size)->position);
    vec_free(&name);
}

static void loosen(TapeInstruction *it) {
    bool fixes = it->op == TAPE_GUARD_CONTENTS || it->op == TAPE_GUARD_IDENTITY;
    if (it->op == TAPE_GUARD_TENSOR) {
        input_spec_waive_history(it->details);
    } else if (fixes && is_of_class(it->a, "numpy.generic")) {
        release(it->constant);
        *it = (TapeInstruction){TAPE_CONSTANT};
    }
}

static void finish(Tape *tape) {
    for (const Outside *record = trace.outside; record; record = record->hh.next) {
        if (record->object->type == &list_type)
            guard_length(record);
        else if (record->stand_in && instruction_at(record->ref)->op == TAPE_SLOT)
            guard_apart_from_earlier(record);
    }
    VEC_EACH (it, &tape->code)
        loosen(it);
    VEC_EACH (size, &demanded)
        note_if_fixed(*size);
    tape_order_late(tape);
}

void guards_begin(DryRun *run, CacheLine *kept) {
    line = kept;
    run->numbers = symbol_hooks;
    run->varies = varies;
    run->finish = finish;
}

void guards_restart(void) {
    ducks.count = demanded.count = 0;
    has_backed_symbols = false;
}
