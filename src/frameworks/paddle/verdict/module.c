// `_constructs`, through which the oracle learns the rules and the tests read them.
#include "interp/object/module.h"
#include "interp/object/error.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"
#include "src/frameworks/paddle/verdict/cache.h"
#include "src/frameworks/paddle/verdict/rules.h"
#include "src/frameworks/paddle/verdict/verdict.h"

static Constructs seen;

static void remember(const char *construct, Position at) {
    VEC_EACH (each, &seen)
        if (*each == construct)
            return;
    vec_push(&seen, construct);
}

// The first call starts the record. Each returns what is new since the last, in order.
static Value take_seen(const Value *args) {
    paddle_cache_start(remember);
    Tuple *texts = tuple_blank(seen.count);
    for (size_t i = 0; i < seen.count; i++)
        texts->items[i] = str_from_text(seen.items[i]);
    vec_free(&seen);
    return value_of(texts);
}

static Buffer axes;

static void remember_axes(int rank, uint32_t open) {
    buffer_add_char(&axes, '[');
    while (rank-- > 0)
        buffer_add_char(&axes, open >> rank & 1 ? '?' : '.');
    buffer_add_char(&axes, ']');
}

// Likewise, the tensors that translations have returned, as in "[?..][.]" with `?` for an open
// axis.
static Value take_axes(const Value *args) {
    axes_listener = remember_axes;
    Value text = str_from_text(buffer_text(&axes));
    vec_free(&axes);
    return text;
}

// Paddle's reason for not capturing a construct, "" if it does capture it, or None if unknown.
static Value reason_against(const Value *args) {
    if (!is_str(args[0]))
        return raise_error(&TypeError, "expected a string, not %s", type_name(args[0]));
    const PaddleRule *rule = paddle_rule(str_text(args[0]));
    return rule ? str_from_text(rule->reason ?: "") : NONE;
}

static Value all_rules(const Value *args) {
    Value constructs = list_new(NULL, 0);
    for (const PaddleRule *rule = NULL; (rule = next_paddle_rule(rule));) {
        OWNED Value text = str_from_text(rule->construct);
        list_append(as_object(constructs), text);
    }
    return constructs;
}

// What constructs call a type or function of the library, or a method if `owner` is a class.
static Value name_of(const Value *args) {
    if (!is_object(args[0]))
        return raise_error(&TypeError, "expected a class or function, not %s", type_name(args[0]));
    names_start();
    const char *name =
        is_type(args[1]) ? method_name(as_object(args[1]), args[0]) : public_name(args[0]);
    return name ? str_from_text(name) : NONE;
}

static Value translations(const Value *args) {
    return int_of((int64_t)shadow_translations(NULL));
}

void constructs_module_init(Value module) {
    static const NativeDef functions[] = {
        {"take", take_seen, "", BREAKS},
        {"take_axes", take_axes, "", BREAKS},
        {"reason_against", reason_against, "construct, /", BREAKS},
        {"translations", translations, "", BREAKS},
        {"with_rules", all_rules, "", BREAKS},
        {"name_of", name_of, "value, owner=None, /", BREAKS},
        {0},
    };
    module_add_functions(module, functions);
}
