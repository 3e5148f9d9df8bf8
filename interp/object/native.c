#include "interp/object/native.h"

#include <assert.h>

#include "interp/object/class.h"
#include "interp/object/function.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"

enum { MOST_PARAMETERS = 16 };

typedef struct {
    Parameters parameters;
    Value names[MOST_PARAMETERS];
    uint32_t count, required; // `required` counts positional parameters
    uint64_t optional;
    bool needs_binding; // positional arguments alone are not enough to fill the slots
    char title[];
} Signature;

typedef struct {
    Object head;
    const NativeDef *def;
    Type *owner;
    const char *module;
    Signature *signature; // parsed on the first call
} Native;

static void add_parameter(Signature *signature, char *word, bool *after_star) {
    Parameters *p = &signature->parameters;
    size_t stars = strspn(word, "*"), length = strcspn(word, "=");
    if (strcmp(word, "/") == 0) {
        p->positional_only = p->positional;
        return;
    }
    *after_star |= stars == 1;
    if (!word[stars])
        return;

    uint32_t at = signature->count++;
    assert(at < MOST_PARAMETERS);
    bool is_optional = word[length] == '=';
    word[length] = '\0';
    signature->names[at] = str_intern(word + stars);
    signature->optional |= (uint64_t)is_optional << at;
    signature->needs_binding |= stars || (*after_star && !is_optional);
    if (stars) {
        *(stars == 1 ? &p->varargs : &p->varkeywords) = (int)at;
    } else if (*after_star) {
        p->keyword_only_from = p->keyword_only++ ? p->keyword_only_from : at;
    } else {
        p->positional++;
        signature->required += !is_optional;
        p->defaulted += is_optional;
    }
}

static Signature *parse_signature(const Native *native) {
    const char *scope = native->owner ? native->owner->name : native->module;
    bool is_constructor = native->owner && strcmp(native->def->name, "__new__") == 0;
    char *title = is_constructor ? xformat("%s%s%s", native->owner->module ?: "",
                                           native->owner->module ? "." : "", scope)
                  : scope        ? xformat("%s.%s", scope, native->def->name)
                                 : xstrdup(native->def->name);
    Signature *signature = xcalloc(1, sizeof *signature + strlen(title) + 1);
    signature->parameters = (Parameters){.function = memcpy(signature->title, title, strlen(title)),
                                         .hidden = is_constructor,
                                         .names = signature->names,
                                         .varargs = NO_PARAMETER,
                                         .varkeywords = NO_PARAMETER};
    free(title);

    char *text = xstrdup(native->def->signature), *rest = NULL;
    bool after_star = false;
    for (char *word = strtok_r(text, ", ", &rest); word; word = strtok_r(NULL, ", ", &rest))
        add_parameter(signature, word, &after_star);
    free(text);
    return signature;
}

static bool check_first_argument(const Native *self, const char *title, Args args) {
    Type *owner = self->owner;
    if (!owner || self->def->binding == STATIC_METHOD)
        return true;
    if (!args.count)
        return fail(&TypeError, "unbound method %s() needs an argument", title);
    Value first = args.values[0];
    if (self->head.type == &method_descriptor_type)
        return is_a(first, owner) ||
               fail(&TypeError, "descriptor '%s' for '%s' objects doesn't apply to a '%s' object",
                    self->def->name, owner->name, type_name(first));
    if (!is_type(first) || !is_subtype(as_object(first), owner))
        return fail(&TypeError, "%s() needs a subtype of %s", title, owner->name);
    return self->def->binding == CLASS_METHOD || check_layout_is(as_object(first), owner);
}

static Value call_with_binding(const Native *self, Args args) {
    const Signature *signature = self->signature;
    Value slots[MOST_PARAMETERS];
    for (uint32_t i = 0; i < signature->count; i++) // not worth a call of `memset`
        *(volatile Value *)&slots[i] = NULL_VALUE;
    bool bound = bind_arguments(&signature->parameters, args, slots) &&
                 check_none_missing(&signature->parameters, slots, signature->optional);
    Value result = bound ? self->def->function(slots) : NULL_VALUE;
    for (uint32_t i = 0; i < signature->count; i++)
        release(slots[i]);
    return result;
}

