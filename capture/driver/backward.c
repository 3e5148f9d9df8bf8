#include "capture/driver/backward.h"

#include "capture/agreement/agreement.h"
#include "capture/capture.h"
#include "capture/observer.h"
#include "capture/promises.h"
#include "capture/tracer/trace.h"
#include "interp/object/tuple.h"
#include "interp/tensor/exchange.h"

// A size, stride or offset within a stretch.
typedef struct {
    Dim *dim;
    bool is_size;
} Place;

typedef struct {
    Tensor *tensor;
    uint32_t input;
} View;

// All that a stretch's derivatives depend on, but for the elements of its tensors.
typedef struct {
    VEC(uint32_t) structure;
    VEC(Place) places;
    VEC(Tensor *) inputs; // owned; the whole of each storage
    VEC(View) views;
} Outline;

// One graph. Each place holds either a constant, or the same symbol as some others.
typedef struct {
    Entry *entry;        // a tape on `symbols`, and a program whose results are the kept sums
    Tuple *symbols;      // the tape's; filled in for each run
    int64_t *values;     // at each place, when it was recorded
    uint32_t *symbol_at; // the index plus 1 of the symbol at each place, or 0
} Variant;

typedef struct {
    uint32_t *structure;
    VEC(Variant) variants;
    UT_hash_handle hh;
} Family;

static Family *families;

// Outlines.

static void outline_dims(Outline *outline, Dim *dims, int count, bool are_sizes) {
    for (int i = 0; i < count; i++)
        vec_push(&outline->places, (Place){&dims[i], are_sizes});
}

static void outline_layout(Outline *outline, Layout *layout) {
    vec_push(&outline->structure, (uint32_t)layout->rank);
    outline_dims(outline, layout->shape, layout->rank, true);
    outline_dims(outline, layout->strides, layout->rank, false);
    outline_dims(outline, &layout->offset, 1, false);
}

// A real storage has no other use for its slot, so here that is its index among the inputs plus 1.
static void outline_tensor(Outline *outline, Tensor *tensor) {
    Storage *storage = tensor ? tensor->storage : NULL;
    if (storage && !storage->slot) {
        vec_push(&outline->inputs, tensor_whole(storage, tensor->dtype));
        outline_dims(outline, vec_last(&outline->inputs)->layout.shape, 1, true);
        storage->slot = (uint32_t)outline->inputs.count;
    }
    vec_push(&outline->structure, storage ? storage->slot : 0);
    if (!storage)
        return;
    vec_push(&outline->structure, tensor->dtype);
    vec_push(&outline->views, (View){tensor, storage->slot - 1});
    outline_layout(outline, &tensor->layout);
}

static void outline_link(Outline *outline, Link *link) {
    HistoryStep *step = &link->step;
    const uint32_t words[] = {step->kind, step->op, step->dtype, (uint32_t)step->shape.rank,
                              link->sum};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        vec_push(&outline->structure, words[i]);
    for (int i = 0; i < MAX_OPERANDS; i++)
        vec_push(&outline->structure, link->targets[i]);
    for (int axis = 0; step->kind == STEP_PERMUTE && axis < step->shape.rank; axis++)
        vec_push(&outline->structure, (uint32_t)step->order[axis]);
    outline_dims(outline, step->shape.sizes, step->shape.rank, true);
    outline_layout(outline, &step->region);
    for (int i = 0; i < SAVED_COUNT; i++)
        outline_tensor(outline, link->saved[i]);
}

static Outline outline_of(Stretch *stretch) {
    Outline outline = {0};
    vec_push(&outline.structure, (uint32_t)stretch->links.count);
    VEC_EACH (link, &stretch->links)
        outline_link(&outline, link);
    VEC_EACH (sum, &stretch->sums) {
        vec_push(&outline.structure, sum->is_kept);
        outline_tensor(&outline, sum->tensor);
    }
    VEC_EACH (input, &outline.inputs)
        (*input)->storage->slot = 0;
    return outline;
}

static void outline_free(Outline *outline) {
    VEC_EACH (input, &outline->inputs)
        tensor_release(*input);
    vec_free(&outline->structure);
    vec_free(&outline->places);
    vec_free(&outline->inputs);
    vec_free(&outline->views);
}

