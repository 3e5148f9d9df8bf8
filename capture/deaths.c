#include "capture/deaths.h"

#include "interp/object/dict.h"
#include "interp/object/heap.h"
#include "interp/object/protocol.h"

typedef struct {
    Value *place;
    Object *object;
} Taken;

// No Python code runs during a trial, so one set of these serves them all.
static VEC(Object *) raised, dying, unvisited;
static VEC(Taken) taken;

// It empties the place, so that no reference is given up twice.
static void lower(Value *place, void *unused) {
    if (!is_object(*place))
        return;
    Object *object = as_object(take(place));
    vec_push(&taken, (Taken){place, object});
    if (--object->refs == 0)
        vec_push(&dying, object);
}

static void put_back(void) {
    VEC_EACH (it, &taken)
        *it->place = retain(value_of(it->object));
    VEC_EACH (object, &raised)
        (*object)->refs--;
    raised.count = taken.count = dying.count = 0;
}

// A hole with no ref stands for a clone, which does not exist yet.
static Value known_value(Value v, const Value *registers) {
    return v.tag == TAG_HOLE ? registers[v.ref] : v;
}

typedef struct {
    const Entry *entry;
    const Value *registers;
    bool *is_void;    // for each effect: its target dies, and so holds nothing after all
    bool *is_reached; // for each pattern
} Stores;

static void raise_count(Value *place, void *context) {
    const Stores *stores = context;
    Value v = known_value(*place, stores->registers);
    if (is_object(v)) {
        vec_push(&raised, as_object(retain(v)));
    } else if (place->tag == TAG_HOLE && !place->ref && !stores->is_reached[place->raw.i]) {
        stores->is_reached[place->raw.i] = true;
        vec_push(&unvisited, stores->entry->template.patterns.items[place->raw.i].object);
    }
}

static void raise_stored(Stores *stores) {
    const Entry *entry = stores->entry;
    memset(stores->is_reached, 0, entry->template.patterns.count);
    for (size_t i = 0; i < entry->effects.count; i++)
        if (!stores->is_void[i])
            raise_count(&entry->effects.items[i].value, stores);
    while (unvisited.count)
        object_visit(unvisited.items[--unvisited.count], raise_count, stores);
}

static void lower_displaced_key(const Dict *dict, const EntryEffect *effect) {
    DictEntry *found = is_null(effect->sought)
                           ? NULL
                           : (DictEntry *)dict_probe(dict, effect->sought, effect->number);
    if (found)
        lower(&found->value, NULL);
    if (found && is_null(effect->value))
        lower(&found->key, NULL);
}

// The frames come first among the effects, and only the first of them is there already.
// A rewriting leaves the target's attributes where they are.
static void lower_contents(Object *target) {
    for (unsigned i = 0; i < target->type->field_count; i++)
        lower((Value *)(target + 1) + i, NULL);
    if (target->type->visit)
        target->type->visit(target, lower, NULL);
}

static void lower_displaced(const Entry *entry, const Value *registers) {
    Frame *frame = vm.frame;
    VEC_EACH (effect, &entry->effects) {
        Object *target = as_object(known_value(effect->target, registers));
        if (effect->kind == EFFECT_ADVANCE)
            frame = NULL;
        else if (effect->kind == EFFECT_SLOT && frame && effect->number < frame->top)
            lower(&frame->slots[effect->number], NULL);
        else if (effect->kind == EFFECT_FIELD)
            lower((Value *)((char *)target + effect->number), NULL);
        else if (effect->kind == EFFECT_KEY)
            lower_displaced_key((Dict *)target, effect);
        else if (effect->kind == EFFECT_REWRITE)
            lower_contents(target);
    }
}

typedef enum { FINALIZES, HARMLESS, UNDECIDED } Verdict;

static Verdict follow_deaths(size_t most) {
    while (dying.count) {
        Object *object = dying.items[--dying.count];
        if (death_runs_code(object))
            return FINALIZES;
        if (!most--)
            return UNDECIDED;
        object_visit(object, lower, NULL);
    }
    return HARMLESS;
}

// Returns whether any more effects turn out to be void.
static bool mark_void(const Stores *stores) {
    bool found = false;
    for (size_t i = 0; i < stores->entry->effects.count; i++) {
        Value target = known_value(stores->entry->effects.items[i].target, stores->registers);
        if (is_object(target) && !target.raw.object->refs && !stores->is_void[i])
            found = stores->is_void[i] = true;
    }
    return found;
}

// Whether the entry makes an object with clean-up that is not among those reached, if any are
// given.
static bool makes_mortal(const Template *template, const bool *is_reached) {
    for (size_t i = 0; i < template->patterns.count; i++)
        if (!(is_reached && is_reached[i]) && death_runs_code(template->patterns.items[i].object))
            return true;
    return false;
}

static Verdict try_in_full(const Entry *entry, const Value *registers) {
    bool *marks = xcalloc(entry->effects.count + entry->template.patterns.count, sizeof *marks);
    Stores stores = {entry, registers, marks, marks + entry->effects.count};
    Verdict verdict = UNDECIDED;
    while (verdict == UNDECIDED) {
        raise_stored(&stores);
        lower_displaced(entry, registers);
        verdict = follow_deaths(SIZE_MAX);
        if (verdict == HARMLESS && mark_void(&stores))
            verdict = UNDECIDED;
        put_back();
    }
    if (makes_mortal(&entry->template, stores.is_reached)) // only what dies would hold it
        verdict = FINALIZES;
    free(marks);
    return verdict;
}

// Most entries displace little, and are harmless even if nothing that they store is counted.
bool entry_would_finalize(const Entry *entry, const Value *registers) {
    enum { FEW_DEATHS = 32 };
    lower_displaced(entry, registers);
    bool may_lose_own = dying.count && makes_mortal(&entry->template, NULL);
    Verdict verdict = may_lose_own ? UNDECIDED : follow_deaths(FEW_DEATHS);
    put_back();
    return verdict != HARMLESS && try_in_full(entry, registers) == FINALIZES;
}
