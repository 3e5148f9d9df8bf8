// Weak references. They observe when objects die, which a trace changes, so all their uses break.
#include <uthash.h>

#include "interp/object/builtin_types.h"
#include "interp/object/exception.h"
#include "interp/object/function.h"
#include "interp/object/heap.h"
#include "interp/object/list.h"
#include "interp/object/native.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"

typedef struct {
    Object head;
    Value callback;
    Object *target; // NULL once it has died
    int64_t hash;
    bool is_hashed;
} Weakref;

typedef struct {
    Value *place;
    bool *is_lost;
} WeakPlace;

typedef struct {
    Object *target;
    VEC(Weakref *) references;
    VEC(WeakPlace) places;
    UT_hash_handle hh;
} Referrers;

static Referrers *all_referrers;

static Referrers *referrers_of(Object *target) {
    Referrers *found = NULL;
    HASH_FIND_PTR(all_referrers, &target, found);
    return found;
}

static void forget_target(Referrers *referrers) {
    referrers->target->flags &= ~OBJECT_WEAKLY_HELD;
    HASH_DEL(all_referrers, referrers); // NOLINT(clang-analyzer-core.NullDereference)
    vec_free(&referrers->references);
    vec_free(&referrers->places);
    free(referrers);
}

static Referrers *ensure_referrers(Value target) {
    Referrers *referrers = referrers_of(as_object(target));
    if (!referrers) {
        referrers = xcalloc(1, sizeof *referrers);
        referrers->target = as_object(target);
        referrers->target->flags |= OBJECT_WEAKLY_HELD;
        HASH_ADD_PTR(all_referrers, target, referrers);
    }
    return referrers;
}

static Value lost_repr(Value self) {
    return str_from_text("<an object that is gone>");
}

static Type lost_type = {NATIVE_TYPE("gone", Object), .repr = lost_repr};
Object lost_object = IMMORTAL(&lost_type);

void weak_place_add(Value *place, bool *is_lost) {
    Referrers *referrers = ensure_referrers(*place);
    vec_push(&referrers->places, (WeakPlace){place, is_lost});
    release(*place);
}

void weak_place_remove(Value *place) {
    Referrers *referrers = referrers_of(as_object(*place));
    *place = NONE;
    if (!referrers)
        return;
    size_t at = 0;
    while (referrers->places.items[at].place != place)
        at++;
    referrers->places.items[at] = referrers->places.items[--referrers->places.count];
    if (!referrers->places.count && !referrers->references.count)
        forget_target(referrers);
}

static Value make(Type *type, Value target, Value callback) {
    Referrers *referrers = ensure_referrers(target);
    bool shareable = type == &weakref_type && !is_given(callback);
    VEC_EACH (other, &referrers->references)
        if (shareable && (*other)->head.type == type && (*other)->head.refs > 0 &&
            is_null((*other)->callback))
            return retain(value_of(*other));

    Weakref *reference = object_new(type, 0);
    reference->target = as_object(target);
    reference->callback = is_given(callback) ? retain(callback) : NULL_VALUE;
    vec_push(&referrers->references, reference);
    return value_of(reference);
}

Value weakref_new(Value target) {
    return make(&weakref_type, target, NULL_VALUE);
}

Value weakref_target(Value reference) {
    Object *target = ((Weakref *)as_object(reference))->target;
    return target ? value_of(target) : NONE;
}

bool weakrefs_call_program(Object *object) {
    const Referrers *referrers = referrers_of(object);
    VEC_EACH (reference, &referrers->references)
        if (is_programs_callback((*reference)->callback))
            return true;
    return false;
}

