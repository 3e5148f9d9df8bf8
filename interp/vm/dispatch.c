// The dispatch loop, which loop.h holds, is compiled twice here: plain, and watched, which reports
// each instruction and takes no short cut past an accessor. Tracing is the watched loop with the
// barriers switched on.

// Left to itself, GCC merges the jumps that end the instructions, and hoists work above them.
#ifndef __clang__
#pragma GCC optimize("no-gcse", "no-crossjumping", "no-tree-pre", "no-code-hoisting", \
                     "no-tree-tail-merge", "no-tree-vectorize",                       \
                     "no-tree-loop-distribute-patterns")
#endif

#include "interp/compile/shortcuts.h"
#include "interp/object/containers/iterators.h"
#include "interp/object/native.h"
#include "interp/object/set.h"
#include "interp/object/slice.h"
#include "interp/object/tuple.h"
#include "interp/vm/generator.h"
#include "interp/vm/steps.h"

Watcher *nested_watcher;

// Loops and calls pass through here, so no program can run for long without it.
ALWAYS_INLINE bool housekeeping(void) {
    if (UNLIKELY(is_collection_due()) && !is_tracing())
        collect_cycles();
    return check_interrupt();
}

// Values are written as two words. Reading one back in a single wide load, as the compiler would
// for an assignment, stalls the processor until both stores have landed.
ALWAYS_INLINE void copy(Value *to, const Value *from) {
    typedef uint64_t Word __attribute__((may_alias));
    ((Word *)to)[0] = ((const Word *)from)[0];
    ((Word *)to)[1] = ((const Word *)from)[1];
}

ALWAYS_INLINE void copy_retaining(Value *to, const Value *from) {
    retain(*from);
    copy(to, from);
}

// As `replace`.
ALWAYS_INLINE void move(Value *to, const Value *owned) {
    Value old = *to;
    copy(to, owned);
    release(old);
}

// The work of the shortcuts. Each does the commonest case, or declines and changes nothing.

ALWAYS_INLINE bool compute_in_place(BinaryOp op, Value *a, const Value *b) {
    int64_t i;
    double f;
    if (LIKELY(a->tag == TAG_INT && b->tag == TAG_INT)) {
        if (UNLIKELY(!compute_ints(op, a->raw.i, b->raw.i, &i)))
            return false;
        a->raw.i = i;
        return true;
    }
    if (a->tag != TAG_FLOAT || b->tag != TAG_FLOAT || !compute_floats(op, a->raw.f, b->raw.f, &f) ||
        UNLIKELY(__builtin_isnan(f)))
        return false;
    a->raw.f = f;
    return true;
}

ALWAYS_INLINE bool compare_like_numbers(CompareOp op, const Value *a, const Value *b, int *answer) {
    if (LIKELY(a->tag == TAG_INT && b->tag == TAG_INT))
        *answer = compare_ints(op, a->raw.i, b->raw.i);
    else if (a->tag == TAG_FLOAT && b->tag == TAG_FLOAT)
        *answer = compare_floats(op, a->raw.f, b->raw.f);
    else
        return false;
    return true;
}

ALWAYS_INLINE Value *item_place(const Value *sequence, const Value *index, bool to_change) {
    if (index->tag != TAG_INT)
        return NULL;
    size_t length = 0;
    Value *items = items_of(sequence, to_change, &length);
    size_t at = (size_t)index->raw.i + (index->raw.i < 0 ? length : 0);
    return at < length ? &items[at] : NULL;
}

// Declines a sequence that has no other reference, whose release could run Python code.
ALWAYS_INLINE bool index_in_place(Value *sequence, const Value *index) {
    const Value *item = item_place(sequence, index, false);
    if (UNLIKELY(!item || sequence->raw.object->refs == 1))
        return false;
    sequence->raw.object->refs--;
    copy_retaining(sequence, item);
    return true;
}

