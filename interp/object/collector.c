// The cycle collector, by trial deletion: take away the references that objects hold to each other,
// and whatever is still counted is held from outside the heap. The rest, unless reachable from
// those, is garbage. It runs only between instructions, and never during a trace.
#include "interp/object/heap.h"

Link collected_objects = {&collected_objects, &collected_objects};
size_t collected_count, fewest_since_collection;
bool collector_enabled = true;

typedef VEC(Object *) Objects;

static void visit_with_class(Object *object, Visit *visit, void *context) {
    object_visit(object, visit, context);
    if (is_class(object->type))
        visit(&(Value){.tag = TAG_OBJECT, .raw.object = &object->type->head}, context);
}

static Objects all_objects(void) {
    Objects all = {0};
    for (Link *link = collected_objects.next; link != &collected_objects; link = link->next)
        vec_push(&all, (Object *)(link + 1));
    return all;
}

static void adjust_count(Value *place, void *amount) {
    if (is_object(*place))
        place->raw.object->refs += *(const int *)amount;
}

static void adjust_all_counts(const Objects *all, int amount) {
    VEC_EACH (object, all)
        visit_with_class(*object, adjust_count, &amount);
}

// Objects with no link are never unmarked, which does no harm: nothing is found through them.
static void reach(Value *place, void *pending) {
    if (!is_object(*place) || (place->raw.object->flags & OBJECT_REACHED))
        return;
    place->raw.object->flags |= OBJECT_REACHED;
    vec_push((Objects *)pending, place->raw.object);
}

static bool is_static(const Object *object) {
    return object->size == 0;
}

// Returns the unreachable objects, each retained.
static Objects find_garbage(void) {
    Objects all = all_objects(), pending = {0}, garbage = {0};
    adjust_all_counts(&all, -1);
    VEC_EACH (object, &all)
        if ((*object)->refs)
            reach(&(Value){.tag = TAG_OBJECT, .raw.object = *object}, &pending);
    adjust_all_counts(&all, 1);

    while (pending.count) {
        Object *object = pending.items[--pending.count];
        if (!is_static(object))
            visit_with_class(object, reach, &pending);
    }
    VEC_EACH (object, &all) {
        if (!((*object)->flags & OBJECT_REACHED)) {
            (*object)->refs++;
            vec_push(&garbage, *object);
        }
        (*object)->flags &= ~OBJECT_REACHED;
    }
    fewest_since_collection = collected_count;
    vec_free(&all);
    vec_free(&pending);
    return garbage;
}

static void release_all(Objects *objects) {
    VEC_EACH (object, objects)
        release(value_of(*object));
    vec_free(objects);
}

// Returns whether Python code may have run, and so revived some of the garbage.
static bool announce_deaths(const Objects *garbage) {
    bool ran = false;
    VEC_EACH (object, garbage) {
        if ((*object)->flags & OBJECT_WEAKLY_HELD) {
            weakrefs_clear(*object);
            ran = true;
        }
    }
    VEC_EACH (object, garbage)
        ran |= object_finalize(*object);
    return ran;
}

size_t collect_cycles(void) {
    static bool collecting;
    if (collecting)
        return 0;
    collecting = true;
    Objects garbage = find_garbage();
    while (announce_deaths(&garbage)) {
        release_all(&garbage);
        garbage = find_garbage();
    }
    size_t count = garbage.count;
    // From here on, nothing may look for a finalizer: an object's class may be garbage too.
    VEC_EACH (object, &garbage)
        (*object)->flags |= OBJECT_FINALIZED;
    VEC_EACH (object, &garbage)
        object_clear(*object);
    release_all(&garbage);
    collecting = false;
    return count;
}

void hide_from_collector(Object *object) {
    Link *link = link_of(object);
    link->previous->next = link->next;
    link->next->previous = link->previous;
    *link = (Link){link, link};
}

void collector_forget_all(void) {
    Objects all = all_objects();
    VEC_EACH (object, &all)
        *link_of(*object) = (Link){0};
    collected_objects = (Link){&collected_objects, &collected_objects};
    vec_free(&all);
}
