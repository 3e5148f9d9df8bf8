// Where a trace stops, its frames become effects: a hit updates the real frame, and pushes one more
// for each call that was still in progress.
#include "capture/tracer/trace.h"
#include "interp/object/heap.h"
#include "interp/object/tensor_object.h"

enum { MOST_OBJECTS_SEARCHED = 4096 };

typedef struct {
    int depth, objects;
    bool found;
} Search;

// What an object from outside holds may differ on the next call, unless it is one of these.
static bool is_inert(Value v) {
    const Type *type = type_of(v);
    return is_exactly(v, &tensor_type) || is_type(v) || (type->flags & TYPE_SHARED);
}

static void search_for_finalizer(Value *place, void *context) {
    enum { DEEPEST = 8 };
    Search *search = context;
    Object *object = is_object(*place) ? as_object(*place) : NULL;
    if (search->found || !object)
        return;
    if (!(object->flags & OBJECT_TRACED)) {
        search->found = !is_inert(*place);
        return;
    }
    search->found = death_runs_code(object) || search->depth == DEEPEST ||
                    search->objects++ == MOST_OBJECTS_SEARCHED;
    search->depth++;
    object_visit(object, search_for_finalizer, search);
    search->depth--;
}

// A frame that is about to return leaves out its variables, so that their tensors need not be
// outputs of the graph; but not those that the program could notice going early. At any other stop
// it keeps them all, since whatever it goes on to call may look at them.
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

static void snapshot_frame(const Frame *frame, Effects *effects) {
    const Bytecode *bytecode = frame->code->bytecode;
    bool returns = current_instruction(frame).opcode == OPCODE_RETURN_VALUE;
    if (!frame->begins_trace)
        vec_push(effects, (EntryEffect){EFFECT_ENTER, .target = retain(value_of(frame->code))});

    bool loses_variables = false;
    for (uint32_t slot = 0; slot < frame->top; slot++) {
        uint32_t variable = slot - FIRST_VARIABLE;
        bool is_dead = returns && variable < bytecode->variable_count &&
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
}

void snapshot_frames(const Frame *root, Effects *effects) {
    VEC(const Frame *) callees = {0};
    for (const Frame *frame = vm.frame; frame != root; frame = frame->caller)
        vec_push(&callees, frame);
    trace.entry->frames_entered = (uint32_t)callees.count;
    snapshot_frame(root, effects);
    while (callees.count)
        snapshot_frame(callees.items[--callees.count], effects);
    vec_free(&callees);
}
