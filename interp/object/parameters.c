#include "interp/object/parameters.h"

#include "interp/object/dict.h"
#include "interp/object/error.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"

static int find_between(const Parameters *parameters, Value name, uint32_t from, uint32_t to) {
    for (uint32_t i = from; i < to; i++)
        if (str_equal(as_str(parameters->names[i]), as_str(name)))
            return (int)i;
    return NO_PARAMETER;
}

static bool bind_keyword(const Parameters *p, Value name, Value value, Value *slots) {
    int at = find_between(p, name, p->positional_only, p->positional);
    if (at == NO_PARAMETER)
        at = find_between(p, name, p->keyword_only_from, p->keyword_only_from + p->keyword_only);
    if (at != NO_PARAMETER) {
        if (!is_null(slots[at]))
            return fail(&TypeError, "%s() got multiple values for argument '%s'", p->function,
                        str_text(name));
        slots[at] = retain(value);
        return true;
    }
    if (p->varkeywords != NO_PARAMETER)
        return dict_set(as_object(slots[p->varkeywords]), name, value);
    if (find_between(p, name, 0, p->positional_only) != NO_PARAMETER)
        return fail(&TypeError,
                    "%s() got some positional-only arguments passed as keyword arguments: '%s'",
                    p->function, str_text(name));
    return fail(&TypeError, "%s() got an unexpected keyword argument '%s'", p->function,
                str_text(name));
}

static bool fail_too_many(const Parameters *p, size_t given) {
    uint32_t most = p->positional - p->hidden;
    if (p->defaulted && p->defaulted <= most)
        return fail(&TypeError, "%s() takes from %u to %u positional arguments but %zu were given",
                    p->function, most - p->defaulted, most, given);
    return fail(&TypeError, "%s() takes %u positional argument%s but %zu %s given", p->function,
                most, most == 1 ? "" : "s", given, given == 1 ? "was" : "were");
}

bool bind_arguments(const Parameters *p, Args args, Value *slots) {
    size_t direct = args.count < p->positional ? args.count : p->positional;
    for (size_t i = 0; i < direct; i++)
        slots[i] = retain(args.values[i]);
    if (p->varargs != NO_PARAMETER)
        slots[p->varargs] =
            tuple_new(args.count ? args.values + direct : NULL, args.count - direct);
    else if (args.count > direct)
        return fail_too_many(p, args.count - p->hidden);
    if (p->varkeywords != NO_PARAMETER)
        slots[p->varkeywords] = dict_new();
    if (is_null(args.names))
        return true;
    const Tuple *names = as_tuple(args.names);
    for (size_t i = 0; i < names->length; i++)
        if (!bind_keyword(p, names->items[i], args.values[args.count + i], slots))
            return false;
    return true;
}

static bool check_between(const Parameters *p, const Value *slots, uint64_t optional, uint32_t from,
                          uint32_t to, const char *kind) {
    VEC(const char *) missing = {0};
    for (uint32_t i = from; i < to; i++)
        if (is_null(slots[i]) && !(i < 64 && (optional >> i & 1)))
            vec_push(&missing, str_text(p->names[i]));
    if (!missing.count)
        return true;

    Buffer list = {0};
    for (size_t i = 0; i < missing.count; i++) {
        bool is_last = i == missing.count - 1;
        const char *separator = !i ? "" : !is_last ? ", " : i == 1 ? " and " : ", and ";
        buffer_printf(&list, "%s'%s'", separator, missing.items[i]);
    }
    fail(&TypeError, "%s() missing %zu required %s argument%s: %s", p->function, missing.count,
         kind, missing.count == 1 ? "" : "s", buffer_text(&list));
    vec_free(&list);
    vec_free(&missing);
    return false;
}

bool check_none_missing(const Parameters *p, const Value *slots, uint64_t optional) {
    return check_between(p, slots, optional, 0, p->positional, "positional") &&
           check_between(p, slots, optional, p->keyword_only_from,
                         p->keyword_only_from + p->keyword_only, "keyword-only");
}
