// The loops that take one pass along a row.
//
// A reduction's REDUCE_LANES lanes (see lanes.h) are held in several vectors, which take turns.
// After each step the vectors change places, so that one copy of a loop's body serves them all. It
// does not matter where they end up: halving pairs the same lanes, and joining is commutative.
#include "interp/tensor/kernels/lanes.h"
#include "jit/interleave.h"
#include "jit/lowering.h"
#include "jit/views.h"

enum {
    CACHE_LINE = 64,
    MOST_COPIES = 4,
    // For so little work, a second copy of a loop's body would never repay the time to compile it,
    // and for not much more, nor would several.
    FEW_ELEMENTS = 128,
    SOME_ELEMENTS = 4096,
};

typedef struct {
    const Item *item;
    Value identity, variables[REDUCE_LANES];
} Accumulator;

typedef struct {
    Lowering *lowering;
    Kernel *kernel;
    int index;
    VEC(Accumulator) accumulators;
    int turns;       // vectors in each accumulator
    int fresh_turns; // those that are known to hold the identity still
    const Item *streamed;
} Pass;

// Where the last whole step between `from` and `to` ends. `step` is a power of two.
static Value whole_steps(Kernel *kernel, Value from, Value to, int64_t step) {
    Value length = ir_binary(kernel, IR_SUBTRACT, to, from);
    return ir_binary(kernel, IR_ADD, from,
                     ir_binary(kernel, IR_AND, length, ir_index(kernel, -step)));
}

// The number of columns from `from` to `to` if it is known already, and otherwise INT64_MAX.
static int64_t most_columns(const Kernel *kernel, Value from, Value to) {
    int64_t first, last;
    return ir_is_known(kernel, from, &first) && ir_is_known(kernel, to, &last) ? last - first
                                                                               : INT64_MAX;
}

static void read_turns(const Pass *pass, const Accumulator *accumulator, Value *turns) {
    for (int i = 0; i < pass->turns; i++)
        turns[i] = ir_unary(pass->kernel, IR_GET, accumulator->variables[i], 0);
}

static void accumulate(const Pass *pass, const Accumulator *accumulator, Value value, Value count) {
    Kernel *kernel = pass->kernel;
    const Item *item = accumulator->item;
    if (count)
        value = ir_append(kernel, (Instruction){IR_KEEP, ir_type(kernel, value),
                                                .operands = {count, value, accumulator->identity}});
    Value turns[REDUCE_LANES + 1] = {0};
    read_turns(pass, accumulator, turns);
    // Only a sum's identity ever changes what it joins: 0 + -0 is 0.
    bool is_first = pass->fresh_turns > 0 && item->node->op != OP_SUM;
    turns[pass->turns] = is_first ? value : emit_join(kernel, item, turns[0], value);
    for (int i = 0; i < pass->turns; i++)
        ir_append(kernel,
                  (Instruction){IR_SET, .operands = {accumulator->variables[i], turns[i + 1]}});
}

static Value join_turns(const Pass *pass, const Accumulator *accumulator) {
    Value turns[REDUCE_LANES] = {0};
    read_turns(pass, accumulator, turns);
    for (int half = pass->turns / 2; half > 0; half /= 2)
        for (int i = 0; i < half; i++)
            turns[i] = emit_join(pass->kernel, accumulator->item, turns[i], turns[i + half]);
    return turns[0];
}

// The processor fetches ahead only while a kernel reads from memory, which it does in its first
// pass alone. So the first two passes each fetch half of the next row.
static bool fetches_ahead(const Pass *pass) {
    const Lowering *lowering = pass->lowering;
    return lowering->strategy.is_large && pass->index < 2 && pass_cost(&lowering->passes, 1) > 0;
}

