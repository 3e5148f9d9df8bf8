// Making a class: its layout, its method resolution order and its dict.
#include "interp/object/class.h"

#include "interp/object/builtin_types.h"
#include "interp/object/cell.h"
#include "interp/object/frameworks.h"
#include "interp/object/function.h"
#include "interp/object/heap.h"
#include "interp/object/interpreter.h"
#include "interp/object/list.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"

// The first native ancestor with this layout: all builtin exceptions share one, for example.
static Type *layout_root(Type *type) {
    type = native_of(type);
    while (type->base && type->base != &object_type && type->base->size == type->size)
        type = type->base;
    return type;
}

// The last ancestor that added anything to the layout.
static Type *layout_owner(Type *type) {
    while (is_class(type) && type->slot_count == type->base->slot_count)
        type = type->base;
    return is_class(type) ? type : layout_root(type);
}

bool check_layout_is(Type *type, Type *maker) {
    return type == maker || layout_root(type) == layout_root(maker) ||
           fail(&TypeError, "cannot create '%s' instances with %s.__new__", type->name,
                maker->name);
}

bool layouts_agree(Type *a, Type *b) {
    return is_class(a) && is_class(b) && layout_owner(a) == layout_owner(b) &&
           (a->flags & TYPE_HAS_DICT) == (b->flags & TYPE_HAS_DICT);
}

Type *choose_metaclass(Type *metaclass, Value bases) {
    const Tuple *tuple = as_tuple(bases);
    for (size_t i = 0; i < tuple->length; i++) {
        Type *candidate = type_of(tuple->items[i]);
        if (is_subtype(candidate, metaclass)) {
            metaclass = candidate;
        } else if (!is_subtype(metaclass, candidate)) {
            fail(&TypeError, "metaclass conflict: the metaclass of a derived class must be a "
                             "(non-strict) subclass of the metaclasses of all its bases");
            return NULL;
        }
    }
    return metaclass;
}

// The base whose layout includes all the others'.
static Type *choose_base(const Tuple *bases) {
    Type *best = NULL;
    for (size_t i = 0; i < bases->length; i++) {
        if (!is_type(bases->items[i])) {
            fail(&TypeError, "bases must be types");
            return NULL;
        }
        Type *base = as_object(bases->items[i]);
        if (!(base->flags & TYPE_SUBCLASSABLE)) {
            fail(&TypeError, "type '%s' is not an acceptable base type", base->name);
            return NULL;
        }
        if (best && is_subtype(layout_owner(best), layout_owner(base)))
            continue;
        if (best && !is_subtype(layout_owner(base), layout_owner(best))) {
            fail(&TypeError, "multiple bases have instance lay-out conflict");
            return NULL;
        }
        best = base;
    }
    return best;
}

// What is left of one of the sequences that the C3 algorithm merges.
typedef struct {
    const Value *next, *end;
} Remainder;

static bool is_in_a_tail(Value type, const Remainder *remainders, size_t count) {
    for (const Remainder *r = remainders; r < remainders + count; r++)
        for (const Value *at = r->next; at < r->end; at++)
            if (at != r->next && value_same(*at, type))
                return true;
    return false;
}

static Value merge(Type *type, Remainder *remainders, size_t count) {
    OWNED Value order = list_new(&(Value){.tag = TAG_OBJECT, .raw.object = &type->head}, 1);
    for (;;) {
        Value chosen = NULL_VALUE;
        bool finished = true;
        for (const Remainder *r = remainders; r < remainders + count && is_null(chosen); r++) {
            finished &= r->next == r->end;
            if (r->next < r->end && !is_in_a_tail(*r->next, remainders, count))
                chosen = *r->next;
        }
        if (finished)
            return tuple_from_iterable(order);
        if (is_null(chosen))
            return raise_error(&TypeError,
                               "Cannot create a consistent method resolution order (MRO) for %s",
                               type->name);
        list_append(as_object(order), chosen);
        for (Remainder *r = remainders; r < remainders + count; r++)
            r->next += r->next < r->end && value_same(*r->next, chosen);
    }
}

