#include "capture/agreement/journal.h"

#include "interp/object/error.h"
#include "interp/object/heap.h"
#include "interp/object/tensor_object.h"
#include "interp/tensor/apply.h"
#include "interp/tensor/shared.h"

static Journal *open_journal;
static const ReasonText *broken_by;

Change *journal_find(const Journal *journal, const void *place) {
    Change *change = NULL;
    HASH_FIND_PTR(journal->changes, &place, change);
    return change;
}

static Change *new_change(ChangeKind kind, void *object, void *place) {
    Change *change = xcalloc(1, sizeof *change);
    *change = (Change){place, kind, as_object(retain(value_of(object))), current_position()};
    HASH_ADD_PTR(open_journal->changes, place, change);
    return change;
}

// Returns NULL if the place has a change already.
static Change *add_change(ChangeKind kind, void *object, void *place) {
    return journal_find(open_journal, place) ? NULL : new_change(kind, object, place);
}

static void hold(Value *place, void *unused) {
    if (is_object(*place))
        vec_push(&open_journal->held, retain(*place));
}

// Objects.

static void keep_field(Object *owner, Value *field) {
    Change *change = add_change(CHANGE_FIELD, owner, field);
    if (change) {
        change->value = retain(*field);
        hold(field, NULL);
    }
}

static void keep_length(List *list) {
    Change *change = add_change(CHANGE_TAIL, list, list);
    if (change)
        change->length = list->private_items.count;
}

static Value cut_tail(List *list, size_t length) {
    Values *items = &list->private_items;
    Value tail = list_new(items->items + length, items->count - length);
    while (items->count > length)
        release(items->items[--items->count]);
    return tail;
}

static void keep_contents(Object *object) {
    Change *appended = journal_find(open_journal, object);
    if (appended && appended->kind == CHANGE_CONTENTS)
        return;
    Object *clone = object_clone(object);
    clone->flags |= OBJECT_FINALIZED;
    object_visit(clone, hold, NULL);
    if (appended)
        release(cut_tail((List *)clone, appended->length));
    Change *change = appended ?: new_change(CHANGE_CONTENTS, object, object);
    change->kind = CHANGE_CONTENTS;
    change->value = value_of(clone);
}

static void keep_dict(Dict *dict, Value key, Value value) {
    keep_contents(&dict->head);
}

// Tensors.

static void watch_storage(Object *object, const Tensor *tensor) {
    Change *change = add_change(CHANGE_ELEMENTS, object, tensor->storage);
    if (change) {
        change->whole = tensor_whole(tensor->storage, tensor->dtype);
        change->version = tensor->storage->version;
    }
}

static bool keep_elements(Storage *storage) {
    Change *change = journal_find(open_journal, storage);
    if (change && !change->copy)
        change->copy = tensor_clone(change->whole);
    return !change || change->copy;
}

static void watch_with_grad(Object *object, Tensor *tensor) {
    History *history = tensor->history;
    Change *change = add_change(CHANGE_AUTOGRAD, object, tensor);
    if (!change)
        return;
    tensor_retain(tensor); // the entry may make the object stand for another
    change->history = history_retain(history);
    change->needs_gradient = tensor->needs_gradient;
    change->stamp = tensor->stamp;
    watch_storage(object, tensor);
    if (tensor->base)
        watch_with_grad(object, tensor->base);
    if (!history || !(change = add_change(CHANGE_GRAD, object, history)))
        return;
    change->history = history_retain(history);
    change->grad = tensor_retain(history->grad);
    change->grad_fate = history->step.grad_fate;
    if (history->grad)
        watch_with_grad(object, history->grad);
}

static Tensor *watch_tensor(Object *object) {
    Tensor *tensor = ((TensorObject *)object)->private_tensor;
    if (!journal_find(open_journal, object)) // or the rehearsal has made it stand for another
        watch_with_grad(object, tensor);
    return tensor;
}

