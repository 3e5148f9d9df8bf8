#include "capture/agreement/likeness.h"

#include <math.h>

#include "interp/base/arena.h"
#include "interp/object/class.h"
#include "interp/object/heap.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tensor_object.h"
#include "interp/object/tuple.h"
#include "interp/tensor/bases.h"
#include "interp/tensor/compare.h"
#include "interp/tensor/conventions.h"

// How the user would refer to a place. It is spelt out only if the place differs.
typedef struct Path Path;
struct Path {
    const Path *parent;
    const char *name;     // a variable or an attribute; or else
    const Object *object; // one from outside; or else
    Value key;            // a key or an index
    bool holds_attributes;
    Position position;
};

// Two values or two histories that are yet to be compared.
typedef struct {
    const Path *path;
    Value captured, eager;
    const History *histories[2];
    uint64_t turns[2]; // at which a backward pass would hand each history a gradient this way
} Task;

// A way by which a gradient reaches a history.
typedef struct {
    const Path *path;
    const History *eager;
    uint64_t captured_turn, eager_turn;
} Inflow;

typedef struct {
    const Path *path;
    const Tensor *captured, *eager;
} SavedPair;

// Each side of a pair has one of these, which names the other.
typedef struct {
    const void *own, *partner;
    bool has_same_bytes; // of storages
    bool is_private;     // only saved tensors lead to it
    UT_hash_handle hh;
} Pairing;

typedef struct {
    const Outcomes *outcomes;
    VEC(Task) tasks;
    VEC(SavedPair) saved;
    VEC(Inflow) inflows;
    Pairing *pairings;
    bool is_private; // of the pairings from now on
    Arena arena;
    Difference difference;
} Walk;

// Describing.

static void add_value(Buffer *out, Value v) {
    enum { LONGEST_SHOWN = 60 };
    bool is_plain = !is_null(v) && (!is_object(v) || is_exactly(v, &str_type));
    OWNED Value text = is_plain ? to_repr(v) : NULL_VALUE;
    if (is_null(v))
        buffer_add_text(out, "unset");
    else if (!is_null(text) && strlen(str_text(text)) <= LONGEST_SHOWN)
        buffer_add_text(out, str_text(text));
    else
        buffer_printf(out, "a %s", type_name(v));
}

// The load that gave an object from outside, or 0.
static Ref ref_of(const Outcomes *outcomes, const Object *object) {
    for (Ref ref = 1; ref < outcomes->tape->code.count; ref++)
        if (is_object(outcomes->registers[ref]) && outcomes->registers[ref].raw.object == object)
            return ref;
    return 0;
}

// These return how the keys of what they have named should read.
static KeyStyle add_outside_name(const Outcomes *outcomes, const Object *object, Buffer *out) {
    const Tape *tape = outcomes->tape;
    Ref ref = ref_of(outcomes, object);
    const TapeNote *note = &tape->notes.items[ref];
    if (!ref)
        buffer_printf(out, "<a %s>", object->type->name);
    else if (note->keys != KEYS_ARE_VARIABLES)
        tape_describe(
            tape, note->keys == KEYS_ARE_ATTRIBUTES && !note->name ? tape->code.items[ref].a : ref,
            out);
    return ref ? note->keys : KEYS_ARE_ITEMS;
}

static KeyStyle add_path(const Walk *walk, const Path *path, int room, Buffer *out) {
    KeyStyle keys = KEYS_ARE_ITEMS;
    if (path->parent && room)
        keys = add_path(walk, path->parent, room - 1, out);
    else if (path->parent)
        buffer_add_text(out, "...");
    if (path->object)
        return add_outside_name(walk->outcomes, path->object, out);
    if (path->name) {
        buffer_printf(out, "%s%s", path->parent ? "." : "", path->name);
    } else if (keys != KEYS_ARE_ITEMS && is_exactly(path->key, &str_type)) {
        buffer_printf(out, "%s%s", keys == KEYS_ARE_ATTRIBUTES ? "." : "", str_text(path->key));
    } else if (!is_null(path->key)) {
        buffer_add_char(out, '[');
        add_value(out, path->key);
        buffer_add_char(out, ']');
    }
    return path->holds_attributes ? KEYS_ARE_ATTRIBUTES : KEYS_ARE_ITEMS;
}

