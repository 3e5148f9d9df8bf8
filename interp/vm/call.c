// Calls. Each kind of callable is peeled back until it yields either a result or a Python frame.
#include "interp/object/class.h"
#include "interp/object/frameworks.h"
#include "interp/object/function.h"
#include "interp/object/list.h"
#include "interp/object/module.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"
#include "interp/vm/frame.h"
#include "interp/vm/generator.h"

// Defaults are looked at only if an argument is missing, so a trace guards only those it used.
static bool apply_defaults(const Function *function, const Parameters *p, Value *slots) {
    bool complete = true;
    for (uint32_t i = 0; i < p->positional + p->keyword_only; i++) {
        if (!is_null(slots[i]))
            continue;
        Value defaults = field_get(function, i < p->positional ? &function->defaults
                                                               : &function->keyword_defaults);
        if (is_given(defaults) && i >= p->positional) {
            slots[i] = retain(dict_get(as_object(defaults), p->names[i]));
        } else if (is_given(defaults) && p->positional - i <= as_tuple(defaults)->length) {
            const Tuple *values = as_tuple(defaults);
            slots[i] = retain(values->items[values->length - (p->positional - i)]);
        }
        complete &= !is_null(slots[i]);
    }
    return complete || check_none_missing(p, slots, 0);
}

static bool bind_call(const Function *function, const Parameters *p, Args args, Value *slots) {
    return bind_arguments(p, args, slots) && apply_defaults(function, p, slots);
}

// A function's name and defaults may have changed since it was compiled. Only the message of a
// failed call needs them, so it fails once more, with those.
static Value raise_under_own_name(const Function *function, Code *code, Args args) {
    if (!error_catch(&TypeError))
        return NULL_VALUE;
    Parameters renamed = code->parameters;
    renamed.function = str_text(field_get(function, &function->qualified_name));
    Value defaults = field_get(function, &function->defaults);
    renamed.defaulted = is_given(defaults) ? (uint32_t)as_tuple(defaults)->length : 0;
    Frame *frame = frame_new(code);
    bind_call(function, &renamed, args, frame->slots + FIRST_VARIABLE);
    frame_free(frame);
    return NULL_VALUE;
}

// A function of the library may have a `__fallback__(function, error, *args, **kwargs)`, which
// takes over a call with keywords or extra arguments that did not fit. Paddle's other spellings
// thus cost other calls nothing.
static Value call_fallback(Value callable, const Source *source, Args args) {
    if (!error_matches(&TypeError))
        return NULL_VALUE;
    OWNED Value error = error_take();
    OWNED Value fallback = find_attr(callable, NAME("__fallback__"));
    if (is_null(fallback) && !error_pending() && source->role == ROLE_FRAMEWORK)
        fallback = import_attribute("_names.keywords", "fall_back");
    if (is_null(fallback)) {
        if (!error_pending())
            error_restore(take(&error));
        return NULL_VALUE;
    }
    OWNED Value bound = method_new(fallback, callable);
    return call_with_self(bound, error, args);
}

// `self` is null, or goes before the arguments. Returns false unless that is all it takes.
ALWAYS_INLINE bool enter_simply(Value callable, Value self, const Args *args, Frame **entered) {
    if (!is_function(callable) || !is_null(args->names))
        return false;
    const Function *function = as_object(callable);
    Code *code = as_object(field_get(function, &function->code));
    if (code->simple_call_arity != args->count + !is_null(self))
        return false;
    Frame *frame = *entered = frame_awaiting(code, code->simple_call_arity);
    frame->slots[SLOT_FUNCTION] = retain(callable);
    Value *variable = frame->slots + FIRST_VARIABLE;
    if (!is_null(self))
        *variable++ = retain(self);
    for (size_t i = 0; i < args->count; i++)
        variable[i] = retain(args->values[i]);
    return true;
}