void weakrefs_clear(Object *object) {
    Referrers *referrers = referrers_of(object);
    VEC_EACH (weak, &referrers->places) {
        *weak->place = value_of(&lost_object);
        *weak->is_lost = true;
    }
    Values to_call = {0};
    VEC_EACH (reference, &referrers->references) {
        (*reference)->target = NULL;
        if (!is_null((*reference)->callback) && (*reference)->head.refs > 0)
            vec_push(&to_call, retain(value_of(*reference)));
    }
    forget_target(referrers);

    Value interrupted = error_take();
    while (to_call.count) {
        OWNED Value reference = to_call.items[--to_call.count];
        OWNED Value callback = take(&((Weakref *)as_object(reference))->callback);
        if (is_programs_callback(callback)) {
            noticed_deaths++;
            latest_noticed_death = object->type->name;
        }
        release(call(callback, ARGS(reference)));
        report_ignored_error("a weak reference's callback");
    }
    error_restore(interrupted);
    vec_free(&to_call);
}

static void weakref_destroy(Object *object) {
    Weakref *self = (Weakref *)object;
    if (!self->target)
        return;
    Referrers *referrers = referrers_of(self->target);
    size_t kept = 0;
    VEC_EACH (reference, &referrers->references)
        if (*reference != self)
            referrers->references.items[kept++] = *reference;
    referrers->references.count = kept;
    if (!kept && !referrers->places.count)
        forget_target(referrers);
}

static Value weakref_construct(const Value *args) {
    if (!(type_of(args[1])->flags & TYPE_WEAKREFABLE))
        return raise_error(&TypeError, "cannot create weak reference to '%s' object",
                           type_name(args[1]));
    return make(as_object(args[0]), args[1], args[2]);
}

static Value weakref_init(const Value *args) {
    return NONE;
}

static bool use_breaks(void) {
    return trace_breaks(BREAK_NATIVE_CALL, "weakref.ref");
}

static Value weakref_call(Value self, Args args) {
    if (args.count || !is_null(args.names))
        return raise_error(&TypeError, "a weak reference takes no arguments");
    return use_breaks() ? NULL_VALUE : retain(weakref_target(self));
}

static bool weakref_hash(Value value, int64_t *hash) {
    Weakref *self = as_object(value);
    if (use_breaks())
        return false;
    if (!self->is_hashed) {
        if (!self->target)
            return fail(&TypeError, "weak object has gone away");
        OWNED Value target = retain(value_of(self->target));
        self->is_hashed = hash_value(target, &self->hash);
    }
    *hash = self->hash;
    return self->is_hashed;
}

static Value weakref_compare(CompareOp op, Value self, Value other) {
    if ((op != COMPARE_EQ && op != COMPARE_NE) || !is_a(other, &weakref_type))
        return retain(NOT_IMPLEMENTED);
    if (use_breaks())
        return NULL_VALUE;
    OWNED Value a = retain(weakref_target(self));
    OWNED Value b = retain(weakref_target(other));
    if (is_none(a) || is_none(b))
        return bool_of(identical(self, other) == (op == COMPARE_EQ));
    return compare_op(op, a, b);
}

static Value weakref_repr(Value self) {
    if (use_breaks())
        return NULL_VALUE;
    Value target = weakref_target(self);
    if (is_none(target))
        return str_printf("<weakref at %p; dead>", as_object(self));
    return str_printf("<weakref at %p; to '%s' at %p>", as_object(self), type_name(target),
                      as_object(target));
}

Type weakref_type = {
    NATIVE_TYPE("ref", Weakref),
    .module = "weakref",
    .flags = TYPE_SUBCLASSABLE | TYPE_GENERIC,
    .guard = GUARD_TYPE,
    .field_count = 1,
    .destroy = weakref_destroy,
    .repr = weakref_repr,
    .hash = weakref_hash,
    .compare = weakref_compare,
    .call = weakref_call,
    .methods =
        (const NativeDef[]){
            {"__new__", weakref_construct, "cls, object, callback=, /, **kwargs", BREAKS},
            {"__init__", weakref_init, "self, object, callback=, /", PURE},
            {0},
        },
    .properties = (const PropertyDef[]){{FIELD_PROPERTY("__callback__", Weakref, callback)}, {0}},
};
