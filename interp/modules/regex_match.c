// `re.Match`, and the replacements that are made from one.
#include "interp/modules/regex.h"
#include "interp/object/dict.h"
#include "interp/object/int.h"
#include "interp/object/interpreter.h"

static const Pattern *pattern_of(const Match *match) {
    return as_object(match->pattern);
}

static Value string_of(const Match *match) {
    return field_get(match, &match->string);
}

Text part_of(Value string, size_t start, size_t end) {
    Text text = text_of(string);
    if (text.kind == TEXT_BYTEARRAY)
        text.kind = TEXT_BYTES;
    return text_between(text, start < text.size ? start : text.size,
                        end < text.size ? end : text.size);
}

static Text group_view(const Match *match, size_t group) {
    return part_of(string_of(match), match->spans[group][0].offset, match->spans[group][1].offset);
}

static Value group_text(const Match *match, size_t group, Value absent) {
    if (match->spans[group][0].index < 0)
        return is_null(absent) ? NONE : retain(absent);
    return text_value(group_view(match, group));
}

// A null key is group 0.
static bool find_group(const Match *match, Value key, size_t *group) {
    const Tuple *names = as_tuple(pattern_of(match)->names);
    int64_t number = is_null(key) ? 0 : -1;
    if (is_str(key)) {
        for (size_t i = 1; i < names->length; i++)
            if (is_str(names->items[i]) && str_equal(as_str(names->items[i]), as_str(key)))
                number = (int64_t)i;
    } else if (!is_null(key) && acts_as_int(key) && !to_int64(key, &number) &&
               !error_catch(&OverflowError)) {
        return false;
    }
    *group = (size_t)number;
    return *group < names->length || fail(&IndexError, "no such group");
}

static Value match_get_item(Value self, Value key) {
    size_t group;
    return find_group(as_object(self), key, &group) ? group_text(as_object(self), group, NONE)
                                                    : NULL_VALUE;
}

static Value match_group(const Value *args) {
    if (is_null(args[1]) || as_tuple(args[2])->length == 0)
        return match_get_item(args[0], args[1]);
    const Tuple *others = as_tuple(args[2]);
    Tuple *texts = tuple_blank(others->length + 1);
    OWNED Value result = value_of(texts);
    for (size_t i = 0; i < texts->length; i++)
        if (is_null(texts->items[i] = match_get_item(args[0], i ? others->items[i - 1] : args[1])))
            return NULL_VALUE;
    return take(&result);
}

Value match_groups(Value match, Value absent) {
    Tuple *texts = tuple_blank(group_count(pattern_of(as_object(match))) - 1);
    for (size_t i = 0; i < texts->length; i++)
        texts->items[i] = group_text(as_object(match), i + 1, absent);
    return value_of(texts);
}

static Value match_groups_method(const Value *args) {
    return match_groups(args[0], args[1]);
}

static Value match_groupdict(const Value *args) {
    const Match *match = as_object(args[0]);
    const Tuple *names = as_tuple(pattern_of(match)->names);
    OWNED Value texts = dict_new();
    for (size_t i = 1; i < names->length; i++) {
        if (is_none(names->items[i]))
            continue;
        OWNED Value text = group_text(match, i, args[1]);
        if (!dict_set(as_object(texts), names->items[i], text))
            return NULL_VALUE;
    }
    return take(&texts);
}

static Value group_edge(const Value *args, int side) {
    const Match *match = as_object(args[0]);
    size_t group;
    return find_group(match, args[1], &group) ? int_of(match->spans[group][side].index)
                                              : NULL_VALUE;
}

static Value match_start(const Value *args) {
    return group_edge(args, 0);
}

static Value match_end(const Value *args) {
    return group_edge(args, 1);
}

static Value group_span(const Match *match, size_t group) {
    return TUPLE(int_of(match->spans[group][0].index), int_of(match->spans[group][1].index));
}

static Value match_span(const Value *args) {
    size_t group;
    return find_group(as_object(args[0]), args[1], &group) ? group_span(as_object(args[0]), group)
                                                           : NULL_VALUE;
}