// Reads pass straight through.

static Value plain_field(Object *owner, const Value *field) {
    return *field;
}

static Number plain_length(List *list) {
    return number_of_int((int64_t)list->private_items.count);
}

static Value plain_item(List *list, Number index) {
    return list->private_items.items[index.unguarded.i];
}

static Value plain_key(Dict *dict, Value key, int64_t hash, Value found) {
    return found;
}

static Value plain_grad(Object *owner, Tensor *grad) {
    return ((TensorObject *)owner)->shown_grad;
}

static void ignore_keys(Dict *dict) {
}

static void ignore_value(Value v) {
}

static void ignore_identity(Value a, Value b, bool outcome) {
}

static const Barriers journal_barriers = {
    .read_field = plain_field,
    .write_field = keep_field,
    .list_length = plain_length,
    .list_item = plain_item,
    .list_append = keep_length,
    .dict_read = plain_key,
    .dict_write = keep_dict,
    .dict_keys = ignore_keys,
    .rewrite = keep_contents,
    .pin = ignore_value,
    .open_tensor = watch_tensor,
    .shown_grad = plain_grad,
    .compared_identity = ignore_identity,
};

static bool on_break(BreakReason reason, const char *detail) {
    broken_by = broken_by ?: &break_reasons[reason];
    error_begin_abort();
    return true;
}

void journal_begin(Journal *journal) {
    open_journal = journal;
    broken_by = NULL;
    barriers = &journal_barriers;
    break_hook = on_break;
    storage_write_hook = keep_elements;
}

void journal_expect(EffectKind kind, Object *target, int64_t offset) {
    if (kind == EFFECT_FIELD)
        keep_field(target, (Value *)((char *)target + offset));
    else if (kind == EFFECT_APPEND)
        keep_length((List *)target);
    else if (kind == EFFECT_KEY || kind == EFFECT_REWRITE)
        keep_contents(target);
}

#define EXCHANGE(a, b)           \
    do {                         \
        __typeof__(a) old = (a); \
        (a) = (b);               \
        (b) = old;               \
    } while (0)

static void undo(Change *change) {
    Tensor *tensor = change->place;
    Storage *storage = change->place;
    switch (change->kind) {
    case CHANGE_FIELD: EXCHANGE(*(Value *)change->place, change->value); break;
    case CHANGE_TAIL: change->value = cut_tail(change->place, change->length); break;
    case CHANGE_CONTENTS:
        object_swap(change->object, as_object(change->value));
        type_dicts_version++;
        break;
    case CHANGE_AUTOGRAD:
        EXCHANGE(tensor->history, change->history);
        EXCHANGE(tensor->needs_gradient, change->needs_gradient);
        EXCHANGE(tensor->stamp, change->stamp);
        break;
    case CHANGE_GRAD:
        EXCHANGE(change->history->grad, change->grad);
        EXCHANGE(change->history->step.grad_fate, change->grad_fate);
        break;
    case CHANGE_ELEMENTS:
        EXCHANGE(storage->version, change->version);
        if (change->copy)
            storage_exchange(storage, change->copy->storage);
        break;
    }
}

const ReasonText *journal_undo(Journal *journal) {
    trace_pause();
    error_end_abort();
    storage_write_hook = NULL;
    open_journal = NULL;
    for (Change *change = journal->changes; change; change = change->hh.next)
        undo(change);
    return broken_by;
}

void journal_free(Journal *journal) {
    Change *change = journal->changes;
    HASH_CLEAR(hh, journal->changes);
    for (Change *next; change; change = next) {
        next = change->hh.next;
        if (change->kind == CHANGE_AUTOGRAD)
            tensor_release(change->place);
        release(change->value);
        history_release(change->history);
        tensor_release(change->grad);
        tensor_release(change->whole);
        tensor_release(change->copy);
        release(value_of(change->object));
        free(change);
    }
    values_free(&journal->held);
}