ALWAYS_INLINE bool unpack_directly(const Value *sequence, size_t count, Value *out) {
    size_t length = 0;
    const Value *items = items_of(sequence, false, &length);
    if (!items || length != count)
        return false;
    while (length)
        copy_retaining(out++, &items[--length]);
    return true;
}

ALWAYS_INLINE bool iterate_directly(Value iterator, Value *item) {
    const Type *type = type_of(iterator);
    if (type == &range_iterator_type)
        return !is_null(*item = range_iterator_next(iterator));
    if (type != &list_iterator_type && type != &tuple_iterator_type)
        return false;
    const Value *place = forward_step(as_object(iterator));
    if (place)
        copy_retaining(item, place);
    return place;
}

typedef struct {
    const Value *callable, *arguments;
    size_t count;
} PositionalCall;

ALWAYS_INLINE PositionalCall positional_call(const Value *operands, size_t count) {
    return is_null(operands[0]) ? (PositionalCall){operands + 1, operands + 2, count}
                                : (PositionalCall){operands, operands + 1, count + 1};
}

// Moves the operands of a simple call of a Python function into its frame, or returns NULL.
ALWAYS_INLINE Frame *frame_taking_over(PositionalCall call) {
    if (UNLIKELY(!is_function(*call.callable)))
        return NULL;
    Code *code = as_object(((Function *)as_object(*call.callable))->code);
    if (UNLIKELY(code->simple_call_arity != call.count))
        return NULL;
    Frame *frame = frame_awaiting(code, call.count);
    copy(&frame->slots[SLOT_FUNCTION], call.callable);
    for (size_t i = 0; i < call.count; i++)
        copy(&frame->slots[FIRST_VARIABLE + i], &call.arguments[i]);
    return frame;
}

ALWAYS_INLINE int condition(Value v) {
    return is_bool(v) || (v.tag == TAG_INT && !v.ref) ? v.raw.i != 0 : truth(v);
}

static Value inverted_if(bool invert, int answer) {
    return answer < 0 ? NULL_VALUE : bool_of(answer != invert);
}

// `operands` are the callable's two slots, the arguments, and with `names` the keywords' names.
ALWAYS_INLINE Value enter_call(const Value *operands, uint32_t count, Value names,
                               Frame **entered) {
    bool has_self = !is_null(operands[0]);
    size_t keywords = is_null(names) ? 0 : as_tuple(names)->length;
    return call_enter(operands[!has_self],
                      (Args){operands + 2 - has_self, count + has_self - keywords, names}, entered);
}

static Value enter_spread_call(const Value *operands, bool has_keywords, Frame **entered) {
    if (!is_iterable(operands[1]))
        return raise_error(&TypeError, "argument after * must be an iterable, not %s",
                           type_name(operands[1]));
    OWNED Value positional = tuple_from_iterable(operands[1]);
    if (is_null(positional))
        return NULL_VALUE;
    return call_enter_unpacked(operands[0], positional, has_keywords ? operands[2] : NULL_VALUE,
                               entered);
}

// What the caller of a frame gets when the frame returns `returned`, which this consumes.
ALWAYS_INLINE Value result_of_call(Frame *frame, Value returned) {
    if (LIKELY(is_null(frame->slots[SLOT_CONSTRUCTED])))
        return returned;
    OWNED Value unwanted = returned;
    if (!is_none(unwanted))
        return raise_error(&TypeError, "__init__() should return None, not '%s'",
                           type_name(unwanted));
    return take(&frame->slots[SLOT_CONSTRUCTED]);
}

#define LOOP run_plain
#define WATCHED false
#include "interp/vm/loop.h"

#define LOOP run_watched
#define WATCHED true
#include "interp/vm/loop.h"

RunStatus frame_run_watched(Frame *base, Value *result, Watcher *watcher) {
    return run_watched(base, result, watcher);
}

RunStatus frame_run(Frame *base, Value *result) {
    return is_tracing() ? run_watched(base, result, nested_watcher) : run_plain(base, result, NULL);
}