__attribute__((noinline)) static Value enter_function(Value callable, Args args, Frame **entered) {
    if (enter_simply(callable, NULL_VALUE, &args, entered))
        return NONE;
    const Function *function = as_object(callable);
    Code *code = as_object(field_get(function, &function->code));
    Frame *frame = frame_new(code);
    frame->slots[SLOT_FUNCTION] = retain(callable);
    Value *variables = frame->slots + FIRST_VARIABLE;
    if (!bind_call(function, &code->parameters, args, variables)) {
        frame_free(frame);
        raise_under_own_name(function, code, args);
        bool has_extras = !is_null(args.names) || args.count > code->parameters.positional;
        return is_library(code) && has_extras ? call_fallback(callable, code->source, args)
                                              : NULL_VALUE;
    }
    if (framework_call_hook && code->source->role == ROLE_FRAMEWORK &&
        !framework_call_hook(function, code, variables)) {
        frame_free(frame);
        return NULL_VALUE;
    }
    if (code->bytecode->flags & CODE_GENERATOR)
        return generator_new(frame);
    if (!(code->bytecode->flags & CODE_FUNCTION))
        frame->slots[SLOT_NAMESPACE] = retain(frame_globals(frame));
    *entered = frame;
    return NONE;
}

static Value enter_with_self(Value callable, Value self, Args args, Frame **entered) {
    if (enter_simply(callable, self, &args, entered))
        return NONE;
    Value few[8];
    size_t total = args_total(args);
    Value *values = total < COUNT_OF(few) ? few : xmalloc((total + 1) * sizeof(Value));
    values[0] = self;
    for (size_t i = 0; i < total; i++)
        values[i + 1] = args.values[i];
    Value result = call_enter(callable, (Args){values, args.count + 1, args.names}, entered);
    if (values != few)
        free(values);
    return result;
}

// Calls an attribute that was found on the type of `self`.
static Value enter_attribute(Value attribute, Value self, Args args, Frame **entered) {
    if (enter_simply(attribute, self, &args, entered))
        return NONE;
    OWNED Value held = retain(attribute);
    if (binds_like_function(attribute))
        return enter_with_self(attribute, self, args, entered);
    OWNED Value bound = descriptor_get(attribute, self, value_of(type_of(self)));
    return is_null(bound) || !check_stack() ? NULL_VALUE : call_enter(bound, args, entered);
}

static Value allocate(Type *type, Args args) {
    Value maker = type_lookup(type, NAME("__new__"));
    if (!is_default_new(maker)) {
        OWNED Value function = descriptor_get(maker, NULL_VALUE, value_of(type));
        return is_null(function) ? NULL_VALUE : call_with_self(function, value_of(type), args);
    }
    if (native_of(type) == &object_type && is_default_init(type_lookup(type, NAME("__init__"))) &&
        args_total(args))
        return raise_error(&TypeError, "%s() takes no arguments", type->name);
    return instance_new(type);
}

// Lends `__init__` if it is a Python function and the rest of construction is `object_new`. Only a
// change to the dict of a type can alter that, so the last few answers are kept.
static Value plain_initializer(Type *type) {
    static struct Known {
        const Type *type;
        uint64_t version;
        Value init;
    } recent[61];
    struct Known *known = &recent[(uintptr_t)type % COUNT_OF(recent)];
    if (known->type != type || known->version != type_dicts_version) {
        Value init = type_lookup(type, NAME("__init__"));
        bool is_plain = is_function(init) && native_of(type) == &object_type &&
                        is_default_new(type_lookup(type, NAME("__new__"))) &&
                        is_null(type_lookup(type, NAME("__abstractmethods__")));
        *known = (struct Known){type, type_dicts_version, is_plain ? init : NULL_VALUE};
    }
    return known->init;
}

static Value enter_constructor(Type *type, Args args, Frame **entered) {
    if (type == &type_type && args.count == 1 && is_null(args.names))
        return apparent_type(args.values[0], running_role() == ROLE_USER);
    if (breaks_are_heard() && is_class(type) && !is_null(type_lookup(type, NAME("__del__"))) &&
        trace_breaks(BREAK_FINALIZER, type->name))
        return NULL_VALUE;
    Value init = is_tracing() ? NULL_VALUE : plain_initializer(type);
    OWNED Value instance = is_null(init) ? allocate(type, args) : value_of(object_new(type, 0));
    if (is_null(init)) {
        if (is_null(instance) || !is_a(instance, type))
            return take(&instance);
        init = type_lookup(type_of(instance), NAME("__init__"));
        if (is_default_init(init))
            return take(&instance);
    }

    OWNED Value result = enter_attribute(init, instance, args, entered);
    if (*entered && is_null((*entered)->slots[SLOT_CONSTRUCTED])) {
        (*entered)->slots[SLOT_CONSTRUCTED] = take(&instance);
        return NONE;
    }
    if (*entered) { // `__init__` was itself a class
        result = frame_complete(*entered);
        *entered = NULL;
    }
    if (is_given(result))
        return raise_error(&TypeError, "__init__() should return None, not '%s'",
                           type_name(result));
    return is_null(result) ? NULL_VALUE : take(&instance);
}

