#include "interp/object/heap.h"

#include "interp/object/dict.h"
#include "interp/object/exception.h"
#include "interp/object/function.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"

// Past this depth, releasing a chain of objects goes on from a queue instead of the C stack.
enum { DEEPEST_RELEASE = 64 };

static inline unsigned values_before(const Type *type) {
    return type->flags & (TYPE_CLASS | TYPE_HAS_DICT) ? 1 + type->slot_count : 0;
}

static inline size_t prefix_size(const Type *type) {
    unsigned values = values_before(type);
    return values || type->field_count || type->visit ? values * sizeof(Value) + sizeof(Link) : 0;
}

static inline void enrol(Object *object, size_t prefix) {
    object->refs = 1;
    if (is_class(object->type))
        object->type->head.refs++;
    if (!prefix)
        return;
    Link *link = link_of(object);
    *link = (Link){collected_objects.previous, &collected_objects};
    link->previous->next = link;
    collected_objects.previous = link;
    collected_count++;
}

ALWAYS_INLINE Object *allocate(Type *type, size_t prefix, size_t size) {
    Object *object = (Object *)((char *)pool_alloc(prefix + size) + prefix);
    object->flags = barriers ? OBJECT_TRACED : eager_call.stamp;
    object->size = size;
    object->type = type;
    enrol(object, prefix);
    return object;
}

void *object_new(Type *type, size_t extra) {
    if (is_tracing() && is_class(type)) // a trace depends on what happens when the object dies
        type_lookup(type, NAME("__del__"));
    Object *object = allocate(type, prefix_size(type), type->size + extra);
    if (type->flags & TYPE_HAS_DICT)
        *dict_place(object) = value_of(allocate(&dict_type, sizeof(Link), sizeof(Dict)));
    return object;
}

ALWAYS_INLINE void visit_places(Object *object, Visit *visit, void *context) {
    const Type *type = object->type;
    for (unsigned i = 0, count = values_before(type); i < count; i++)
        visit(dict_place(object) - i, context);
    for (unsigned i = 0; i < type->field_count; i++)
        visit((Value *)(object + 1) + i, context);
    if (type->visit)
        type->visit(object, visit, context);
}

void object_visit(Object *object, Visit *visit, void *context) {
    visit_places(object, visit, context);
}

static void retain_place(Value *place, void *unused) {
    retain(*place);
}

Object *object_clone(Object *object) {
    size_t prefix = prefix_size(object->type);
    char *block = pool_take(prefix + object->size);
    memcpy(block, (char *)object - prefix, prefix + object->size);
    Object *clone = (Object *)(block + prefix);
    clone->flags = 0;
    enrol(clone, prefix);
    if (clone->type->copy)
        clone->type->copy(clone);
    visit_places(clone, retain_place, NULL);
    return clone;
}

Object *object_clone_contents(Object *object) {
    Object *clone = object_clone(object);
    clone->flags |= OBJECT_FINALIZED;
    for (unsigned i = 0; i < values_before(clone->type); i++)
        release(take(dict_place(clone) - i));
    return clone;
}

void object_swap(Object *a, Object *b) {
    type_dicts_version += a->type == &dict_type && ((Dict *)a)->owning_type;
    char *x = (char *)(a + 1), *y = (char *)(b + 1);
    for (size_t i = 0; i < a->type->size - sizeof(Object); i++) {
        char held = x[i];
        x[i] = y[i];
        y[i] = held;
    }
}

// Lends `__del__`, or returns null.
static Value del_method(Type *type) {
    if (!is_class(type))
        return NULL_VALUE;
    if (!is_tracing())
        return type_lookup(type, NAME("__del__"));
    TracePause pause = trace_pause();
    Value found = del_method(type);
    trace_continue(pause);
    return found;
}

static bool has_del_method(Type *type) {
    return !is_null(del_method(type));
}

static bool needs_finalizing(const Object *object) {
    return object->type->finalize && object->type->needs_finalizing(object);
}

size_t noticed_deaths;
const char *latest_noticed_death;

static bool finalizer_is_programs(Object *object) {
    return needs_finalizing(object) || is_programs_callback(del_method(object->type));
}

bool death_runs_code(Object *object) {
    return (!(object->flags & OBJECT_FINALIZED) && finalizer_is_programs(object)) ||
           ((object->flags & OBJECT_WEAKLY_HELD) && weakrefs_call_program(object));
}

bool object_finalize(Object *object) {
    // What an abandoned or finished trace made never existed, as far as the program can tell.
    bool imaginary = (object->flags & OBJECT_TRACED) && (!is_tracing() || error_is_abort());
    if ((object->flags & OBJECT_FINALIZED) || imaginary)
        return false;
    object->flags |= OBJECT_FINALIZED;
    if (!needs_finalizing(object) && !has_del_method(object->type))
        return false;
    if (!is_tracing() && finalizer_is_programs(object)) {
        noticed_deaths++;
        latest_noticed_death = object->type->name;
    }

    Value interrupted = error_take();
    if (needs_finalizing(object))
        object->type->finalize(value_of(object));
    if (has_del_method(object->type))
        release(call_special(value_of(object), NAME("__del__"), NO_ARGS));
    report_ignored_error("a finalizer");
    error_restore(interrupted);
    return true;
}

static void clear_place(Value *place, void *unused) {
    release(take(place));
}

void object_clear(Object *object) {
    object_visit(object, clear_place, NULL);
}

static void unlink_object(Object *object) {
    Link *link = link_of(object);
    link->previous->next = link->next;
    link->next->previous = link->previous;
    if (--collected_count < fewest_since_collection)
        fewest_since_collection = collected_count;
}

ALWAYS_INLINE void free_object(Object *object, size_t prefix) {
    Type *type = object->type;
    if (prefix)
        visit_places(object, clear_place, NULL);
    if (type->destroy)
        type->destroy(object);
    pool_free((char *)object - prefix, prefix + object->size);
    if (is_class(type))
        release(value_of(type));
}

// Returns whether a finalizer stored the object somewhere.
static bool is_revived(Object *object) {
    object->refs = 1;
    if (!(object->flags & OBJECT_FINALIZED) &&
        (object->type->finalize || has_del_method(object->type)))
        object_finalize(object);
    if (object->refs == 1 && (object->flags & OBJECT_WEAKLY_HELD))
        weakrefs_clear(object);
    return --object->refs > 0;
}

static VEC(Object *) postponed;

static void free_postponed(void) {
    while (postponed.count) {
        Object *object = postponed.items[--postponed.count];
        free_object(object, prefix_size(object->type));
    }
}

void object_destroy(Object *object) {
    static unsigned depth;

    bool is_watched =
        is_class(object->type) || object->type->finalize || (object->flags & OBJECT_WEAKLY_HELD);
    if (is_watched && is_revived(object))
        return;
    size_t prefix = prefix_size(object->type);
    if (!prefix) {
        free_object(object, 0);
        return;
    }
    unlink_object(object);
    if (UNLIKELY(depth == DEEPEST_RELEASE)) {
        vec_push(&postponed, object);
        return;
    }
    depth++;
    free_object(object, prefix);
    if (UNLIKELY(postponed.count) && depth == 1)
        free_postponed();
    depth--;
}