static Value linearize(Type *type) {
    const Tuple *bases = as_tuple(type->bases);
    Remainder *remainders = xcalloc(bases->length + 1, sizeof *remainders);
    for (size_t i = 0; i <= bases->length; i++) {
        const Tuple *part =
            i < bases->length ? as_tuple(type_mro(as_object(bases->items[i]))) : bases;
        remainders[i] = (Remainder){part->items, part->items + part->length};
    }
    Value mro = merge(type, remainders, bases->length + 1);
    free(remainders);
    return mro;
}

static void inherit(Type *type, Type *base) {
    enum {
        FROM_LAYOUT = TYPE_SEQUENCE | TYPE_MAPPING | TYPE_MATCHES_SELF,
        FROM_ANY_BASE = TYPE_HAS_DICT | TYPE_WEAKREFABLE | TYPE_PARTIAL | TYPE_LISTED,
    };
    type->base = base;
    type->native = native_of(base);
    type->flags = TYPE_CLASS | TYPE_SUBCLASSABLE | (base->flags & FROM_LAYOUT);
    const Tuple *bases = as_tuple(type->bases);
    for (size_t i = 0; i < bases->length; i++)
        type->flags |= ((Type *)as_object(bases->items[i]))->flags & FROM_ANY_BASE;

    // A bare `object` has only its identity; an instance of a class has attributes to guard
    // instead.
    type->guard = type->native == &object_type ? GUARD_TYPE : type->native->guard;
    type->size = base->size;
    type->field_count = base->field_count;
    type->slot_count = base->slot_count;
    type->visit = base->visit;
    type->destroy = base->destroy;
    type->copy = base->copy;
    type->finalize = base->finalize;
    type->needs_finalizing = base->needs_finalizing;
    type->same = base->same;
}

static bool add_slot(Type *type, Dict *namespace, Value name) {
    if (!is_str(name))
        return fail(&TypeError, "__slots__ items must be strings, not '%s'", type_name(name));
    const char *text = str_text(name);
    if (strcmp(text, "__dict__") == 0 || strcmp(text, "__weakref__") == 0) {
        type->flags |= text[2] == 'd' ? TYPE_HAS_DICT : TYPE_WEAKREFABLE;
        return true;
    }
    size_t length = strlen(text);
    bool is_private =
        length > 2 && strncmp(text, "__", 2) == 0 && strcmp(text + length - 2, "__") != 0;
    OWNED Value key =
        is_private ? str_printf("_%s%s", type->name + strspn(type->name, "_"), text) : retain(name);
    if (!is_null(dict_get(as_object(type->dict), key))) // unless it is only named twice
        return is_null(dict_get(namespace, key)) ||
               fail(&ValueError, "'%s' in __slots__ conflicts with class variable", text);
    OWNED Value member = member_new(type, key, type->slot_count++);
    return dict_set(as_object(type->dict), key, member);
}

static bool add_storage(Type *type, Dict *namespace) {
    Dict *dict = as_object(type->dict);
    OWNED Value slots = retain(dict_get(dict, NAME("__slots__")));
    if (is_null(slots)) {
        // A type keeps its attributes in a dict of its own.
        type->flags |= TYPE_WEAKREFABLE | (type->native == &type_type ? 0 : TYPE_HAS_DICT);
    } else if (is_str(slots)) {
        add_slot(type, namespace, slots);
    } else {
        FOR_EACH (name, slots)
            if (!add_slot(type, namespace, name))
                break;
    }
    if (error_pending())
        return false;
    if ((type->flags & ~type->base->flags & TYPE_HAS_DICT) &&
        is_null(dict_get(dict, NAME("__dict__")))) {
        OWNED Value property = native_property_new(&instance_dict_property, &object_type);
        dict_set(dict, NAME("__dict__"), property);
    }
    return true;
}

static void wrap_implicitly(Dict *dict, Value name, Type *kind) {
    if (!is_function(dict_get(dict, name)))
        return;
    OWNED Value wrapped = wrap_method(kind, dict_get(dict, name));
    dict_set(dict, name, wrapped);
}

static void set_default(Dict *dict, Value name, Value value) {
    if (is_null(dict_get(dict, name)) && !is_null(value))
        dict_set(dict, name, value);
}

static Value pop(Dict *dict, Value name) {
    Value value = retain(dict_get(dict, name));
    dict_delete(dict, name);
    return value;
}

