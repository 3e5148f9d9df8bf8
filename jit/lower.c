// The loops of a kernel: over rows, over a row's passes, and over the vectors of a pass.
//
// A reduction's REDUCE_LANES lanes (see lanes.h) are held in several vectors, which take turns.
// After each step the vectors change places, so that one copy of a loop's body serves them all. It
// does not matter where they end up: halving pairs the same lanes, and joining is commutative.
#include "interp/tensor/kernels/lanes.h"
#include "jit/arithmetic.h"
#include "jit/lowering.h"
#include "jit/views.h"

enum {
    CACHE_LINE = 64,
    LIGHT_PASS = 8, // a pass that costs no more is unrolled
    MOST_COPIES = 4,
    HEAVY_PASS = 20,
    FEW_ELEMENTS = 128,
    LONG_ROW = 256,
    // A result this large leaves the cache before it is read, so it may as well never enter.
    STREAMED_BYTES = 8 << 20,
    SMALLEST_STREAM = 16, // bytes in one instruction

};

typedef struct {
    const Item *item;
    Op joiner;
    Value identity, variables[REDUCE_LANES];
} Accumulator;

typedef struct {
    Lowering *lowering;
    Kernel *kernel;
    int index;
    VEC(Accumulator) accumulators;
    int turns; // vectors in each accumulator
    const Item *streamed;
} Pass;

static Value plus(Kernel *kernel, Value a, int64_t b) {
    return ir_binary(kernel, IR_ADD, a, ir_index(kernel, b));
}

static Value open_loop(Kernel *kernel, Value from, Value to, int64_t step) {
    return ir_append(kernel,
                     (Instruction){IR_LOOP, TYPE_INDEX, .operands = {from, to}, .immediate = step});
}

static void close_loop(Kernel *kernel) {
    ir_append(kernel, (Instruction){IR_END});
}

// Where the last whole step between `from` and `to` ends. `step` is a power of two.
static Value whole_steps(Kernel *kernel, Value from, Value to, int64_t step) {
    Value length = ir_binary(kernel, IR_SUBTRACT, to, from);
    return ir_binary(kernel, IR_ADD, from,
                     ir_binary(kernel, IR_AND, length, ir_index(kernel, -step)));
}

static Value join(const Pass *pass, const Accumulator *accumulator, Value a, Value b) {
    return emit_formula(pass->kernel, accumulator->joiner, (Value[]){a, b});
}

static void read_turns(const Pass *pass, const Accumulator *accumulator, Value *turns) {
    for (int i = 0; i < pass->turns; i++)
        turns[i] = ir_unary(pass->kernel, IR_GET, accumulator->variables[i], 0);
}

static void accumulate(const Pass *pass, const Accumulator *accumulator, Value count) {
    Kernel *kernel = pass->kernel;
    Value value = pass->lowering->slots[accumulator->item->operands[0]].value;
    if (count)
        value = ir_append(kernel, (Instruction){IR_KEEP, ir_type(kernel, value),
                                                .operands = {count, value, accumulator->identity}});
    Value turns[REDUCE_LANES + 1] = {0};
    read_turns(pass, accumulator, turns);
    turns[pass->turns] = join(pass, accumulator, turns[0], value);
    for (int i = 0; i < pass->turns; i++)
        ir_append(kernel,
                  (Instruction){IR_SET, .operands = {accumulator->variables[i], turns[i + 1]}});
}

// Leaves the total in every lane.
static Value total_of(const Pass *pass, const Accumulator *accumulator) {
    Value turns[REDUCE_LANES] = {0};
    read_turns(pass, accumulator, turns);
    for (int half = pass->turns / 2; half > 0; half /= 2)
        for (int i = 0; i < half; i++)
            turns[i] = join(pass, accumulator, turns[i], turns[i + half]);
    Value total = turns[0];
    for (int half = pass->kernel->lanes / 2; half > 0; half /= 2)
        total = join(pass, accumulator, total, ir_unary(pass->kernel, IR_ROTATE, total, half));
    return total;
}

// Memory would lie idle during the second pass, so that one fetches the next row for the first.
static void prefetch_next_row(const Pass *pass, Value column) {
    Lowering *lowering = pass->lowering;
    VEC_EACH (item, &lowering->passes.items) {
        const Slot *slot = slot_of(lowering, item);
        if (item->kind != ITEM_LOAD || !pass_is_in(0, item->computed_in) || slot->column_stride)
            continue;
        Value next = ir_binary(pass->kernel, IR_ADD, slot->address, slot->row_stride);
        ir_append(pass->kernel, (Instruction){IR_PREFETCH, TYPE_NONE, item->node->dtype,
                                              .operands = {next, column}});
    }
}