// Whether the arguments need nothing but nulls after them.
static inline bool fits_by_position(const Signature *signature, size_t count) {
    return !signature->needs_binding && count >= signature->required &&
           count <= signature->parameters.positional;
}

__attribute__((noinline)) static Value call_padded(const Native *self, const Value *values,
                                                   size_t count) {
    Value slots[MOST_PARAMETERS];
    for (uint32_t i = 0; i < self->signature->count; i++)
        slots[i] = i < count ? values[i] : NULL_VALUE;
    return self->def->function(slots);
}

static inline Value call_by_position(const Native *self, const Value *values, size_t count) {
    return count == self->signature->count ? self->def->function(values)
                                           : call_padded(self, values, count);
}

__attribute__((noinline)) static Value native_call(Value callable, Args args) {
    Native *self = as_object(callable);
    if (UNLIKELY(!self->signature))
        self->signature = parse_signature(self);
    const Signature *signature = self->signature;
    if (is_tracing() && barriers->call_native)
        barriers->call_native(signature->title, self->def);
    if (self->def->effect == BREAKS && trace_breaks(BREAK_NATIVE_CALL, signature->title))
        return NULL_VALUE;
    if (!check_first_argument(self, signature->title, args))
        return NULL_VALUE;

    return is_null(args.names) && fits_by_position(signature, args.count)
               ? call_by_position(self, args.values, args.count)
               : call_with_binding(self, args);
}

__attribute__((noinline)) static Value call_checked(Value callable, const Value *values,
                                                    size_t count) {
    return native_call(callable, (Args){values, count});
}

Value native_call_untraced(Value callable, const Value *values, size_t count) {
    const Native *self = as_object(callable);
    bool needs_no_check = self->signature && fits_by_position(self->signature, count) &&
                          (!self->owner || (self->head.type == &method_descriptor_type && count &&
                                            is_exactly(values[0], self->owner)));
    return needs_no_check ? call_by_position(self, values, count)
                          : call_checked(callable, values, count);
}

Value native_new(const NativeDef *def, Type *owner) {
    bool binds = owner && def->binding == INSTANCE_METHOD && strcmp(def->name, "__new__") != 0;
    Native *native = object_new(binds ? &method_descriptor_type : &native_type, 0);
    native->def = def;
    native->owner = owner;
    return value_of(native);
}

Value native_new_in_module(const NativeDef *def, const char *module) {
    Value native = native_new(def, NULL);
    ((Native *)as_object(native))->module = strcmp(module, "builtins") == 0 ? NULL : module;
    return native;
}

const NativeDef *native_def(Value v) {
    return is_native(v) ? ((const Native *)as_object(v))->def : NULL;
}

static void native_destroy(Object *self) {
    free(((Native *)self)->signature);
}

static Value native_repr(Value value) {
    const Native *self = as_object(value);
    if (self->owner)
        return str_printf("<method '%s' of '%s' objects>", self->def->name, self->owner->name);
    return str_printf("<built-in function %s>", self->def->name);
}

static Value get_name(Value self) {
    return str_from_text(native_def(self)->name);
}

static Value get_qualified_name(Value value) {
    const Native *self = as_object(value);
    return self->owner ? str_printf("%s.%s", self->owner->name, self->def->name) : get_name(value);
}

static Value get_module(Value self) {
    return str_from_text(((const Native *)as_object(self))->module ?: "builtins");
}

static const PropertyDef native_properties[] = {
    {"__name__", get_name}, {"__qualname__", get_qualified_name}, {"__module__", get_module}, {0}};

#define NATIVE_FUNCTION_TYPE(its_name)                                                   \
    NATIVE_TYPE(its_name, Native), .flags = TYPE_WEAKREFABLE, .destroy = native_destroy, \
                                   .repr = native_repr, .call = native_call,             \
                                   .properties = native_properties

Type native_type = {NATIVE_FUNCTION_TYPE("builtin_function_or_method")};
Type method_descriptor_type = {NATIVE_FUNCTION_TYPE("method_descriptor"), .get = bind_to_instance};
