// Instructions that build a value from operands, or take one apart.
#include "interp/object/function.h"
#include "interp/object/hooks.h"
#include "interp/object/list.h"
#include "interp/object/protocol.h"
#include "interp/object/set.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"
#include "interp/vm/steps.h"

Value build_set(const Value *items, uint32_t count) {
    OWNED Value set = set_new();
    for (uint32_t i = 0; i < count; i++)
        if (!set_add(set, items[i]))
            return NULL_VALUE;
    return take(&set);
}

Value build_map(const Value *pairs, uint32_t count) {
    OWNED Value dict = dict_new();
    for (size_t i = 0; i < count; i++)
        if (!dict_set(as_object(dict), pairs[2 * i], pairs[2 * i + 1]))
            return NULL_VALUE;
    return take(&dict);
}

Value build_function(Frame *frame, const Value *operands, uint32_t flags) {
    Value result = function_new(operands[__builtin_popcount(flags)], frame_globals(frame));
    Function *function = as_object(result);
    if (flags & FUNCTION_HAS_DEFAULTS)
        function->defaults = retain(*operands++);
    if (flags & FUNCTION_HAS_KEYWORD_DEFAULTS)
        function->keyword_defaults = retain(*operands++);
    if (flags & FUNCTION_HAS_ANNOTATIONS)
        function->annotations = retain(*operands++);
    if (flags & FUNCTION_HAS_CLOSURE)
        function->closure = retain(*operands);
    return offer_definition(result);
}

Value format_field(const Value *operands, uint32_t flags) {
    uint32_t conversion = flags & FORMAT_CONVERSION_MASK;
    OWNED Value value = !conversion                ? retain(operands[0])
                        : conversion == FORMAT_STR ? to_str(operands[0])
                                                   : to_repr(operands[0]);
    if (conversion == FORMAT_ASCII && !is_null(value))
        replace(&value, str_escape_non_ascii(value));
    if (is_null(value))
        return NULL_VALUE;
    return format_value(value, flags & FORMAT_HAS_SPEC ? operands[1] : NULL_VALUE);
}

bool extend_list(Value list, Value iterable) {
    if (!is_iterable(iterable))
        return fail(&TypeError, "Value after * must be an iterable, not %s", type_name(iterable));
    return list_extend(as_object(list), iterable);
}

bool update_dict(Value dict, Value mapping, bool refuse_repeats) {
    OWNED Value keys = is_dict(mapping) ? NONE : find_attr(mapping, NAME("keys"));
    if (is_null(keys))
        return !error_pending() &&
               fail(&TypeError, "'%s' object is not a mapping", type_name(mapping));
    if (!refuse_repeats || !dict_length(as_object(dict)))
        return dict_update(as_object(dict), mapping);

    OWNED Value added = dict_new();
    if (!dict_update(as_object(added), mapping))
        return false;
    Value key;
    for (size_t at = 0; dict_next(as_object(added), &at, &key, NULL);)
        if (is_str(key) && !is_null(dict_get(as_object(dict), key)))
            return fail(&TypeError, "got multiple values for keyword argument '%s'", str_text(key));
    return dict_update(as_object(dict), added);
}

// Takes one item more than `most`, so that an endless iterator is an error and not a hang.
static Value gather(Value iterable, size_t most) {
    if (is_exactly(iterable, &tuple_type))
        return retain(iterable);
    if (!is_iterable(iterable))
        return raise_error(&TypeError, "cannot unpack non-iterable %s object", type_name(iterable));
    OWNED Value items = list_new(NULL, 0);
    FOR_EACH (item, iterable) {
        list_append(as_object(items), item);
        if (list_length(as_object(items)) > most)
            break;
    }
    return error_pending() ? NULL_VALUE : tuple_from_iterable(items);
}

static bool check_item_count(size_t count, uint32_t named, bool starred) {
    if (count < named)
        return fail(&ValueError, "not enough values to unpack (expected %s%u, got %zu)",
                    starred ? "at least " : "", named, count);
    return count == named || starred ||
           fail(&ValueError, "too many values to unpack (expected %u)", named);
}

Value *unpack(Value iterable, bool starred, uint32_t argument, Value *out) {
    uint32_t before = starred ? argument % UNPACK_AFTER_UNIT : argument;
    uint32_t after = starred ? argument / UNPACK_AFTER_UNIT : 0;
    OWNED Value gathered = gather(iterable, starred ? SIZE_MAX : before);
    const Tuple *all = is_null(gathered) ? NULL : as_tuple(gathered);
    if (!all || !check_item_count(all->length, before + after, starred))
        return NULL;

    for (uint32_t i = 1; i <= after; i++)
        *out++ = retain(all->items[all->length - i]);
    if (starred)
        *out++ = list_new(all->items + before, all->length - before - after);
    for (uint32_t i = 1; i <= before; i++)
        *out++ = retain(all->items[before - i]);
    return out;
}