static void prefetch_next_row(const Pass *pass, Value column) {
    Lowering *lowering = pass->lowering;
    Kernel *kernel = pass->kernel;
    if (pass->index == 1)
        column = ir_binary(kernel, IR_ADD, column, lowering->columns);
    column = ir_unary(kernel, IR_SHIFT_RIGHT, column, 1);
    VEC_EACH (item, &lowering->passes.items) {
        const Slot *slot = slot_of(lowering, item);
        if (item->kind != ITEM_LOAD || !item->varies || view_is_one_row(item->view))
            continue;
        Value rows = ir_index(kernel, is_tiled(lowering) ? kernel->lanes : 1);
        Value next = ir_binary(kernel, IR_ADD, slot->address,
                               ir_binary(kernel, IR_MULTIPLY, slot->row_stride, rows));
        ir_append(kernel, (Instruction){IR_PREFETCH, TYPE_NONE, item->node->dtype,
                                        .operands = {next, column}});
    }
}

// A vector of columns' totals stays in a register while several rows join it.
static void emit_rounds(Lowering *lowering, Place place) {
    Kernel *kernel = lowering->kernel;
    const Item *root = &vec_last(&lowering->passes.items);
    DType type = working_type(root->node->dtype);
    Value address = slot_of(lowering, root)->address;
    Value totals = ir_unary(kernel, IR_VARIABLE, emit_load(kernel, type, address, place), 0);
    Value end = ir_binary(kernel, IR_MULTIPLY, lowering->rounds, ir_index(kernel, REDUCE_LANES));
    enter_row(lowering, ir_loop(kernel, lowering->lane, end, REDUCE_LANES));
    emit_body(lowering, 0, place);
    Value joined = emit_join(kernel, root, ir_unary(kernel, IR_GET, totals, 0),
                             lowering->slots[root->operands[0]].value);
    ir_append(kernel, (Instruction){IR_SET, .operands = {totals, joined}});
    ir_end(kernel);
    emit_store(kernel, type, address, place, ir_unary(kernel, IR_GET, totals, 0));
}

// Does `count` neighbouring vectors.
static void emit_step(Pass *pass, Place place, int count) {
    Kernel *kernel = pass->kernel;
    Value first = kernel->code.count + 1;
    if (pass->lowering->launch->kind == GROUP_COLUMNS)
        emit_rounds(pass->lowering, place);
    else
        emit_body(pass->lowering, pass->index, place);
    Copies copies = interleave(kernel, first, place.column, count, kernel->lanes);
    for (int copy = 0; copy < count; copy++) {
        VEC_EACH (accumulator, &pass->accumulators) {
            Value term = pass->lowering->slots[accumulator->item->operands[0]].value;
            accumulate(pass, accumulator, copy_of(&copies, term, copy), place.count);
        }
        if (pass->fresh_turns > 0)
            pass->fresh_turns--;
    }
    free(copies.values);
}

static Value open_loop(Pass *pass, Value from, Value to, int64_t vectors) {
    pass->fresh_turns = 0;
    return ir_loop(pass->kernel, from, to, vectors * pass->kernel->lanes);
}

static void emit_copies(Pass *pass, Value start, int64_t copies) {
    Kernel *kernel = pass->kernel;
    if (fetches_ahead(pass))
        for (int64_t done = 0; done < copies * kernel->lanes;
             done += CACHE_LINE / sizeof(float) * 2)
            prefetch_next_row(pass, ir_plus(kernel, start, done));
    emit_step(pass, (Place){start, .streamed = pass->streamed}, (int)copies);
}

// Does as many columns as it can, `copies` whole vectors at a time, and returns where it stopped.
static Value sweep_whole(Pass *pass, Value from, Value to, int64_t copies) {
    Kernel *kernel = pass->kernel;
    Value stop = whole_steps(kernel, from, to, copies * kernel->lanes);
    int64_t most = most_columns(kernel, from, stop);
    if (most == copies * kernel->lanes) {
        emit_copies(pass, from, copies);
    } else if (most > 0) {
        emit_copies(pass, open_loop(pass, from, stop, copies), copies);
        ir_end(kernel);
    }
    return stop;
}