static int64_t value_at(const Outline *outline, size_t place) {
    return outline->places.items[place].dim->unguarded;
}

// Recording.

static bool has_varied(const Family *family, const Outline *outline, size_t place) {
    VEC_EACH (variant, &family->variants)
        if (variant->values[place] != value_at(outline, place))
            return capture_options.generalizes;
    return false;
}

static bool have_always_agreed(const Family *family, const Outline *outline, size_t a, size_t b) {
    VEC_EACH (variant, &family->variants)
        if (variant->values[a] != variant->values[b])
            return false;
    return value_at(outline, a) == value_at(outline, b);
}

// Places that have varied, and always in step, share a symbol.
static Variant choose_symbols(const Family *family, const Outline *outline) {
    size_t count = outline->places.count;
    Variant variant = {.values = xcalloc(count, sizeof(int64_t)),
                       .symbol_at = xcalloc(count, sizeof(uint32_t))};
    VEC(size_t) firsts = {0};
    for (size_t place = 0; place < count; place++) {
        variant.values[place] = value_at(outline, place);
        if (!has_varied(family, outline, place))
            continue;
        uint32_t symbol = 0;
        while (symbol < firsts.count &&
               !have_always_agreed(family, outline, firsts.items[symbol], place))
            symbol++;
        if (symbol == firsts.count)
            vec_push(&firsts, place);
        variant.symbol_at[place] = symbol + 1;
    }
    variant.symbols = tuple_blank(firsts.count);
    for (size_t i = 0; i < firsts.count; i++)
        variant.symbols->items[i] = int_of(variant.values[firsts.items[i]]);
    vec_free(&firsts);
    return variant;
}

static void load_symbols(const Variant *variant, const Outline *outline) {
    Value symbols = value_of(variant->symbols);
    Ref tuple = trace_emit((TapeInstruction){TAPE_CONSTANT, .constant = symbols}, symbols, NULL);
    for (size_t i = 0; i < variant->symbols->length; i++) {
        TapeInstruction load = {TAPE_TUPLE_ITEM, tuple, .number = (int64_t)i};
        Ref ref = trace_emit(load, variant->symbols->items[i], NULL);
        fact(ref)->varies = true;
    }
    for (size_t i = 0; i < outline->places.count; i++) {
        const Place *place = &outline->places.items[i];
        place->dim->ref = variant->symbol_at[i] ? tuple + variant->symbol_at[i] : 0;
        if (place->is_size)
            *place->dim = dim_as_size(*place->dim);
    }
}

// Moves each of the outline's tensors from its storage to a stand-in for that.
static void load_tensors(const Outline *outline) {
    Storage **stand_ins = xcalloc(outline->inputs.count, sizeof(Storage *));
    for (size_t i = 0; i < outline->inputs.count; i++) {
        Tensor *input = outline->inputs.items[i];
        InputSpec *spec;
        stand_ins[i] = recorder_input(trace.recorder, input, &input->layout, &spec)->storage;
        free(spec); // the structure says as much
    }
    VEC_EACH (view, &outline->views) {
        storage_release(view->tensor->storage);
        view->tensor->storage = storage_retain(stand_ins[view->input]);
        // Asking tells the tape which strides are products of sizes, and so lets loops merge.
        layout_looks_dense(&view->tensor->layout);
    }
    free((void *)stand_ins);
}

static bool differentiate(const Stretch *stretch) {
    Sum *sums = stretch->sums.items;
    bool done = true;
    for (size_t i = 0; i < stretch->links.count && done; i++) {
        const Link *link = &stretch->links.items[i];
        Backward in = {&link->step,
                       link->saved[0],
                       link->saved[1],
                       link->saved[2],
                       link->saved[SAVED_RESULT],
                       sums[link->sum - 1].tensor};
        Tensor **targets[MAX_OPERANDS];
        for (int k = 0; k < MAX_OPERANDS; k++)
            targets[k] = link->targets[k] ? &sums[link->targets[k] - 1].tensor : NULL;
        done = step_propagate(&in, targets);
    }
    return done;
}

