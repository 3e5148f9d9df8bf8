#include "src/check/variations.h"

#include <uthash.h>

#include "capture/cache.h"
#include "capture/observer.h"
#include "interp/object/frameworks.h"
#include "interp/object/str.h"
#include "interp/object/tensor_object.h"
#include "interp/tensor/tensor.h"
#include "src/shared/formats/places.h"

// How an entry relies on a value, the loosest first.
typedef enum { UNUSED, BY_TYPE, BY_NUMBER, BY_VALUE, BY_STRUCTURE } Reliance;

// What is known of an entry, by its address. A new entry there replaces it.
typedef struct {
    const Entry *entry;
    uint64_t path; // a hash of the user's instructions that it covers
    bool is_replaced;
    UT_hash_handle hh;
} Record;

// An entry that the pending miss did not fit.
typedef struct {
    Record *record;
    json_t *differences; // a Reliance for each value
} Misfit;

static VEC(Variation *) variations;
static Record *records;
static VEC(Misfit) misfits;
static uint64_t path;

Variation *current_variation(void) {
    Position here = current_position();
    const char *function = qualified_function(here);
    VEC_EACH (known, &variations)
        if ((*known)->position.file == here.file &&
            strcmp(qualified_function((*known)->position), function) == 0)
            return *known;
    vec_push(&variations, xmemdup(&(Variation){here, json_object()}, sizeof(Variation)));
    return vec_last(&variations);
}

static Record *record_of(const Entry *entry) {
    Record *record = NULL;
    HASH_FIND_PTR(records, &entry, record);
    if (!record) {
        record = xmemdup(&(Record){entry}, sizeof *record);
        HASH_ADD_PTR(records, entry, record);
    }
    return record;
}

// Naming values

static Reliance reliance_on(const json_t *set, const char *name) {
    return (Reliance)json_integer_value(json_object_get(set, name));
}

// Whether it loads an underscored attribute of which the user's file says nothing.
static bool is_librarys_secret(const Tape *tape, Ref ref) {
    const TapeInstruction *load = &tape->code.items[ref];
    if (load->op != TAPE_KEY || !is_str(load->constant) || is_member_table(load->constant) ||
        tape->notes.items[load->a].keys != KEYS_ARE_ATTRIBUTES ||
        tape->code.items[load->a].op != TAPE_FIELD)
        return false;
    const char *name = str_text(load->constant);
    if (*name != '_' || strstr(name, "__"))
        return false;
    const Source *source = source_at(tape->notes.items[ref].position);
    return !memmem(source->text, source->size, name, strlen(name));
}

// The object, such as an optimizer, in whose private state `ref` lies; or 0.
static Ref holder_of(const Tape *tape, Ref ref) {
    Ref keeper = 0;
    for (; ref; ref = tape->code.items[ref].a)
        if (is_librarys_secret(tape, ref))
            keeper = tape->code.items[tape->code.items[ref].a].a;
    return keeper;
}

enum { NO_AXIS = -1 };

// What follows this in a value's name tells it from others, but is never stored.
static const char PRIVATE[] = "\1";

static void add_load(json_t *set, const Tape *tape, Ref ref, int axis, Reliance reliance) {
    Buffer name = {0};
    Ref keeper = holder_of(tape, ref);
    if (keeper) {
        tape_describe_family(tape, keeper, &name);
        buffer_add_text(&name, PRIVATE);
    }
    tape_describe_family(tape, ref, &name);
    if (axis != NO_AXIS)
        buffer_printf(&name, ".shape[%d]", axis);
    json_t *valid = json_text(buffer_text(&name));
    if (reliance > reliance_on(set, json_string_value(valid)))
        json_object_set_new(set, json_string_value(valid), json_integer(reliance));
    json_decref(valid);
    vec_free(&name);
}

// Arithmetic has no name of its own. Its operands are symbolic, so an earlier miss has named them.
static void add_value(json_t *set, const Tape *tape, Ref ref, Reliance reliance) {
    const TapeInstruction *it = &tape->code.items[ref];
    if (it->op == TAPE_DIM)
        add_load(set, tape, it->a, (int)it->number, reliance);
    else if (ref && !it->phase && it->op != TAPE_BINARY && it->op != TAPE_APPLY)
        add_load(set, tape, ref, NO_AXIS, reliance);
}

static Reliance reliance_of(const TapeInstruction *guard) {
    return guard->op != TAPE_GUARD_VALUE                             ? BY_STRUCTURE
           : is_number(guard->constant) && !is_bool(guard->constant) ? BY_NUMBER
                                                                     : BY_VALUE;
}

// Comparing

static void add_sizes_that_differ(json_t *set, const Tape *tape, const TapeInstruction *guard,
                                  const Tensor *tensor) {
    const ExpectedShape *shape = guard->details;
    for (int axis = 0; axis < shape->rank && axis < tensor->layout.rank; axis++)
        if (shape->sizes[axis] != ANY_SIZE &&
            shape->sizes[axis] != tensor->layout.shape[axis].unguarded)
            add_load(set, tape, guard->a, axis, BY_NUMBER);
}