static void sweep_rest(Pass *pass, Value from, Value to) {
    Kernel *kernel = pass->kernel;
    int64_t most = most_columns(kernel, from, to);
    if (most <= kernel->lanes) {
        if (most > 0)
            emit_step(pass, (Place){from, most < kernel->lanes ? ir_index(kernel, most) : NO_VALUE},
                      1);
        return;
    }
    Value column = open_loop(pass, from, to, 1);
    Value left = ir_binary(kernel, IR_SUBTRACT, to, column);
    emit_step(pass,
              (Place){column, ir_binary(kernel, IR_SMALLER, left, ir_index(kernel, kernel->lanes))},
              1);
    ir_end(kernel);
}

int chains_for(const Lowering *lowering, int pass) {
    const Layout *loops = &lowering->launch->loops;
    if (view_is_static(loops) && count_hint(loops) <= SOME_ELEMENTS)
        return 1;
    // Calls of eager loops all go through the same scratch memory.
    bool reduces = lowering->launch->kind == GROUP_COLUMNS;
    VEC_EACH (item, &lowering->passes.items) {
        if (slot_of(lowering, item)->function && pass_is_in(pass, item->computed_in))
            return 1;
        reduces = reduces || item_is_reduced_in(item, pass);
    }
    int cost = pass_cost(&lowering->passes, pass);
    return cost >= HEAVY_PASS || (reduces && cost <= LIGHT_PASS) ? MOST_COPIES : 2;
}

// How many vectors the main loop takes at once. A tile has its rows to interleave.
static int64_t copies_for(const Pass *pass) {
    const Lowering *lowering = pass->lowering;
    int64_t copies = chains_for(lowering, pass->index);
    if (is_tiled(lowering) && pass_cost(&lowering->passes, pass->index) > LIGHT_PASS)
        copies = divide_up(copies, 2);
    while (copies > 1 && copies * pass->kernel->lanes > lowering->strategy.columns)
        copies /= 2;
    return copies;
}

static void sweep(Pass *pass, Value from, Value to) {
    const Layout *loops = &pass->lowering->launch->loops;
    int64_t copies = copies_for(pass);
    if (copies > 1)
        from = sweep_whole(pass, from, to, copies);
    if (is_tiled(pass->lowering) && !pass->accumulators.count) {
        if (most_columns(pass->kernel, from, to) > 0) {
            emit_copies(pass, open_loop(pass, from, to, 1), 1);
            ir_end(pass->kernel);
        }
        return;
    }
    // A tile's last vector touches memory as any other does, so its loop can serve for a few more.
    bool has_own_loop = is_tiled(pass->lowering)
                            ? copies == 1 || most_columns(pass->kernel, from, to) < INT64_MAX
                            : !view_is_static(loops) || count_hint(loops) > FEW_ELEMENTS;
    if (has_own_loop)
        from = sweep_whole(pass, from, to, 1);
    sweep_rest(pass, from, to);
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
    int64_t copies = copies_for(pass);
    if (copies * kernel->lanes * size > CACHE_LINE)
        head = sweep_whole(pass, head, tail, copies);
    sweep_whole(pass, head, tail, copies * kernel->lanes * size == CACHE_LINE ? copies : 1);
    sweep_rest(pass, tail, columns);
}

static void reduce_block(Pass *pass, Value from, Value to) {
    VEC_EACH (accumulator, &pass->accumulators)
        for (int i = 0; i < pass->turns; i++)
            accumulator->variables[i] =
                ir_unary(pass->kernel, IR_VARIABLE, accumulator->identity, 0);
    pass->fresh_turns = pass->turns;
    sweep(pass, from, to);
    VEC_EACH (accumulator, &pass->accumulators)
        slot_of(pass->lowering, accumulator->item)->value = join_turns(pass, accumulator);
}