static bool adopt_namespace(Type *type, Value namespace) {
    Dict *dict = as_object(type->dict);
    if (!dict_update(dict, namespace))
        return false;
    OWNED Value qualified_name = pop(dict, NAME("__qualname__"));
    if (is_str(qualified_name))
        replace(&type->qualified_name, take(&qualified_name));
    OWNED Value cell = pop(dict, NAME("__classcell__"));
    if (is_exactly(cell, &cell_type))
        cell_set(as_object(cell), value_of(type));

    wrap_implicitly(dict, NAME("__new__"), &staticmethod_type);
    wrap_implicitly(dict, NAME("__init_subclass__"), &classmethod_type);
    wrap_implicitly(dict, NAME("__class_getitem__"), &classmethod_type);
    set_default(dict, NAME("__doc__"), NONE);
    if (current_globals())
        set_default(dict, NAME("__module__"), dict_get(current_globals(), NAME("__name__")));
    if (!is_null(dict_get(dict, NAME("__eq__"))))
        set_default(dict, NAME("__hash__"), NONE);
    return add_storage(type, as_object(namespace));
}

static void register_with_base(Type *type, Type *base) {
    OWNED Value alive = list_new(NULL, 0);
    if (!is_null(base->subclasses)) {
        // The dead are dropped each time the list doubles.
        size_t count = list_length(as_object(base->subclasses));
        if (count & (count - 1))
            replace(&alive, retain(base->subclasses));
        else
            FOR_EACH (reference, base->subclasses)
                if (!is_none(weakref_target(reference)))
                    list_append(as_object(alive), reference);
    }
    OWNED Value reference = weakref_new(value_of(type));
    list_append(as_object(alive), reference);
    replace(&base->subclasses, take(&alive));
}

static bool announce(Type *type, Value keywords) {
    OWNED Value members = dict_new();
    dict_update(as_object(members), type->dict);
    Value name, member;
    for (size_t at = 0; dict_next(as_object(members), &at, &name, &member);) {
        release(call_special(member, NAME("__set_name__"), ARGS(value_of(type), name)));
        if (error_pending())
            return false;
    }
    Value hook = type_lookup_from(type, 1, NAME("__init_subclass__"));
    OWNED Value bound = descriptor_get(hook, NULL_VALUE, value_of(type));
    OWNED Value nothing = tuple_new(NULL, 0);
    OWNED Value result = is_null(bound) ? NULL_VALUE : call_unpacked(bound, nothing, keywords);
    return !is_null(result);
}

Value class_new(Type *metaclass, Value name, Value bases, Value namespace, Value keywords) {
    if (!is_str(name) || !is_tuple(bases) || !is_dict(namespace))
        return raise_error(&TypeError, "type() takes a str, a tuple and a dict");
    if (trace_breaks(BREAK_CLASS, str_text(name)))
        return NULL_VALUE;
    OWNED Value all_bases = as_tuple(bases)->length ? retain(bases) : TUPLE(value_of(&object_type));
    Type *base = choose_base(as_tuple(all_bases));
    metaclass = base ? choose_metaclass(metaclass, all_bases) : NULL;
    if (!metaclass)
        return NULL_VALUE;
    if (!value_same(type_lookup(metaclass, NAME("mro")), type_lookup(&type_type, NAME("mro"))))
        return raise_unsupported(&TypeError, "a metaclass that overrides mro() is not supported");

    Type *type = object_new(metaclass, 0);
    OWNED Value result = value_of(type);
    type->name = str_text(str_intern(str_text(name)));
    type->qualified_name = retain(name);
    type->bases = take(&all_bases);
    type->dict = dict_new();
    inherit(type, base);
    type->mro = linearize(type);
    if (is_null(type->mro) || !adopt_namespace(type, namespace))
        return NULL_VALUE;
    ((Dict *)as_object(type->dict))->owning_type = type->name;
    type->flags |= running_role() == ROLE_FRAMEWORK ? TYPE_LISTED : 0;
    for (size_t i = 0; i < as_tuple(type->bases)->length; i++)
        register_with_base(type, as_object(as_tuple(type->bases)->items[i]));
    return announce(type, keywords) ? take(&result) : NULL_VALUE;
}
