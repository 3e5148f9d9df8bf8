// Where a trace stops, its frames become effects: a hit updates the real frame, and pushes one more
// for each call that was still in progress.
#include "capture/tracer/trace.h"
#include "interp/object/heap.h"

enum { DEEPEST_SEARCH = 4 };

typedef struct {
    int depth;
    bool found;
} Search;

static void search_for_finalizer(Value *place, void *context) {
    Search *search = context;
    Object *object = is_object(*place) ? as_object(*place) : NULL;
    if (search->found || !object || !(object->flags & OBJECT_TRACED))
        return;
    search->found = object->type->finalize != NULL;
    if (search->depth++ < DEEPEST_SEARCH)
        object_visit(object, search_for_finalizer, search);
    search->depth--;
}

// A variable that nothing reads again is left out, so that its tensor need not be an output of the
// graph. It is kept if the program could notice it going early, as it could a suspended generator.
static bool can_drop(Value v) {
    if (!is_object(v))
        return true;
    Search search = {0};
    search_for_finalizer(&v, &search);
    return (((Object *)as_object(v))->flags & OBJECT_TRACED) && !search.found;
}

static bool is_unchanged(const Frame *frame, uint32_t slot) {
    Value v = frame->slots[slot];
    if (!frame->begins_trace)
        return is_null(v) && slot < stack_base(frame->code);
    const TapeInstruction *load = &trace.entry->tape.code.items[v.ref];
    return v.tag == TAG_HOLE || (v.ref && load->op == TAPE_SLOT && load->number == slot);
}

static void snapshot_frame(const Frame *frame, bool keeps_all, Effects *effects) {
    const Bytecode *bytecode = frame->code->bytecode;
    bool *live = xcalloc(bytecode->variable_count, sizeof *live);
    bytecode_live_variables(bytecode, frame->pc, live);
    if (!frame->begins_trace)
        vec_push(effects, (EntryEffect){EFFECT_ENTER, .target = retain(value_of(frame->code))});

    bool loses_variables = false;
    for (uint32_t slot = 0; slot < frame->top; slot++) {
        uint32_t variable = slot - FIRST_VARIABLE;
        bool is_dead = !keeps_all && variable < bytecode->variable_count && !live[variable] &&
                       bytecode->variables[variable].kind == VARIABLE_LOCAL;
        Value v = is_dead && can_drop(frame->slots[slot]) ? NULL_VALUE : frame->slots[slot];
        loses_variables |= is_null(v) && !is_null(frame->slots[slot]);
        if (!is_unchanged(frame, slot))
            vec_push(effects, (EntryEffect){EFFECT_SLOT, .number = slot, .value = retain(v)});
    }
    for (uint32_t slot = frame->top; frame->begins_trace && slot < trace.real->top; slot++)
        vec_push(effects, (EntryEffect){EFFECT_SLOT, .number = slot});
    vec_push(effects, (EntryEffect){EFFECT_ADVANCE, frame->top, frame->pc,
                                    .loses_variables = loses_variables});
    free(live);
}

void snapshot_frames(const Frame *root, bool keeps_all, Effects *effects) {
    VEC(const Frame *) callees = {0};
    for (const Frame *frame = vm.frame; frame != root; frame = frame->caller)
        vec_push(&callees, frame);
    trace.entry->frames_entered = (uint32_t)callees.count;
    snapshot_frame(root, keeps_all, effects);
    while (callees.count)
        snapshot_frame(callees.items[--callees.count], keeps_all, effects);
    vec_free(&callees);
}