// The number of columns from `from` to `to` if it is known already, and otherwise INT64_MAX.
static int64_t most_columns(const Kernel *kernel, Value from, Value to) {
    int64_t first, last;
    return ir_is_known(kernel, from, &first) && ir_is_known(kernel, to, &last) ? last - first
                                                                               : INT64_MAX;
}

static void emit_step(Pass *pass, Place place) {
    emit_body(pass->lowering, pass->index, place);
    VEC_EACH (accumulator, &pass->accumulators)
        accumulate(pass, accumulator, place.count);
}

// Does as many columns as it can, `copies` whole vectors at a time, and returns where it stopped.
static Value sweep_whole(Pass *pass, Value from, Value to, int64_t copies) {
    Kernel *kernel = pass->kernel;
    Value stop = whole_steps(kernel, from, to, copies * kernel->lanes);
    if (most_columns(kernel, from, stop) == 0)
        return from;
    Value start = open_loop(kernel, from, stop, copies * kernel->lanes);
    for (int64_t copy = 0; copy < copies; copy++) {
        Value column = plus(kernel, start, copy * kernel->lanes);
        if (pass->index == 1 && copy % 2 == 0)
            prefetch_next_row(pass, column);
        emit_step(pass, (Place){column, .streamed = pass->streamed});
    }
    close_loop(kernel);
    return stop;
}

static void sweep_rest(Pass *pass, Value from, Value to) {
    Kernel *kernel = pass->kernel;
    int64_t most = most_columns(kernel, from, to);
    if (most <= kernel->lanes) {
        if (most > 0)
            emit_step(pass,
                      (Place){from, most < kernel->lanes ? ir_index(kernel, most) : NO_VALUE});
        return;
    }
    Value column = open_loop(kernel, from, to, kernel->lanes);
    Value left = ir_binary(kernel, IR_SUBTRACT, to, column);
    emit_step(pass, (Place){column,
                            ir_binary(kernel, IR_SMALLER, left, ir_index(kernel, kernel->lanes))});
    close_loop(kernel);
}

static void sweep(Pass *pass, Value from, Value to) {
    // For so little work, a second copy of the body would never repay the time to compile it.
    const Layout *loops = &pass->lowering->launch->loops;
    if (view_is_static(loops) && count_hint(loops) <= FEW_ELEMENTS) {
        sweep_rest(pass, from, to);
        return;
    }
    if (pass->accumulators.count && pass_cost(&pass->lowering->passes, pass->index) <= LIGHT_PASS)
        from = sweep_whole(pass, from, to, smaller(pass->turns, MOST_COPIES));
    sweep_rest(pass, sweep_whole(pass, from, to, 1), to);
}

// Only whole cache lines are streamed.
static void sweep_streaming(Pass *pass) {
    Kernel *kernel = pass->kernel;
    Value zero = ir_index(kernel, 0), columns = pass->lowering->columns;
    int64_t size = (int64_t)dtype_size(pass->streamed->node->dtype);
    Value negated =
        ir_binary(kernel, IR_SUBTRACT, zero, slot_of(pass->lowering, pass->streamed)->address);
    Value bytes = ir_binary(kernel, IR_AND, negated, ir_index(kernel, CACHE_LINE - 1));
    Value head = ir_unary(kernel, IR_SHIFT_RIGHT, bytes, __builtin_ctzl(size));
    head = ir_binary(kernel, IR_SMALLER, head, columns);
    Value tail = whole_steps(kernel, head, columns, CACHE_LINE / size);
    sweep_rest(pass, zero, head);
    sweep_whole(pass, head, tail, 1);
    sweep_rest(pass, tail, columns);
}

static void reduce_block(Pass *pass, Value from, Value to) {
    VEC_EACH (accumulator, &pass->accumulators)
        for (int i = 0; i < pass->turns; i++)
            accumulator->variables[i] =
                ir_unary(pass->kernel, IR_VARIABLE, accumulator->identity, 0);
    sweep(pass, from, to);
}