// Consumes `how`, and returns false.
static bool differ(Walk *walk, const Path *path, char *how) {
    enum { MOST_STEPS_SHOWN = 12 };
    Buffer text = {0};
    add_path(walk, path, MOST_STEPS_SHOWN, &text);
    buffer_printf(&text, " %s", how);
    free(how);
    walk->difference = (Difference){buffer_take(&text), path->position};
    return false;
}

static bool values_differ(Walk *walk, const Path *path, const char *verb, Value a, Value b) {
    Buffer how = {0};
    buffer_printf(&how, "%s ", verb);
    add_value(&how, a);
    buffer_add_text(&how, " when captured, but ");
    add_value(&how, b);
    buffer_add_text(&how, " when eager");
    return differ(walk, path, buffer_take(&how));
}

static bool counts_agree(Walk *walk, const Path *path, const char *verb, uint64_t a, uint64_t b) {
    return a == b || values_differ(walk, path, verb, int_of((int64_t)a), int_of((int64_t)b));
}

static bool is_shared_alike(Walk *walk, const Path *path, bool is_alike, const char *what) {
    return is_alike || differ(walk, path, xformat("shares %s differently when captured", what));
}

// Pairing off.

static const Path *extend(Walk *walk, const Path *parent, Path step) {
    step.parent = parent;
    step.position = parent ? parent->position : step.position;
    return arena_copy(&walk->arena, &step, sizeof step);
}

static Pairing *find_pairing(const Walk *walk, const void *own) {
    Pairing *pairing = NULL;
    HASH_FIND_PTR(walk->pairings, &own, pairing);
    return pairing;
}

static Pairing *add_pairing(Walk *walk, const void *own, const void *partner) {
    Pairing *pairing = arena_copy(
        &walk->arena, &(Pairing){own, partner, .is_private = walk->is_private}, sizeof *pairing);
    HASH_ADD_PTR(walk->pairings, own, pairing);
    return pairing;
}

// Returns NULL if either has another partner already.
static Pairing *pair_off(Walk *walk, const void *captured, const void *eager, bool *is_new) {
    Pairing *pairing = find_pairing(walk, eager);
    *is_new = !pairing && !find_pairing(walk, captured);
    if (!*is_new)
        return pairing && pairing->partner == captured ? pairing : NULL;
    add_pairing(walk, captured, eager);
    return add_pairing(walk, eager, captured);
}

static void queue(Walk *walk, const Path *parent, Path step, Value captured, Value eager) {
    if (!value_same(captured, eager))
        vec_push(&walk->tasks, (Task){extend(walk, parent, step), captured, eager});
}

// Tensors.

char *describe_tensor_difference(const Tensor *captured, const Tensor *eager) {
    Shape shape = tensor_shape(captured), eager_shape = tensor_shape(eager);
    if (captured->dtype != eager->dtype || !shape_equal(&shape, &eager_shape))
        return xformat("is %s%s when captured, but %s%s when eager", dtype_name(captured->dtype),
                       shape_text(&shape).text, dtype_name(eager->dtype),
                       shape_text(&eager_shape).text);
    Mismatches found;
    if (tensors_agree(captured, eager, NULL, &found))
        return NULL;
    Buffer how = {0};
    buffer_printf(&how, "differs in %ld of %ld elements; the first", (long)found.count,
                  (long)found.elements);
    buffer_add_text(&how, shape.rank ? ", at " : "");
    tensor_print_index(captured, found.first[0], &how);
    buffer_add_text(&how, shape.rank ? ", is " : " is ");
    tensor_print_element(captured, found.first[0], &how);
    buffer_add_text(&how, " when captured, but ");
    tensor_print_element(eager, found.first[0], &how);
    buffer_add_text(&how, " when eager");
    return buffer_take(&how);
}

static bool elements_agree(Walk *walk, const Path *path, const Tensor *a, const Tensor *b) {
    char *how = describe_tensor_difference(a, b);
    if (!how)
        return true;
    differ(walk, path, how);
    walk->difference.elements = a->storage->data;
    return false;
}

static bool are_laid_out_alike(const Layout *a, const Layout *b) {
    bool alike = a->rank == b->rank && a->offset.unguarded == b->offset.unguarded;
    for (int axis = 0; alike && axis < a->rank; axis++)
        alike = a->shape[axis].unguarded == b->shape[axis].unguarded &&
                a->strides[axis].unguarded == b->strides[axis].unguarded;
    return alike;
}