// A copy with tensors of its own, of which the saved ones belong to the caller's scope.
static Stretch copy_of(const Stretch *stretch) {
    Stretch copy = {0};
    VEC_EACH (link, &stretch->links) {
        vec_push(&copy.links, *link);
        for (int i = 0; i < SAVED_COUNT; i++)
            vec_last(&copy.links).saved[i] = temp(tensor_detach(link->saved[i]));
    }
    VEC_EACH (sum, &stretch->sums)
        vec_push(&copy.sums, (Sum){tensor_detach(sum->tensor), sum->is_kept});
    return copy;
}

static void free_copy(Stretch *copy) {
    VEC_EACH (sum, &copy->sums)
        tensor_release(sum->tensor);
    vec_free(&copy->sums);
    vec_free(&copy->links);
}

// Gives the variant its entry, which has no program if a rule failed.
static void record(Variant *variant, const Stretch *real) {
    static const RecorderHost host = {current_position, canonical_ref};
    TempScope scope = temp_open();
    Stretch stretch = copy_of(real);
    Outline outline = outline_of(&stretch);
    variant->entry = xmemdup(&(Entry){.users = 1}, sizeof(Entry));
    trace = (Trace){.entry = variant->entry, .recorder = recorder_new(&host)};
    trace_emit((TapeInstruction){TAPE_CONSTANT}, NULL_VALUE, NULL); // ref 0, which stands for none
    number_hooks = &symbol_hooks;

    load_symbols(variant, &outline);
    load_tensors(&outline);
    if (differentiate(&stretch)) {
        VEC_EACH (sum, &stretch.sums)
            if (sum->is_kept)
                recorder_result(trace.recorder, temp(tensor_detach(sum->tensor)));
        variant->entry->program = recorder_finish(trace.recorder);
    }

    number_hooks = NULL;
    trace_forget_facts();
    recorder_free(trace.recorder);
    arena_free(&trace.arena);
    outline_free(&outline);
    free_copy(&stretch);
    temp_close(scope, NULL);
}

static void variant_free(Variant *variant) {
    entry_release(variant->entry);
    free(variant->values);
    free(variant->symbol_at);
}

static bool compile(const Entry *entry) {
    if (!entry->program) {
        tensor_error_take(); // the pass will meet it again
        return false;
    }
    NOTIFY(backward_translated, entry);
    char *error = NULL;
    if (program_compile(entry->program, capture_options.backend, &error))
        return true;
    free(events.backend_error);
    events.backend_error = error;
    return false;
}

static bool add_variant(Family *family, const Outline *outline, const Stretch *stretch) {
    Variant variant = choose_symbols(family, outline);
    record(&variant, stretch);
    if (!compile(variant.entry)) {
        variant_free(&variant);
        return false;
    }
    vec_push(&family->variants, variant);
    events.backward_graphs++;
    return true;
}

// Running.

static bool bind_symbols(const Variant *variant, const Outline *outline) {
    Value *symbols = variant->symbols->items;
    uint32_t bound = 0;
    for (size_t place = 0; place < outline->places.count; place++) {
        uint32_t symbol = variant->symbol_at[place];
        int64_t value = value_at(outline, place);
        if (symbol > bound)
            symbols[bound++] = int_of(value);
        else if (value != (symbol ? symbols[symbol - 1].raw.i : variant->values[place]))
            return false;
    }
    return true;
}

// The eager kernels go through the stretch first, and the program must give what they do.
static bool run_checked(Entry *entry, const Outline *outline, const Number *arguments,
                        const Stretch *stretch, Tensor **results) {
    TempScope scope = temp_open();
    Stretch eager = copy_of(stretch);
    VEC(Tensor *) expected = {0};
    Attempt rehearsal = attempt_begin();
    bool done = differentiate(&eager);
    attempt_end(rehearsal, false);
    VEC_EACH (sum, &eager.sums)
        if (sum->is_kept)
            vec_push(&expected, sum->tensor);
    done = done &&
           backward_run_checked(entry, outline->inputs.items, arguments, results, expected.items);
    tensor_error_take(); // the pass will meet it again
    vec_free(&expected);
    free_copy(&eager);
    temp_close(scope, NULL);
    return done;
}