// The blocks' totals wait in scratch memory, and the eager kernels' own function joins them.
static void reduce_blocks(Pass *pass) {
    Lowering *lowering = pass->lowering;
    Kernel *kernel = pass->kernel;
    Value zero = ir_index(kernel, 0), one = ir_index(kernel, 1);
    int shift = __builtin_ctz(REDUCE_BLOCK);
    Value start = open_loop(kernel, zero, lowering->columns, REDUCE_BLOCK);
    reduce_block(
        pass, start,
        ir_binary(kernel, IR_SMALLER, plus(kernel, start, REDUCE_BLOCK), lowering->columns));
    VEC_EACH (accumulator, &pass->accumulators)
        emit_store_one(kernel, working_type(accumulator->item->node->dtype),
                       slot_of(lowering, accumulator->item)->scratch,
                       ir_unary(kernel, IR_SHIFT_RIGHT, start, shift), total_of(pass, accumulator));
    close_loop(kernel);

    Value blocks =
        ir_unary(kernel, IR_SHIFT_RIGHT, plus(kernel, lowering->columns, REDUCE_BLOCK - 1), shift);
    VEC_EACH (accumulator, &pass->accumulators) {
        DType type = working_type(accumulator->item->node->dtype);
        Value partials = slot_of(lowering, accumulator->item)->scratch;
        // This loop runs once if there is more than one block, and otherwise not at all.
        open_loop(kernel, one, ir_binary(kernel, IR_SMALLER, blocks, ir_index(kernel, 2)), 1);
        Value function = new_argument(lowering, (intptr_t)reduce_join_blocks);
        Value joiner = new_argument(
            lowering, (intptr_t)lanes_for(cpu_level())->map[accumulator->joiner][type]);
        Value size = ir_index(kernel, (int64_t)dtype_size(type));
        ir_append(kernel, (Instruction){IR_CALL, .operands = {function, joiner, partials, blocks,
                                                              one, size}});
        close_loop(kernel);
        finish_once(lowering, accumulator->item, emit_load_one(kernel, type, partials, zero));
    }
}

static bool may_have_several_blocks(const Lowering *lowering) {
    int64_t columns;
    return lowering->launch->kind == GROUP_ROWS &&
           (!ir_is_known(lowering->kernel, lowering->columns, &columns) || columns > REDUCE_BLOCK);
}

static void emit_reducing_pass(Pass *pass) {
    Lowering *lowering = pass->lowering;
    int64_t columns;
    pass->turns = REDUCE_LANES / pass->kernel->lanes;
    // Lanes that get no element would change nothing.
    if (ir_is_known(pass->kernel, lowering->columns, &columns))
        while (pass->turns > 1 && (int64_t)pass->turns / 2 * pass->kernel->lanes >= columns)
            pass->turns /= 2;
    if (may_have_several_blocks(lowering)) {
        reduce_blocks(pass);
        return;
    }
    reduce_block(pass, ir_index(pass->kernel, 0), lowering->columns);
    VEC_EACH (accumulator, &pass->accumulators)
        finish_once(lowering, accumulator->item, total_of(pass, accumulator));
}

static Accumulator accumulator_for(Kernel *kernel, const Item *item) {
    Op joiner = reduce_joiner(item->node->op);
    int64_t identity;
    reduce_identity(joiner, working_type(item->node->dtype), &identity);
    return (Accumulator){item, joiner,
                         ir_constant_at(kernel, type_for(item->node->dtype), &identity)};
}

static void emit_pass(Lowering *lowering, int index, const Item *streamed) {
    Pass pass = {lowering, lowering->kernel, index};
    VEC_EACH (item, &lowering->passes.items) {
        if (item_is_reduced_in(item, index))
            vec_push(&pass.accumulators, accumulator_for(lowering->kernel, item));
        if (item == streamed && item_is_stored_in(item, index))
            pass.streamed = item;
    }
    if (pass.accumulators.count)
        emit_reducing_pass(&pass);
    else if (pass.streamed)
        sweep_streaming(&pass);
    else if (pass_cost(&lowering->passes, index) > 0)
        sweep(&pass, ir_index(lowering->kernel, 0), lowering->columns);
    vec_free(&pass.accumulators);
}

// Whether the kernel will be given long rows, once its launch has merged what axes it can.
static bool has_long_rows(const Group *group, Passes *passes) {
    const Layout *loops = group_loops(group);
    int64_t length = 1;
    for (int axis = loops->rank - 1; axis >= 0 && length < LONG_ROW; axis--) {
        if (length > 1 && group->kind != GROUP_MAP)
            return false;
        VEC_EACH (item, &passes->items) {
            const Dim *strides = item->view->strides;
            if ((item->kind == ITEM_LOAD || item->is_stored) &&
                strides[axis].unguarded != length * strides[loops->rank - 1].unguarded)
                return false;
        }
        length *= loops->shape[axis].unguarded;
    }
    return length >= LONG_ROW;
}

// The root is the last item, and no reduction follows it.
static const Item *choose_streamed(Lowering *lowering, const Group *group) {
    const Item *root = &vec_last(&lowering->passes.items);
    DType dtype = root->node->dtype;
    int64_t size = (int64_t)dtype_size(dtype);
    bool is_able = root->varies && dtype == working_type(dtype) &&
                   size * lowering->kernel->lanes >= SMALLEST_STREAM;
    bool is_worthwhile = group->is_final && count_hint(root->view) >= STREAMED_BYTES / size &&
                         has_long_rows(group, &lowering->passes);
    return is_able && is_worthwhile ? root : NULL;
}