// Many views may lead to one storage, so the storages are compared first, and once.
static bool views_agree(Walk *walk, const Path *path, const Tensor *a, const Tensor *b) {
    if (!a || !b)
        return a == b ||
               differ(walk, path, xformat("is None only when %s", a ? "eager" : "captured"));
    const Storage *x = a->storage, *y = b->storage;
    const Journal *journal = walk->outcomes->journal;
    bool has_same_bytes = x == y, is_new;
    if (x != y) {
        Pairing *pairing = pair_off(walk, x, y, &is_new);
        if (!is_shared_alike(walk, path,
                             pairing && !journal_find(journal, x) && !journal_find(journal, y),
                             "its memory"))
            return false;
        if (is_new)
            pairing->has_same_bytes = x->bytes == y->bytes && !memcmp(x->data, y->data, x->bytes);
        has_same_bytes = pairing->has_same_bytes;
    }
    return (has_same_bytes && a->dtype == b->dtype && are_laid_out_alike(&a->layout, &b->layout)) ||
           elements_agree(walk, path, a, b);
}

static bool autograd_agrees(Walk *walk, const Path *path, const Tensor *captured,
                            const History *history, bool needs_gradient) {
    if (captured->history != history)
        vec_push(&walk->tasks, (Task){path, .histories = {captured->history, history},
                                      .turns = {UINT64_MAX, UINT64_MAX}});
    return captured->needs_gradient == needs_gradient ||
           values_differ(walk, extend(walk, path, (Path){.name = conventions.gradient_flag}), "is",
                         bool_of(needs_gradient != conventions.flag_if_needed),
                         bool_of(needs_gradient == conventions.flag_if_needed));
}

// A base from outside is a change of its own.
static bool bases_agree(Walk *walk, const Path *owner, const Tensor *captured,
                        const Tensor *eager) {
    const Tensor *a = tensor_base(captured), *b = tensor_base(eager);
    if (captured == eager || (a == b && captured->origin == eager->origin))
        return true;
    const Path *path = extend(walk, owner, (Path){.name = "_base"});
    if (!a || !b || captured->origin != eager->origin ||
        view_is_stale(captured) != view_is_stale(eager))
        return differ(walk, path, xstrdup("is another when captured"));
    return autograd_agrees(walk, path, a, b->history, b->needs_gradient);
}

// If both have the gradient that there was before, the journal has that as a change of its own.
static bool grads_agree(Walk *walk, const Path *owner, const History *captured, const Tensor *grad,
                        GradFate fate) {
    const Path *path = extend(walk, owner, (Path){.name = "grad"});
    if (captured->step.grad_fate != fate)
        return differ(walk, path, xstrdup("is cleared in another way when captured"));
    return views_agree(walk, path, captured->grad, grad) &&
           (!grad || captured->grad == grad ||
            autograd_agrees(walk, path, captured->grad, grad->history, grad->needs_gradient));
}

// Histories.

// Whether the step hands its gradient on with the same elements. A trace copies and broadcasts for
// all sizes, so it has such steps where an eager run of some sizes needs none.
static bool is_idle(const History *history) {
    const HistoryStep *step = &history->step;
    if (history->hook || history->grad || step->retention)
        return false;
    if (step->kind == STEP_EXPAND)
        return dim_equal(layout_count(&step->region), shape_count(&step->shape));
    return step->kind == STEP_RESHAPE ||
           (step->kind == STEP_OP && step->op == OP_CAST && step->dtype == step->result_dtype);
}

// The largest comes first: a pass takes the youngest history, and its operands in order.
static uint64_t turn_of(const History *history, int operand) {
    return history->birth * MAX_OPERANDS + (uint64_t)(MAX_OPERANDS - 1 - operand);
}

static const History *past_idle_steps(const History *history, uint64_t first, uint64_t *turn) {
    for (; history && history->birth >= first && is_idle(history); history = history->inputs[0])
        *turn = turn_of(history, 0);
    return history;
}