static bool run_program(Entry *entry, const Value *registers, const Outline *outline,
                        Stretch *stretch) {
    size_t count;
    const Ref *refs = program_arguments(entry->program, &count);
    Number *arguments = xcalloc(count + 1, sizeof *arguments);
    for (size_t i = 0; i < count; i++)
        arguments[i] = as_number(registers[refs[i]]);
    Tensor **results = xcalloc(stretch->sums.count, sizeof(Tensor *));
    Attempt attempt = attempt_begin();
    bool done = capture_options.checks_agreement
                    ? run_checked(entry, outline, arguments, stretch, results)
                    : program_run(entry->program, outline->inputs.items, arguments, results);
    attempt_end(attempt, done);
    for (size_t i = 0, next = 0; done && i < stretch->sums.count; i++) {
        Sum *sum = &stretch->sums.items[i];
        tensor_release(sum->tensor);
        sum->tensor = sum->is_kept ? results[next++] : NULL;
    }
    free((void *)results);
    free(arguments);
    return done;
}

static EntryOutcome run_variant(const Variant *variant, const Outline *outline, Stretch *stretch) {
    if (!bind_symbols(variant, outline))
        return ENTRY_MISSED;
    Entry *entry = variant->entry;
    Value *registers = xcalloc(entry->tape.code.count, sizeof *registers);
    EntryOutcome outcome = ENTRY_MISSED;
    if (!tape_run(&entry->tape, vm.frame, registers))
        outcome = run_program(entry, registers, outline, stretch) ? ENTRY_RAN : ENTRY_FAULTED;
    free(registers);
    return outcome;
}

static Family *family_of(const Outline *outline) {
    size_t bytes = outline->structure.count * sizeof(uint32_t);
    Family *family = NULL;
    HASH_FIND(hh, families, outline->structure.items, bytes, family);
    if (!family) {
        family = xmemdup(&(Family){xmemdup(outline->structure.items, bytes)}, sizeof *family);
        HASH_ADD_KEYPTR(hh, families, family->structure, bytes, family);
    }
    return family;
}

static bool decline(Stretch *stretch, FallbackReason reason) {
    events_add_fallback(reason, current_position());
    stretch->has_failed = !check_fallback_allowed(reason, NULL);
    return false;
}

static bool run_outlined(const Outline *outline, Stretch *stretch) {
    Family *family = family_of(outline);
    EntryOutcome outcome = ENTRY_MISSED;
    for (size_t i = 0; i < family->variants.count && outcome == ENTRY_MISSED; i++)
        outcome = run_variant(&family->variants.items[i], outline, stretch);
    if (outcome == ENTRY_MISSED) {
        // Sizes that depend on data are no fault of the program's, and fill no cache of its own.
        if (family->variants.count >= LIMIT_ENTRIES_PER_KEY)
            return !stretch->links.items[0].step.is_measured &&
                   decline(stretch, FALLBACK_CACHE_FULL);
        outcome = add_variant(family, outline, stretch)
                      ? run_variant(&vec_last(&family->variants), outline, stretch)
                      : ENTRY_FAULTED;
    }
    if (outcome != ENTRY_RAN)
        return decline(stretch,
                       outcome == ENTRY_FAULTED ? FALLBACK_KERNEL_FAULT : FALLBACK_UNSTABLE);
    events.backward_runs++;
    return true;
}

bool backward_run(Stretch *stretch) {
    if (stretch->creates_graph)
        return decline(stretch, FALLBACK_CREATE_GRAPH);
    Outline outline = outline_of(stretch);
    bool done = run_outlined(&outline, stretch);
    outline_free(&outline);
    return done;
}

void backward_cache_clear(void) {
    Family *family = families;
    HASH_CLEAR(hh, families);
    for (Family *next; family; family = next) {
        next = family->hh.next;
        VEC_EACH (variant, &family->variants)
            variant_free(variant);
        vec_free(&family->variants);
        free(family->structure);
        free(family);
    }
}