// Generated code calls this. Each block has left a vector whose lanes are yet to be joined. The
// first vector becomes one whose lanes join to the total of all.
static void join_blocks(int64_t joiner, int64_t type, char *vectors, int64_t blocks,
                        int64_t lanes) {
    const Lanes *loops = lanes_for(cpu_level());
    int64_t size = (int64_t)dtype_size(type), identity;
    for (int64_t block = 0; block < blocks; block++)
        loops->fold[joiner][type](vectors + block * size, vectors + block * lanes * size, lanes);
    reduce_join_blocks(loops->map[joiner][type], vectors, blocks, 1, size);
    reduce_identity(joiner, type, &identity);
    loops->load[type](vectors + size, &identity, 0, lanes - 1);
}

static void reduce_blocks(Pass *pass) {
    Lowering *lowering = pass->lowering;
    Kernel *kernel = pass->kernel;
    Value zero = ir_index(kernel, 0), columns = lowering->columns;
    int shift = __builtin_ctz(REDUCE_BLOCK);
    Value start = ir_loop(kernel, zero, columns, REDUCE_BLOCK);
    reduce_block(pass, start,
                 ir_binary(kernel, IR_SMALLER, ir_plus(kernel, start, REDUCE_BLOCK), columns));
    Place place = {ir_unary(kernel, IR_SHIFT_RIGHT, start, shift - __builtin_ctz(kernel->lanes))};
    VEC_EACH (accumulator, &pass->accumulators) {
        const Slot *slot = slot_of(lowering, accumulator->item);
        emit_store(kernel, working_type(accumulator->item->node->dtype), slot->scratch, place,
                   slot->value);
    }
    ir_end(kernel);

    Value blocks =
        ir_unary(kernel, IR_SHIFT_RIGHT, ir_plus(kernel, columns, REDUCE_BLOCK - 1), shift);
    VEC_EACH (accumulator, &pass->accumulators) {
        const Node *node = accumulator->item->node;
        Slot *slot = slot_of(lowering, accumulator->item);
        DType type = working_type(node->dtype);
        // This loop runs once if there is more than one block, and otherwise not at all.
        ir_loop(kernel, ir_index(kernel, REDUCE_BLOCK), columns, INT64_C(1) << 62);
        Instruction call = {IR_CALL, .operands = {new_argument(lowering, (intptr_t)join_blocks)}};
        call.operands[1] = ir_index(kernel, reduce_joiner(node->op));
        call.operands[2] = ir_index(kernel, type);
        call.operands[3] = slot->scratch;
        call.operands[4] = blocks;
        call.operands[5] = ir_index(kernel, kernel->lanes);
        ir_append(kernel, call);
        ir_end(kernel);
        slot->value = emit_load(kernel, type, slot->scratch, (Place){zero});
    }
}

bool may_have_several_blocks(const Lowering *lowering) {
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
    if (may_have_several_blocks(lowering))
        reduce_blocks(pass);
    else
        reduce_block(pass, ir_index(pass->kernel, 0), lowering->columns);
}

static Accumulator accumulator_for(Kernel *kernel, const Item *item) {
    int64_t identity;
    reduce_identity(reduce_joiner(item->node->op), working_type(item->node->dtype), &identity);
    return (Accumulator){item, ir_constant_at(kernel, type_for(item->node->dtype), &identity)};
}

void emit_pass(Lowering *lowering, int index) {
    Pass pass = {lowering, lowering->kernel, index};
    VEC_EACH (item, &lowering->passes.items)
        if (item_is_reduced_in(item, index))
            vec_push(&pass.accumulators, accumulator_for(lowering->kernel, item));
    const Item *root = &vec_last(&lowering->passes.items);
    if (lowering->strategy.streaming == STREAM_BY_KERNEL && item_is_stored_in(root, index))
        pass.streamed = root;
    if (pass.accumulators.count)
        emit_reducing_pass(&pass);
    else if (pass.streamed && !is_tiled(lowering))
        sweep_streaming(&pass);
    else if (pass_cost(&lowering->passes, index) > 0)
        sweep(&pass, ir_index(lowering->kernel, 0), lowering->columns);
    vec_free(&pass.accumulators);
}