static bool are_same_region(const Layout *a, const Layout *b) {
    if (dim_is(layout_count(a), 0) && dim_is(layout_count(b), 0))
        return true;
    bool same = a->rank == b->rank && dim_equal(a->offset, b->offset);
    for (int axis = 0; same && axis < a->rank; axis++)
        same = dim_equal(a->shape[axis], b->shape[axis]) &&
               (dim_is(a->shape[axis], 1) || dim_equal(a->strides[axis], b->strides[axis]));
    return same;
}

static bool are_same_step(const HistoryStep *a, const HistoryStep *b) {
    return a->kind == b->kind && a->op == b->op && a->dtype == b->dtype &&
           a->result_dtype == b->result_dtype && shape_equal(&a->shape, &b->shape) &&
           are_same_region(&a->region, &b->region) &&
           !memcmp(a->order, b->order, sizeof a->order) && a->retention == b->retention &&
           a->packed == b->packed && a->is_spent == b->is_spent && a->is_unsure == b->is_unsure;
}

static bool is_overwritten(const Saved *saved) {
    return saved->tensor && saved->tensor->storage->version - saved->version >= QUIET_WRITE;
}

static bool histories_agree(Walk *walk, Task task) {
    const Path *path = task.path;
    uint64_t first = walk->outcomes->first_birth;
    const History *a = past_idle_steps(task.histories[0], first, &task.turns[0]);
    const History *b = past_idle_steps(task.histories[1], first, &task.turns[1]);
    vec_push(&walk->inflows, (Inflow){path, b, task.turns[0], task.turns[1]});
    if (a == b)
        return true;
    bool is_new = false;
    if (!a || !b || a->birth < first || b->birth < first || !pair_off(walk, a, b, &is_new) ||
        (is_new && !are_same_step(&a->step, &b->step)))
        return differ(walk, path, xstrdup("has another autograd history when captured"));
    if (!is_new)
        return true;
    for (int i = 0; i < MAX_OPERANDS; i++)
        if (a->inputs[i] || b->inputs[i])
            vec_push(&walk->tasks, (Task){path, .histories = {a->inputs[i], b->inputs[i]},
                                          .turns = {turn_of(a, i), turn_of(b, i)}});
    if (!a->hook != !b->hook)
        return differ(walk, path,
                      xformat("has a hook only when %s", a->hook ? "captured" : "eager"));
    if (a->hook)
        queue(walk, path, (Path){.name = "<a hook>"}, value_of(a->hook->context),
              value_of(b->hook->context));
    const Path *saved = extend(walk, path, (Path){.name = "<a tensor saved for backward>"});
    for (int i = 0; i < SAVED_COUNT; i++) {
        bool is_stale = is_overwritten(&a->saved[i]);
        if (is_stale != is_overwritten(&b->saved[i]))
            return differ(walk, saved,
                          xformat("is overwritten only when %s", is_stale ? "captured" : "eager"));
        if (a->saved[i].tensor || (b->saved[i].tensor && b->step.kind == STEP_OP))
            vec_push(&walk->saved, (SavedPair){saved, a->saved[i].tensor, b->saved[i].tensor});
    }
    return grads_agree(walk, path, a, b->grad, b->step.grad_fate);
}

