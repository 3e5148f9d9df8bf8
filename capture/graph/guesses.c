#include "capture/graph/guesses.h"

#include <uthash.h>

#include "capture/graph/program.h"
#include "interp/base/arena.h"

bool guesses_allow_another(Guesses *guesses) {
    guesses->count++;
    for (size_t i = 0; guesses->refuted && i < guesses->refuted->count; i++)
        if (guesses->refuted->items[i] == guesses->count)
            return false;
    return true;
}

void guesses_note_copy(Guesses *guesses, Storage *source, Storage *copy, bool is_guess) {
    vec_push(&guesses->copies, (StrideCopy){storage_retain(source), storage_retain(copy),
                                            source->version, is_guess ? guesses->count : 0});
}

// An input is never taken for dense where its layout would lead to another.
void guesses_note_followed(Guesses *guesses, Storage *source, Storage *result) {
    if (guesses->count && !source->slot)
        vec_push(&guesses->copies,
                 (StrideCopy){storage_retain(source), storage_retain(result), .is_result = true});
}

void guesses_note_revealed(Guesses *guesses, Storage *storage) {
    vec_push(&guesses->revealed, storage_retain(storage));
}

typedef struct {
    const Storage *storage;
    bool is_writable; // after the run, the program may write to it, or to what it is a copy of
    bool is_exposed;  // it matters whether it is a view, and how it is laid out
    UT_hash_handle hh;
} Standing;

typedef struct {
    Standing *standings;
    Arena arena;
} Review;

static Standing *standing_of(Review *review, const Storage *storage) {
    Standing *standing = NULL;
    HASH_FIND_PTR(review->standings, &storage, standing);
    if (!standing) {
        standing = arena_alloc(&review->arena, sizeof *standing);
        standing->storage = storage;
        HASH_ADD_PTR(review->standings, storage, standing);
    }
    return standing;
}

static void note_uses(Review *review, Recorder *recorder, Program *program) {
    VEC_EACH (input, &recorder->inputs) {
        Standing *standing = standing_of(review, input->stand_in->storage);
        standing->is_writable = true;
        standing->is_exposed = input->stand_in->storage->version;
    }
    VEC_EACH (plan, &program->tensors)
        if (plan->storage <= recorder->inputs.count && !plan->input)
            standing_of(review, recorder->inputs.items[plan->storage - 1].stand_in->storage)
                ->is_exposed = true;
    VEC_EACH (result, &recorder->results) {
        Standing *standing = standing_of(review, (*result)->storage);
        standing->is_writable = standing->is_exposed = true;
    }
    VEC_EACH (storage, &recorder->guesses.revealed)
        standing_of(review, *storage)->is_exposed = true;
}

void guesses_review(Recorder *recorder, Program *program) {
    Guesses *guesses = &recorder->guesses;
    Review review = {0};
    note_uses(&review, recorder, program);
    VEC_EACH (it, &guesses->copies) {
        if (it->is_result)
            continue;
        bool is_writable = standing_of(&review, it->source)->is_writable;
        bool is_saved = it->copy->slot; // for a backward pass, which would see a later write
        Standing *copy = standing_of(&review, it->copy);
        copy->is_writable |= is_writable;
        copy->is_exposed |=
            it->copy->version || it->source->version != it->version || (is_saved && is_writable);
    }
    for (size_t i = guesses->copies.count; i-- > 0;) {
        const StrideCopy *it = &guesses->copies.items[i];
        if (!standing_of(&review, it->copy)->is_exposed)
            continue;
        standing_of(&review, it->source)->is_exposed = true;
        if (it->guess && guesses->refuted)
            vec_push(guesses->refuted, it->guess);
    }
    for (size_t i = 0; guesses->refuted && i < recorder->inputs.count; i++) {
        const RecordedInput *input = &recorder->inputs.items[i];
        program->inputs.items[i].is_packed =
            input->spec && !standing_of(&review, input->stand_in->storage)->is_exposed &&
            input_spec_waive_strides(input->spec);
    }
    HASH_CLEAR(hh, review.standings);
    arena_free(&review.arena);
}

void guesses_free(Guesses *guesses) {
    VEC_EACH (it, &guesses->copies) {
        storage_release(it->source);
        storage_release(it->copy);
    }
    VEC_EACH (storage, &guesses->revealed)
        storage_release(*storage);
    vec_free(&guesses->copies);
    vec_free(&guesses->revealed);
}