// Whether the item is the same for the whole kernel.
static bool is_invariant(const Item *item) {
    return !item->is_stored && item->stage == 0 &&
           (item->kind == ITEM_NUMBER || view_is_uniform(item->view));
}

static void emit_row(Lowering *lowering, Value row, const Item *streamed) {
    Kernel *kernel = lowering->kernel;
    VEC_EACH (item, &lowering->passes.items) {
        Slot *slot = slot_of(lowering, item);
        if (slot->first && !slot->is_hoisted)
            slot->address = ir_binary(kernel, IR_ADD, slot->first,
                                      ir_binary(kernel, IR_MULTIPLY, row, slot->row_stride));
    }
    for (int pass = 0; pass < lowering->passes.pass_count; pass++) {
        VEC_EACH (item, &lowering->passes.items)
            if (!item->varies && item->stage == pass && item->kind != ITEM_REDUCTION &&
                !slot_of(lowering, item)->is_hoisted)
                emit_once(lowering, item);
        emit_pass(lowering, pass, streamed);
    }
}

static void declare_items(Lowering *lowering, Value pitch) {
    Kernel *kernel = lowering->kernel;
    Launch *launch = lowering->launch;
    VEC_EACH (item, &lowering->passes.items) {
        Slot *slot = slot_of(lowering, item);
        declare_item(lowering, item);
        if (item->reloaded_in ||
            (item->kind == ITEM_REDUCTION && may_have_several_blocks(lowering))) {
            Value offset =
                ir_binary(kernel, IR_MULTIPLY, pitch, ir_index(kernel, launch->scratch_rows++));
            slot->scratch =
                ir_binary(kernel, IR_ADD, lowering->scratch, plus(kernel, offset, SCRATCH_HEADER));
            launch->needs_scratch = true;
        }
        slot->is_hoisted = is_invariant(item);
        for (int i = 0; i < item->operand_count; i++)
            slot->is_hoisted = slot->is_hoisted && lowering->slots[item->operands[i]].is_hoisted;
        if (slot->is_hoisted)
            emit_once(lowering, item);
    }
}

// A long chain of dependent instructions leaves the processor idle. With vectors that fill two
// registers it has two chains to work on, at the price of dearer tails.
static int choose_lanes(const Group *group, Passes *passes, VectorSizes vectors) {
    int bytes = vectors.natural;
    if (has_long_rows(group, passes))
        for (int pass = 0; pass < passes->pass_count; pass++)
            if (pass_cost(passes, pass) >= HEAVY_PASS)
                bytes = vectors.widest;
    VEC_EACH (item, &passes->items)
        if (dtype_size(item->node->dtype) == sizeof(double))
            return bytes / (int)sizeof(double);
    return bytes / (int)sizeof(float);
}

void lower(const Graph *graph, const Group *group, VectorSizes vectors, Kernel *kernel,
           Launch *launch) {
    Lowering lowering = {kernel, launch, plan_passes(graph, group)};
    const Layout *loops = group_loops(group);
    lowering.slots = xcalloc(lowering.passes.items.count, sizeof(Slot));
    *kernel = (Kernel){choose_lanes(group, &lowering.passes, vectors)};
    *launch =
        (Launch){group->kind, vec_last(&lowering.passes.items).node, .loops = *loops, .work = 1};
    for (int pass = 0; pass < lowering.passes.pass_count; pass++)
        launch->work += pass_cost(&lowering.passes, pass) / LIGHT_PASS;

    Value fixed[FIXED_ARGUMENTS];
    for (int i = 0; i < FIXED_ARGUMENTS; i++)
        fixed[i] = new_argument(&lowering, 0);
    lowering.scratch = fixed[ARGUMENT_SCRATCH];
    lowering.columns = fixed[ARGUMENT_COLUMNS];
    // Other kernels' rows are merged or cut up when they run.
    if (group->kind == GROUP_ROWS && !loops->shape[loops->rank - 1].ref)
        lowering.columns = ir_index(kernel, loops->shape[loops->rank - 1].unguarded);
    declare_items(&lowering, fixed[ARGUMENT_PITCH]);

    const Item *streamed = choose_streamed(&lowering, group);
    emit_row(&lowering, open_loop(kernel, ir_index(kernel, 0), fixed[ARGUMENT_ROWS], 1), streamed);
    close_loop(kernel);
    if (streamed)
        ir_append(kernel, (Instruction){IR_FENCE});
    vec_free(&lowering.passes.items);
    free(lowering.slots);
}