static int compare_numbers(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int by_history_and_turn(const void *first, const void *second) {
    const Inflow *a = first, *b = second;
    return compare_numbers(a->eager->birth, b->eager->birth)
               ?: compare_numbers(a->eager_turn, b->eager_turn);
}

// A sum of floats depends on its order, and even an idle step can change that.
static bool inflows_agree(Walk *walk) {
    if (walk->inflows.count)
        qsort(walk->inflows.items, walk->inflows.count, sizeof(Inflow), by_history_and_turn);
    for (size_t i = 1; i < walk->inflows.count; i++) {
        const Inflow *a = &walk->inflows.items[i - 1], *b = a + 1;
        if (a->eager == b->eager && compare_numbers(a->captured_turn, b->captured_turn) !=
                                        compare_numbers(a->eager_turn, b->eager_turn))
            return differ(walk, b->path,
                          xstrdup("has gradients that add up in another order when captured"));
    }
    return true;
}

// Objects.

static bool items_agree(Walk *walk, const Path *path, const Values *a, const Values *b,
                        size_t first) {
    if (!counts_agree(walk, path, "has length", a->count, first + b->count))
        return false;
    for (size_t i = 0; i < b->count; i++)
        queue(walk, path, (Path){.key = int_of((int64_t)(first + i))}, a->items[first + i],
              b->items[i]);
    return true;
}

static bool dicts_agree(Walk *walk, const Path *path, Dict *a, Dict *b) {
    Value key, x, other_key, y;
    for (size_t i = 0, j = 0; dict_next(a, &i, &key, &x) && dict_next(b, &j, &other_key, &y);) {
        queue(walk, path, (Path){.name = "keys()"}, key, other_key);
        queue(walk, path, (Path){.key = key}, x, y);
    }
    return counts_agree(walk, path, "has length", dict_length(a), dict_length(b));
}

static void collect(Value *place, void *values) {
    vec_push((Values *)values, *place);
}

// The fields of a native type, and whatever else it says that it refers to.
static bool references_agree(Walk *walk, const Path *path, Object *a, Object *b) {
    const Type *type = a->type;
    for (unsigned i = 0; i < type->field_count; i++)
        queue(walk, path, (Path){0}, ((Value *)(a + 1))[i], ((Value *)(b + 1))[i]);
    if (!type->visit)
        return true;
    Values x = {0}, y = {0};
    type->visit(a, collect, &x);
    type->visit(b, collect, &y);
    bool agrees = items_agree(walk, path, &x, &y, 0);
    vec_free(&x);
    vec_free(&y);
    return agrees;
}

// How far an iterator has got lies after its fields, unless it keeps more there than a clone needs.
static bool have_same_progress(const Object *a, const Object *b) {
    const Type *type = native_of(a->type);
    size_t start = sizeof(Object) + type->field_count * sizeof(Value);
    return !type->next || type->visit || type->copy ||
           memcmp((const char *)a + start, (const char *)b + start, type->size - start) == 0;
}

// All but the `__dict__` and the `__slots__`.
static bool contents_agree(Walk *walk, const Path *path, Object *a, Object *b) {
    const Type *native = native_of(a->type);
    if (native == &tensor_type) {
        const Tensor *x = as_tensor(value_of(a)), *y = as_tensor(value_of(b));
        return views_agree(walk, path, x, y) && bases_agree(walk, path, x, y) &&
               autograd_agrees(walk, path, x, y->history, y->needs_gradient);
    }
    if (native == &dict_type)
        return dicts_agree(walk, path, (Dict *)a, (Dict *)b);
    if (native->same && !native->visit)
        return native->same(a, b) || values_differ(walk, path, "is", value_of(a), value_of(b));
    if (native->same && native->same(a, b))
        return true;
    if (!have_same_progress(a, b))
        return differ(walk, path, xstrdup("is at another item when captured"));
    return references_agree(walk, path, a, b);
}

static bool objects_agree(Walk *walk, const Path *path, Object *a, Object *b) {
    Type *type = a->type;
    bool is_new = true;
    bool is_paired = (b->flags & OBJECT_TRACED) && pair_off(walk, a, b, &is_new);
    if (is_paired && !is_new)
        return true;
    if (!is_shared_alike(walk, path, is_paired || is_value_type(type), "its identity"))
        return false;
    if (type->flags & (TYPE_CLASS | TYPE_HAS_DICT))
        queue(walk, path, (Path){.holds_attributes = true}, *dict_place(a), *dict_place(b));
    for (unsigned i = 0; i < type->slot_count; i++)
        queue(walk, path, (Path){.name = member_name(type, i)}, *slot_place(a, i),
              *slot_place(b, i));
    return contents_agree(walk, path, a, b);
}

static bool task_agrees(Walk *walk, Task task) {
    Value a = task.captured, b = task.eager;
    if (task.histories[0] || task.histories[1])
        return histories_agree(walk, task);
    if (is_object(a) && is_object(b) && type_of(a) == type_of(b))
        return objects_agree(walk, task.path, as_object(a), as_object(b));
    return (a.tag == TAG_FLOAT && b.tag == TAG_FLOAT && isnan(a.raw.f) && isnan(b.raw.f)) ||
           values_differ(walk, task.path, "is", a, b);
}

// Where the comparison starts: the frames, and the places outside that either side changed.

static const char *slot_name(const Frame *frame, uint32_t slot) {
    if (slot >= FIRST_VARIABLE && slot < stack_base(frame->code))
        return frame->code->bytecode->variables[slot - FIRST_VARIABLE].name;
    if (slot == SLOT_HANDLED)
        return "the exception being handled";
    bool returns = current_instruction(frame).opcode == OPCODE_RETURN_VALUE;
    return returns && slot == frame->top - 1 ? "the result" : "an operand";
}

static bool frames_agree(Walk *walk, const Frame *a, const Frame *b) {
    Position at = code_position(b->code, b->pc);
    at = is_library(b->code) ? current_position() : at;
    if (a->code != b->code || a->pc != b->pc || a->top != b->top)
        return differ(walk, &(Path){.name = "the function", .position = at},
                      xstrdup("takes another path when captured"));
    // Nothing runs between a return and the end of the frame's variables.
    bool returns = current_instruction(b).opcode == OPCODE_RETURN_VALUE;
    for (uint32_t slot = 0; slot < a->top; slot++) {
        bool is_dropped = returns && is_null(a->slots[slot]) && slot >= FIRST_VARIABLE &&
                          slot < stack_base(a->code);
        if (!is_dropped)
            queue(walk, NULL, (Path){.name = slot_name(a, slot), .position = at}, a->slots[slot],
                  b->slots[slot]);
    }
    return true;
}

static bool change_agrees(Walk *walk, const Change *change) {
    const Path *path =
        extend(walk, NULL, (Path){.object = change->object, .position = change->position});
    const Storage *storage = change->place;
    switch (change->kind) {
    case CHANGE_FIELD: queue(walk, path, (Path){0}, *(Value *)change->place, change->value); break;
    case CHANGE_TAIL:
        return items_agree(walk, path, &((List *)change->object)->private_items,
                           &((List *)as_object(change->value))->private_items, change->length);
    case CHANGE_CONTENTS:
        return contents_agree(walk, path, change->object, as_object(change->value));
    case CHANGE_AUTOGRAD:
        return autograd_agrees(walk, path, change->place, change->history, change->needs_gradient);
    case CHANGE_GRAD:
        return grads_agree(walk, path, change->history, change->grad, change->grad_fate);
    case CHANGE_ELEMENTS:
        return (!change->copy || elements_agree(walk, path, change->whole, change->copy)) &&
               counts_agree(walk, path, "has a count of writes that is", storage->version,
                            change->version);
    }
    return true;
}

// Which of the saved tensors share memory that nothing else can reach makes no difference. So these
// come last, when all else has been paired off.
static bool saved_tensors_agree(Walk *walk) {
    VEC_EACH (it, &walk->saved) {
        const Journal *journal = walk->outcomes->journal;
        const Storage *x = it->captured ? it->captured->storage : NULL;
        const Storage *y = it->eager ? it->eager->storage : NULL;
        const Pairing *pairings[] = {find_pairing(walk, x), find_pairing(walk, y)};
        bool is_private = x && y && !journal_find(journal, x) && !journal_find(journal, y);
        for (size_t i = 0; i < COUNT_OF(pairings); i++)
            is_private &= !pairings[i] || pairings[i]->is_private;
        bool has_other_partner = pairings[0] ? pairings[0]->partner != y : pairings[1] != NULL;
        if (!(is_private && has_other_partner ? elements_agree : views_agree)(
                walk, it->path, it->captured, it->eager))
            return false;
    }
    return true;
}

Difference find_difference(const Outcomes *outcomes) {
    Walk walk = {outcomes};
    const Frame *a = outcomes->captured, *b = outcomes->eager;
    bool agrees = true;
    for (uint32_t i = 0; agrees && i < outcomes->frame_count; i++, a = a->caller, b = b->caller)
        agrees = frames_agree(&walk, a, b);
    for (const Change *change = outcomes->journal->changes; agrees && change;
         change = change->hh.next)
        agrees = change_agrees(&walk, change);
    for (size_t i = 0; agrees && i < walk.tasks.count; i++)
        agrees = task_agrees(&walk, walk.tasks.items[i]);
    walk.is_private = true;
    if (agrees && saved_tensors_agree(&walk))
        inflows_agree(&walk);
    HASH_CLEAR(hh, walk.pairings);
    vec_free(&walk.saved);
    vec_free(&walk.inflows);
    vec_free(&walk.tasks);
    arena_free(&walk.arena);
    return walk.difference;
}
