#include "capture/expiry.h"

#include "interp/object/dict.h"
#include "interp/object/heap.h"
#include "interp/object/module.h"
#include "interp/object/tuple.h"

// Classes and modules are in cycles, so no program can count on when they go. An entry names no
// dicts but theirs.
static bool may_die_noticeably(Value v) {
    const Type *type = type_of(v);
    return is_object(v) && v.raw.object->size && !is_value_type(type) && !is_type(v) &&
           type != &module_type && type != &code_type && type != &dict_type;
}

static void search(Value *place, void *found) {
    if (may_die_noticeably(*place))
        *(bool *)found = true;
    else if (is_object(*place) && is_value_type(type_of(*place)))
        object_visit(as_object(*place), search, found);
}

static void loosen(Value *place, void *entry);

static void loosen_contents(Object *own, Entry *entry) {
    size_t before = entry->weak_places.count;
    object_visit(own, loosen, entry);
    if (entry->weak_places.count > before)
        hide_from_collector(own);
}

// A trace leaves nothing behind, so an object with one reference is the entry's own.
static void loosen(Value *place, void *context) {
    Entry *entry = context;
    bool matters = false;
    search(place, &matters);
    if (!matters)
        return;
    if (place->raw.object->refs > 1 && is_value_type(type_of(*place)))
        replace(place, value_of(object_clone(as_object(*place))));
    if (place->raw.object->refs == 1) {
        loosen_contents(as_object(*place), entry);
    } else {
        weak_place_add(place, &entry->has_lost_object);
        vec_push(&entry->weak_places, place);
    }
}

void entry_hold_weakly(Entry *entry) {
    VEC_EACH (instruction, &entry->tape.code)
        loosen(&instruction->constant, entry);
    VEC_EACH (effect, &entry->effects) {
        loosen(&effect->key, entry);
        loosen(&effect->sought, entry);
        loosen(&effect->value, entry);
    }
    VEC_EACH (pattern, &entry->template.patterns)
        loosen_contents(pattern->object, entry);
}

void entry_forget_weak_places(Entry *entry) {
    VEC_EACH (place, &entry->weak_places)
        weak_place_remove(*place);
    vec_free(&entry->weak_places);
}

static const Type *redefined_since(Type *type, uint64_t redefinitions) {
    if (!is_class(type))
        return NULL;
    const Tuple *mro = as_tuple(type->mro);
    for (size_t i = 0; i < mro->length; i++)
        if (((const Type *)as_object(mro->items[i]))->redefined_at > redefinitions)
            return as_object(mro->items[i]);
    return redefined_since(type->head.type, redefinitions);
}

const Type *entry_redefined_class(const Entry *entry) {
    const Type *found = NULL;
    VEC_EACH (instruction, &entry->tape.code)
        if (!found && is_type(instruction->constant))
            found = redefined_since(as_object(instruction->constant), entry->redefinitions);
    return found;
}