// Whether what follows may still look into the operand of this guard, although it has failed.
static bool leaves_operand_safe(const TapeInstruction *guard) {
    return guard->op == TAPE_GUARD_TENSOR || guard->op == TAPE_GUARD_COMPARE ||
           guard->op == TAPE_GUARD_ALIAS || (guard->op == TAPE_GUARD_IDENTITY && guard->outcome);
}

// Runs the whole tape, leaving out what depends on a guard that failed. The key "" stands for a
// difference that is no one value's.
static json_t *differences_from(const Tape *tape, const Frame *frame) {
    json_t *set = json_object();
    Value *registers = xcalloc(tape->code.count, sizeof *registers);
    bool *is_lost = xcalloc(tape->code.count, sizeof *is_lost), has_failed = false;
    for (Ref ref = 1; ref < tape->code.count; ref++) {
        const TapeInstruction *it = &tape->code.items[ref];
        is_lost[ref] =
            it->phase || is_lost[it->a] || is_lost[it->b] ||
            (it->op == TAPE_GUARD_APART && has_failed) ||
            (it->op == TAPE_DIM && it->number >= as_tensor(registers[it->a])->layout.rank);
        if (!is_lost[ref] && it->op == TAPE_GUARD_SHAPE) // the rank may differ too
            add_sizes_that_differ(set, tape, it, as_tensor(registers[it->a]));
        if (is_lost[ref] || it->op == TAPE_GUARD_SHAPE || tape_run_one(tape, ref, frame, registers))
            continue;
        is_lost[ref] = has_failed = true;
        is_lost[it->a] = it->a && !leaves_operand_safe(it);
        if (it->op == TAPE_GUARD_COMPARE || it->op == TAPE_GUARD_APART || it->op == TAPE_BINARY ||
            it->op == TAPE_APPLY)
            json_object_set_new(set, "", json_integer(BY_STRUCTURE));
        else
            add_value(set, tape, it->a, reliance_of(it));
    }
    free(is_lost);
    free(registers);
    return set;
}

// All that a tape loads, and which of that it pins.
static json_t *reliances_of(const Tape *tape) {
    json_t *set = json_object();
    VEC_EACH (it, &tape->code) {
        if (it->op == TAPE_GUARD_SHAPE) {
            const ExpectedShape *shape = it->details;
            for (int axis = 0; axis < shape->rank; axis++)
                add_load(set, tape, it->a, axis,
                         shape->sizes[axis] == ANY_SIZE ? BY_TYPE : BY_NUMBER);
        } else if (it->op == TAPE_GUARD_VALUE) {
            add_value(set, tape, it->a, reliance_of(it));
        } else if (it->op < TAPE_GUARD_TYPE) {
            add_value(set, tape, (Ref)(it - tape->code.items), BY_TYPE);
        }
    }
    return set;
}

static void note_miss(const Miss *miss, const Frame *frame) {
    VEC_EACH (entry, &cache_line(frame)->entries)
        vec_push(&misfits, (Misfit){record_of(*entry), differences_from(&(*entry)->tape, frame)});
}

// Adds the differences that matter to the new entry too. Returns whether all are in numbers that
// it has made symbolic.
static bool add_differences(Variation *variation, json_t *differences, const json_t *reliances) {
    bool is_generalized = json_object_size(differences) > 0;
    for (void *at = json_object_iter(differences); at;
         at = json_object_iter_next(differences, at)) {
        const char *name = json_object_iter_key(at);
        Reliance before = reliance_on(differences, name), now = reliance_on(reliances, name);
        is_generalized &= before == BY_NUMBER && now == BY_TYPE;
        if (now != UNUSED && !(before == BY_VALUE && now == BY_TYPE))
            json_object_setn_new(variation->values, name, strcspn(name, PRIVATE), json_null());
    }
    return is_generalized;
}

static void note_translation(const Entry *entry, const Frame *frame) {
    Record *own = record_of(entry);
    own->path = path;
    own->is_replaced = false;
    if (!misfits.count)
        return;
    Variation *variation = current_variation();
    json_t *reliances = reliances_of(&entry->tape);
    bool replaces = false;
    VEC_EACH (misfit, &misfits) {
        if (add_differences(variation, misfit->differences, reliances) && !replaces &&
            misfit->record->path == path && !misfit->record->is_replaced)
            replaces = misfit->record->is_replaced = true;
        json_decref(misfit->differences);
    }
    variation->count += !replaces;
    misfits.count = 0;
    json_decref(reliances);
}

static void begin_path(const Frame *frame) {
    path = 0;
}

static void extend_path(const Frame *frame) {
    if (!is_library(frame->code))
        path = (path ^ frame->pc) * 0x100000001B3 + 1;
}

void variations_start(void) {
    static Observer observer = {.missed = note_miss,
                                .trace_began = begin_path,
                                .tracing = extend_path,
                                .translated = note_translation};
    observe(&observer);
}
