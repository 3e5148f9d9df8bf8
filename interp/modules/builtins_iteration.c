// The builtins that make, step or drain an iterator.
#include "interp/modules/builtins.h"
#include "interp/object/builtin_types.h"
#include "interp/object/bytes.h"
#include "interp/object/list.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"

static Value builtin_iter(const Value *args) {
    if (is_null(args[1]))
        return get_iter(args[0]);
    return is_callable(args[0]) ? callable_iterator_new(args[0], args[1])
                                : raise_error(&TypeError, "iter(v, w): v must be callable");
}

static Value builtin_next(const Value *args) {
    Value iterator = args[0], fallback = args[1];
    if (is_null(type_lookup(type_of(iterator), NAME("__next__"))))
        return raise_error(&TypeError, "'%s' object is not an iterator", type_name(iterator));
    // `iter_next` would drop the value that a StopIteration carries.
    if (is_null(fallback))
        return call_special(iterator, NAME("__next__"), NO_ARGS);
    Value item = iter_next(iterator);
    return is_null(item) && !error_pending() ? retain(fallback) : item;
}

// `decisive` if some item's truth is that, and otherwise its opposite.
static Value search(Value iterable, bool decisive) {
    FOR_EACH (item, iterable) {
        int answer = truth(item);
        if (answer != !decisive)
            return bool_from_answer(answer);
    }
    return error_pending() ? NULL_VALUE : bool_of(!decisive);
}

static Value builtin_all(const Value *args) {
    return search(args[0], false);
}

static Value builtin_any(const Value *args) {
    return search(args[0], true);
}

static Value builtin_sum(const Value *args) {
    OWNED Value total = is_null(args[1]) ? int_of(0) : retain(args[1]);
    if (is_str(total))
        return raise_error(&TypeError, "sum() can't sum strings [use ''.join(seq) instead]");
    if (is_bytes_like(total))
        return raise_error(&TypeError, "sum() can't sum %s [use b''.join(seq) instead]",
                           is_bytes(total) ? "bytes" : "bytearray");
    FOR_EACH (item, args[0]) {
        replace(&total, binary_op(BINARY_ADD, total, item));
        if (is_null(total))
            break;
    }
    return error_pending() ? NULL_VALUE : take(&total);
}

// The first item that no other `beats`.
static Value extreme(const char *name, CompareOp beats, const Value *args) {
    const Tuple *operands = as_tuple(args[0]);
    Value key = args[1], fallback = args[2];
    if (!operands->length)
        return raise_error(&TypeError, "%s expected at least 1 argument, got 0", name);
    if (operands->length > 1 && !is_null(fallback))
        return raise_error(&TypeError,
                           "Cannot specify a default for %s() with multiple positional arguments",
                           name);
    OWNED Value best = NULL_VALUE, best_score = NULL_VALUE;
    FOR_EACH (item, operands->length > 1 ? args[0] : operands->items[0]) {
        OWNED Value score = is_given(key) ? call(key, ARGS(item)) : retain(item);
        if (is_null(score))
            break;
        int wins = is_null(best) ? 1 : compare_bool(beats, score, best_score);
        if (wins < 0)
            break;
        if (wins) {
            replace(&best, retain(item));
            replace(&best_score, take(&score));
        }
    }
    if (error_pending())
        return NULL_VALUE;
    if (is_null(best) && is_null(fallback))
        return raise_error(&ValueError, "%s() arg is an empty sequence", name);
    return retain(is_null(best) ? fallback : best);
}

static Value builtin_max(const Value *args) {
    return extreme("max", COMPARE_GT, args);
}

static Value builtin_min(const Value *args) {
    return extreme("min", COMPARE_LT, args);
}

static Value builtin_sorted(const Value *args) {
    OWNED Value list = list_from_iterable(args[0]);
    int64_t reverse = 0;
    if (is_null(list) || (!is_null(args[2]) && !to_int64(args[2], &reverse)))
        return NULL_VALUE;
    return list_sort(as_object(list), args[1], reverse) ? take(&list) : NULL_VALUE;
}

const NativeDef iteration_builtins[] = {
    {"all", builtin_all, "iterable, /", PURE},
    {"any", builtin_any, "iterable, /", PURE},
    {"iter", builtin_iter, "source, sentinel=, /", PURE},
    {"max", builtin_max, "*args, key=, default=", PURE},
    {"min", builtin_min, "*args, key=, default=", PURE},
    {"next", builtin_next, "iterator, default=, /", PURE},
    {"sorted", builtin_sorted, "iterable, /, *, key=, reverse=", PURE},
    {"sum", builtin_sum, "iterable, /, start=", PURE},
    {0},
};