__attribute__((noinline)) static Value enter_other(Value callable, Args args, Frame **entered) {
    Type *type = type_of(callable);
    if (type == &method_type) {
        const Method *method = as_object(callable);
        return check_stack() ? enter_with_self(field_get(method, &method->function),
                                               field_get(method, &method->self), args, entered)
                             : NULL_VALUE;
    }
    if (type == &type_type)
        return enter_constructor(as_object(callable), args, entered);
    if (is_class(type)) {
        Value method = type_lookup(type, NAME("__call__"));
        if (slot_wrapper_owner(method) == &type_type && is_type(callable))
            return enter_constructor(as_object(callable), args, entered);
        if (!is_null(method))
            return enter_attribute(method, callable, args, entered);
    } else if (type->call) {
        Value callee = type->callee ? type->callee(callable) : NULL_VALUE;
        return is_null(callee) ? type->call(callable, args) : call_enter(callee, args, entered);
    } else if (type == &module_type && ((const Module *)as_object(callable))->is_library) {
        // A framework may give one name to a package and to a function.
        Value function = dict_get(module_dict(callable), NAME("__call__"));
        if (!is_null(function))
            return call_enter(function, args, entered);
    }
    return raise_error(&TypeError, "'%s' object is not callable", type->name);
}

Value call_enter(Value callable, Args args, Frame **entered) {
    if (is_function(callable))
        return enter_function(callable, args, entered);
    return is_native(callable) ? type_of(callable)->call(callable, args)
                               : enter_other(callable, args, entered);
}

static Value finish(Value result, Frame *const *entered) {
    return *entered ? frame_complete(*entered) : result;
}

Value call(Value callable, Args args) {
    Frame *entered = NULL;
    return finish(call_enter(callable, args, &entered), &entered);
}

Value call_with_self(Value callable, Value self, Args args) {
    Frame *entered = NULL;
    return finish(enter_with_self(callable, self, args, &entered), &entered);
}

Value type_call(Value type, Args args) {
    Frame *entered = NULL;
    return finish(enter_constructor(as_object(type), args, &entered), &entered);
}

Value call_special(Value self, Value name, Args args) {
    Value method = type_lookup(type_of(self), name);
    Frame *entered = NULL;
    return is_null(method) ? NULL_VALUE
                           : finish(enter_attribute(method, self, args, &entered), &entered);
}

Value call_method(Value owner, Value name, Args args) {
    bool needs_self;
    OWNED Value method = get_method(owner, name, &needs_self);
    if (is_null(method))
        return NULL_VALUE;
    return needs_self ? call_with_self(method, owner, args) : call(method, args);
}

Value call_enter_unpacked(Value callable, Value positional, Value keywords, Frame **entered) {
    const Tuple *tuple = as_tuple(positional);
    size_t keyword_count = is_null(keywords) ? 0 : dict_length(as_object(keywords));
    if (!keyword_count)
        return call_enter(callable, (Args){tuple->items, tuple->length}, entered);

    Tuple *all = tuple_blank(tuple->length + keyword_count), *names = tuple_blank(keyword_count);
    OWNED Value held_values = value_of(all);
    OWNED Value held_names = value_of(names);
    for (size_t i = 0; i < tuple->length; i++)
        all->items[i] = retain(tuple->items[i]);
    Value name, value;
    for (size_t i = 0, at = 0; dict_next(as_object(keywords), &at, &name, &value); i++) {
        if (!is_str(name))
            return raise_error(&TypeError, "keywords must be strings");
        names->items[i] = retain(name);
        all->items[tuple->length + i] = retain(value);
    }
    return call_enter(callable, (Args){all->items, tuple->length, held_names}, entered);
}

Value call_unpacked(Value callable, Value positional, Value keywords) {
    Frame *entered = NULL;
    return finish(call_enter_unpacked(callable, positional, keywords, &entered), &entered);
}

bool is_callable(Value v) {
    Type *type = type_of(v);
    return is_class(type) ? !is_null(type_lookup(type, NAME("__call__"))) : type->call != NULL;
}