Value read_template(Value pattern, Value template) {
    if (!is_str(template) && !is_bytes_like(template))
        return raise_error(&TypeError, "a replacement must be text or a function, not %s",
                           type_name(template));
    Text text = part_of(template, 0, SIZE_MAX);
    OWNED Value exact = text_value(text);
    return memchr(text.bytes, '\\', text.size)
               ? call_library("re", "_template", ARGS(pattern, exact))
               : TUPLE(exact);
}

bool add_replacement(Buffer *out, Value string, Value text) {
    if (is_str(string) ? is_str(text) : is_bytes_like(text))
        return buffer_add_view(out, text_of(text));
    return fail(&TypeError, "expected %s, %s found",
                is_str(string) ? "str instance" : "a bytes-like object", type_name(text));
}

bool add_expansion(Buffer *out, Value parts, Value match) {
    const Tuple *tuple = as_tuple(parts);
    for (size_t i = 0; i < tuple->length; i++) {
        Value part = tuple->items[i];
        if (!(is_int(part)
                  ? buffer_add_view(out, group_view(as_object(match), (size_t)int_value(part)))
                  : add_replacement(out, string_of(as_object(match)), part)))
            return false;
    }
    return true;
}

static Value match_expand(const Value *args) {
    const Match *match = as_object(args[0]);
    OWNED Value parts = read_template(match->pattern, args[1]);
    Buffer out = {0};
    bool ok = !is_null(parts) && add_expansion(&out, parts, args[0]);
    return text_finish(group_view(match, 0).kind, &out, ok);
}

static Value match_itself(const Value *args) {
    return retain(args[0]);
}

static Value match_repr(Value self) {
    const Match *match = as_object(self);
    OWNED Value span = group_span(match, 0), text = group_text(match, 0, NONE);
    OWNED Value arguments = TUPLE(span, text);
    return text_interpolate(NAME("<re.Match object; span=%r, match=%.50r>"), arguments);
}

static bool match_same(const Object *a, const Object *b) {
    const Match *x = (const Match *)a, *y = (const Match *)b;
    return value_same(x->pattern, y->pattern) && value_same(x->string, y->string) &&
           memcmp(&x->pos, &y->pos, a->size - offsetof(Match, pos)) == 0;
}

static Value get_pattern(Value self) {
    return retain(((Match *)as_object(self))->pattern);
}

static Value get_pos(Value self) {
    return int_of(((Match *)as_object(self))->pos);
}

static Value get_endpos(Value self) {
    return int_of(((Match *)as_object(self))->endpos);
}

static Value get_lastindex(Value self) {
    const Match *match = as_object(self);
    return match->last_group ? int_of((int64_t)match->last_group) : NONE;
}

static Value get_lastgroup(Value self) {
    const Match *match = as_object(self);
    return retain(as_tuple(pattern_of(match)->names)->items[match->last_group]);
}

static Value get_regs(Value self) {
    Tuple *spans = tuple_blank(group_count(pattern_of(as_object(self))));
    for (size_t i = 0; i < spans->length; i++)
        spans->items[i] = group_span(as_object(self), i);
    return value_of(spans);
}

static const NativeDef match_methods[] = {
    {"group", match_group, "self, first=, /, *others", PURE},
    {"groups", match_groups_method, "self, /, default=", PURE},
    {"groupdict", match_groupdict, "self, /, default=", PURE},
    {"start", match_start, "self, group=, /", PURE},
    {"end", match_end, "self, group=, /", PURE},
    {"span", match_span, "self, group=, /", PURE},
    {"expand", match_expand, "self, /, template", PURE},
    {"__copy__", match_itself, "self, /", PURE},
    {"__deepcopy__", match_itself, "self, memo, /", PURE},
    {0},
};

static const PropertyDef match_properties[] = {
    {FIELD_PROPERTY("string", Match, string)},
    {"re", get_pattern},
    {"pos", get_pos},
    {"endpos", get_endpos},
    {"lastindex", get_lastindex},
    {"lastgroup", get_lastgroup},
    {"regs", get_regs},
    {0},
};

Type match_type = {
    NATIVE_TYPE("Match", Match),
    .module = "re",
    .flags = TYPE_GENERIC,
    .guard = GUARD_CONTENTS,
    .field_count = 2,
    .same = match_same,
    .repr = match_repr,
    .get_item = match_get_item,
    .methods = match_methods,
    .properties = match_properties,
};
