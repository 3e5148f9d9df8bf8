// The write barriers, and rolling the writes back.
//
// Setting a field, appending to a list and setting a plain key depend on nothing that the object
// holds, and a hit repeats just those. Any other change loads all the contents, and a hit replaces
// them whole.
#include "capture/observer.h"
#include "capture/tracer/trace.h"
#include "interp/object/dict.h"
#include "interp/object/heap.h"
#include "interp/object/int.h"
#include "interp/object/protocol.h"

void write_field(Object *owner, Value *field) {
    Outside *record = outside_record(owner);
    NOTIFY(changing, &(Change){EFFECT_FIELD, owner, field});
    VEC_EACH (write, &record->fields)
        if (write->place == field)
            return;
    vec_push(&record->fields, (FieldWrite){field, retain(*field)});
}

static Outside *set_aside(void *object) {
    Outside *record = outside_record(object);
    if (!record->before)
        record->before = object_clone_contents(object);
    return record;
}

void write_list_end(List *list) {
    set_aside(list);
    NOTIFY(changing, &(Change){EFFECT_APPEND, &list->head});
}

// The dict is about to let go of the value, which must then be free to die.
static void forget_value(KeyWrite *write) {
    if (!is_null(write->value))
        replace(&write->value, NONE);
}

// Only the last value of a key matters, unless the key was deleted in between, which moves it.
void write_dict_key(Dict *dict, Value key, Value value) {
    Outside *record = set_aside(dict);
    NOTIFY(changing, &(Change){EFFECT_KEY, &dict->head, .key = key, .value = value});
    if (record->is_rewritten)
        return;
    if (is_null(record->key_index))
        record->key_index = dict_new();
    Value place = dict_get(as_object(record->key_index), key);
    KeyWrite *earlier = is_null(place) ? NULL : &record->keys.items[int_value(place)];
    if (earlier && !is_null(earlier->value) && !is_null(value)) {
        replace(&earlier->value, retain(value));
        return;
    }
    KeyWrite write = {retain(key), retain(value), earlier ? NULL_VALUE : constant_copy(key)};
    hash_value(key, &write.hash);
    if (earlier)
        forget_value(earlier);
    dict_set(as_object(record->key_index), key, int_of((int64_t)record->keys.count));
    vec_push(&record->keys, write);
}

// A load lends the same object with a ref, so storing it back leaves the counts as they were.
static void load_all_items(List *list) {
    for (size_t i = 0, length = list_length(list); i < length; i++)
        list->private_items.items[i] = list_item(list, i);
}

static void load_all_values(Dict *dict) {
    Value key, value;
    for (size_t at = 0; dict_next(dict, &at, &key, &value);)
        dict->private_table.entries[at - 1].value = value;
}

void rewrite_object(Object *object) {
    Outside *record = set_aside(object);
    NOTIFY(changing, &(Change){EFFECT_REWRITE, object});
    if (record->is_rewritten)
        return;
    if (is_list(value_of(object)))
        load_all_items((List *)object);
    else if (is_dict(value_of(object)))
        load_all_values((Dict *)object);
    record->is_rewritten = true;
    VEC_EACH (write, &record->keys)
        forget_value(write);
}

static bool is_written(const Outside *record) {
    return record->before || record->fields.count;
}

// Only objects of one layout can be mistaken for each other, since every type is guarded.
static void guard_apart(const Type *layout) {
    Crowd *crowd = xcalloc(1, sizeof *crowd + HASH_COUNT(trace.outside) * sizeof(Ref));
    for (int written = 1; written >= 0; written--) {
        for (const Outside *record = trace.outside; record; record = record->hh.next)
            if (native_of(record->object->type) == layout && is_written(record) == written)
                crowd->refs[crowd->count++] = record->ref;
        crowd->written = written ? crowd->count : crowd->written;
    }
    if (crowd->count > 1)
        trace_guard((TapeInstruction){TAPE_GUARD_APART, crowd->refs[0], .details = crowd});
    else
        free(crowd);
}

static void guard_written_objects(void) {
    VEC(const Type *) layouts = {0};
    for (const Outside *record = trace.outside; record; record = record->hh.next) {
        const Type *layout = native_of(record->object->type);
        bool is_pending = is_written(record);
        VEC_EACH (done, &layouts)
            is_pending &= *done != layout;
        if (is_pending) {
            vec_push(&layouts, layout);
            guard_apart(layout);
        }
    }
    vec_free(&layouts);
}

static void add_effect(Effects *effects, const Outside *record, EntryEffect effect) {
    if (!effects)
        return;
    effect.target = retain(value_of(record->object));
    effect.target.ref = record->ref;
    retain(effect.key);
    retain(effect.sought);
    retain(effect.value);
    vec_push(effects, effect);
}

static void roll_back_contents(Outside *record, Effects *effects) {
    // After the swap, the copy has the contents as the trace left them.
    Object *after = record->before;
    object_swap(record->object, after);
    after->flags |= OBJECT_TRACED;
    if (record->is_rewritten) {
        add_effect(effects, record, (EntryEffect){EFFECT_REWRITE, .value = value_of(after)});
    } else if (is_list(value_of(after))) {
        const Values *items = &((List *)after)->private_items;
        for (size_t i = ((List *)record->object)->private_items.count; i < items->count; i++)
            add_effect(effects, record, (EntryEffect){EFFECT_APPEND, .value = items->items[i]});
    } else {
        VEC_EACH (write, &record->keys)
            add_effect(effects, record,
                       (EntryEffect){EFFECT_KEY, .number = write->hash, .key = write->key,
                                     .value = write->value, .sought = write->sought});
    }
    release(value_of(after));
}

void roll_back(Effects *effects) {
    if (effects)
        guard_written_objects();
    type_dicts_version++;
    for (Outside *record = trace.outside; record; record = record->hh.next) {
        if (record->before)
            roll_back_contents(record, effects);
        VEC_EACH (write, &record->fields) {
            int64_t offset = (char *)write->place - (char *)record->object;
            add_effect(effects, record,
                       (EntryEffect){EFFECT_FIELD, .number = offset, .value = *write->place});
            replace(write->place, write->before);
        }
        VEC_EACH (write, &record->keys) {
            release(write->key);
            release(write->sought);
            release(write->value);
        }
        release(record->key_index);
        vec_free(&record->fields);
        vec_free(&record->keys);
    }
}
