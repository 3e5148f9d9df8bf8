// The outer loops of a kernel: over rows or over tiles of them, and over their passes.
#include "interp/tensor/kernels/lanes.h"
#include "jit/interleave.h"
#include "jit/lowering.h"
#include "jit/views.h"

static Value nth_row(Kernel *kernel, Value first, Value stride, Value row) {
    return ir_binary(kernel, IR_ADD, first, ir_binary(kernel, IR_MULTIPLY, row, stride));
}

static void point_at_row(Lowering *lowering, const Item *item, Value row) {
    Slot *slot = slot_of(lowering, item);
    if (slot->first && !slot->is_hoisted)
        slot->address = nth_row(lowering->kernel, slot->first, slot->row_stride, row);
}

// Leaves the total in every lane.
static Value join_lanes(Kernel *kernel, const Item *reduction, Value total) {
    for (int half = kernel->lanes / 2; half > 0; half /= 2)
        total = emit_join(kernel, reduction, total, ir_unary(kernel, IR_SWAP, total, half));
    return total;
}

static void prepare_pass(Lowering *lowering, int pass) {
    VEC_EACH (item, &lowering->passes.items)
        if (!item->varies && item->stage == pass && item->kind != ITEM_REDUCTION &&
            !slot_of(lowering, item)->is_hoisted)
            emit_once(lowering, item);
}

void enter_row(Lowering *lowering, Value row) {
    VEC_EACH (item, &lowering->passes.items)
        if (item->kind != ITEM_TOTALS)
            point_at_row(lowering, item, row);
    prepare_pass(lowering, 0);
}

static void emit_row(Lowering *lowering, Value row) {
    if (lowering->launch->kind == GROUP_COLUMNS) {
        point_at_row(lowering, &vec_last(&lowering->passes.items), row);
        lowering->lane = row;
        emit_pass(lowering, 0);
        return;
    }
    enter_row(lowering, row);
    for (int pass = 0; pass < lowering->passes.pass_count; pass++) {
        if (pass > 0)
            prepare_pass(lowering, pass);
        emit_pass(lowering, pass);
        VEC_EACH (item, &lowering->passes.items)
            if (item_is_reduced_in(item, pass))
                finish_once(lowering, item,
                            join_lanes(lowering->kernel, item, slot_of(lowering, item)->value));
    }
}

// Whether the kernel does little but read memory, and reduce what it reads.
static bool only_reads(const Lowering *lowering) {
    VEC_EACH (item, &lowering->passes.items)
        if (item->varies && item->is_stored)
            return false;
    return lowering->strategy.is_large && !lowering->launch->needs_scratch &&
           pass_cost(&lowering->passes, 0) <= LIGHT_PASS && pass_cost(&lowering->passes, 1) == 0;
}

static void emit_rows(Lowering *lowering, Value rows) {
    Kernel *kernel = lowering->kernel;
    Value first = ir_index(kernel, 0);
    // One core gets more from memory in two runs at once than in one.
    if (only_reads(lowering)) {
        Value paired = ir_binary(kernel, IR_AND, rows, ir_index(kernel, -2));
        Value row = ir_loop(kernel, first, paired, 2);
        emit_row(lowering, row);
        free(interleave(kernel, row + 1, row, 2, 1).values);
        ir_end(kernel);
        first = paired;
    }
    emit_row(lowering, ir_loop(kernel, first, rows, 1));
    ir_end(kernel);
}

// A tile does one pass over all its rows before the next. The rows' work then overlaps, where one
// short row alone would be a chain of instructions that each wait for the last.

static Value pick(Kernel *kernel, Value a, Value b, int bit) {
    return ir_append(
        kernel, (Instruction){IR_PICK, ir_type(kernel, a), .operands = {a, b}, .immediate = bit});
}

// Joins the lanes of each row's vector, and leaves the total of row r in lane r. Each step halves
// two vectors at once, and makes one of them.
static Value join_lanes_of_tile(Lowering *lowering, const Item *reduction) {
    Kernel *kernel = lowering->kernel;
    Value rows[IR_MAX_LANES] = {0};
    for (int row = 0; row < kernel->lanes; row++) {
        Value address = nth_row(kernel, slot_of(lowering, reduction)->scratch_rows, lowering->pitch,
                                ir_index(kernel, row));
        rows[row] = emit_load(kernel, working_type(reduction->node->dtype), address,
                              (Place){ir_index(kernel, 0)});
    }
    for (int half = kernel->lanes / 2; half > 0; half /= 2)
        for (int row = 0; row < half; row++) {
            Value a = rows[row], b = rows[row + half], staying = pick(kernel, a, b, half);
            Value crossing = ir_unary(kernel, IR_SWAP, pick(kernel, b, a, half), half);
            rows[row] = emit_join(kernel, reduction, staying, crossing);
        }
    return rows[0];
}

// Whether the item has a value for each row of a tile, which the pass needs a row at a time.
static bool is_spread_in(const Lowering *lowering, const Item *item, int pass) {
    return is_tiled(lowering) && pass_is_in(pass, item->used_in) && !item->varies &&
           !slot_of(lowering, item)->is_hoisted;
}

static void emit_row_of_tile(Lowering *lowering, int pass, Value tile, Value row) {
    Kernel *kernel = lowering->kernel;
    Value place = ir_binary(kernel, IR_ADD, tile, row);
    VEC_EACH (item, &lowering->passes.items) {
        Slot *slot = slot_of(lowering, item);
        if (item->varies)
            point_at_row(lowering, item, place);
        if (is_spread_in(lowering, item, pass))
            slot->value =
                emit_load_one(kernel, working_type(item->node->dtype), slot->scratch_rows, row);
        else if (slot->scratch_rows && (item->varies || item_is_reduced_in(item, pass)))
            slot->scratch = nth_row(kernel, slot->scratch_rows, lowering->pitch, row);
    }
    emit_pass(lowering, pass);
    VEC_EACH (item, &lowering->passes.items)
        if (item_is_reduced_in(item, pass))
            emit_store(kernel, working_type(item->node->dtype), slot_of(lowering, item)->scratch,
                       (Place){ir_index(kernel, 0)}, slot_of(lowering, item)->value);
}

// What is stored past the end of a row is right only if the next row is stored later.
static bool can_mix_rows(const Lowering *lowering, int pass) {
    int64_t columns;
    if (ir_is_known(lowering->kernel, lowering->columns, &columns) &&
        (columns <= lowering->kernel->lanes || columns % lowering->kernel->lanes == 0))
        return true;
    VEC_EACH (item, &lowering->passes.items)
        if (item_is_stored_in(item, pass))
            return false;
    return true;
}

// A longer row has chains of its own to add.
static int rows_at_once(const Lowering *lowering, int pass) {
    int lanes = lowering->kernel->lanes, most = lowering->strategy.columns <= lanes ? lanes : 2;
    return can_mix_rows(lowering, pass) ? (int)smaller(chains_for(lowering, pass), most) : 1;
}

static void emit_pass_of_tile(Lowering *lowering, int pass, Value tile) {
    Kernel *kernel = lowering->kernel;
    Value zero = ir_index(kernel, 0);
    VEC_EACH (item, &lowering->passes.items)
        if (is_spread_in(lowering, item, pass))
            emit_store(kernel, working_type(item->node->dtype),
                       slot_of(lowering, item)->scratch_rows, (Place){zero},
                       slot_of(lowering, item)->value);
    size_t bytes = lowering->passes.items.count * sizeof(Slot);
    Slot *outside = xmemdup(lowering->slots, bytes);
    int count = rows_at_once(lowering, pass);
    Value row = ir_loop(kernel, zero, ir_index(kernel, kernel->lanes), count);
    emit_row_of_tile(lowering, pass, tile, row);
    free(interleave(kernel, row + 1, row, count, 1).values);
    ir_end(kernel);
    free(lowering->slots);
    lowering->slots = outside;
}

static void emit_tile(Lowering *lowering, Value tile) {
    VEC_EACH (item, &lowering->passes.items)
        if (!item->varies)
            point_at_row(lowering, item, tile);
    for (int pass = 0; pass < lowering->passes.pass_count; pass++) {
        prepare_pass(lowering, pass);
        if (pass_cost(&lowering->passes, pass) > 0)
            emit_pass_of_tile(lowering, pass, tile);
        VEC_EACH (item, &lowering->passes.items)
            if (item_is_reduced_in(item, pass))
                finish_once(lowering, item, join_lanes_of_tile(lowering, item));
    }
}

// Whether the item is the same for the whole kernel.
static bool is_invariant(const Lowering *lowering, const Item *item) {
    for (int i = 0; i < item->operand_count; i++)
        if (!lowering->slots[item->operands[i]].is_hoisted)
            return false;
    return !item->is_stored && item->stage == 0 &&
           (item->kind == ITEM_NUMBER || view_is_uniform(item->view));
}

static int64_t scratch_rows_for(const Lowering *lowering, const Item *item) {
    int64_t rows = is_tiled(lowering) ? lowering->kernel->lanes : 1;
    if (item->kind == ITEM_REDUCTION)
        return is_tiled(lowering) || may_have_several_blocks(lowering) ? rows : 0;
    if (item->varies)
        return item->reloaded_in ? rows : 0;
    return is_tiled(lowering) && item->used_in && !slot_of(lowering, item)->is_hoisted;
}

static void declare_items(Lowering *lowering) {
    Kernel *kernel = lowering->kernel;
    Launch *launch = lowering->launch;
    VEC_EACH (item, &lowering->passes.items) {
        Slot *slot = slot_of(lowering, item);
        slot->is_hoisted = is_invariant(lowering, item);
        declare_item(lowering, item);
        int64_t rows = scratch_rows_for(lowering, item);
        if (rows) {
            slot->scratch = slot->scratch_rows =
                nth_row(kernel, ir_plus(kernel, lowering->scratch, SCRATCH_HEADER), lowering->pitch,
                        ir_index(kernel, launch->scratch_rows));
            launch->scratch_rows += rows;
            launch->needs_scratch = true;
        }
        if (slot->is_hoisted)
            emit_once(lowering, item);
    }
}

// Returns the number of rows.
static Value declare_sizes(Lowering *lowering) {
    Value fixed[FIXED_ARGUMENTS];
    for (int i = 0; i < FIXED_ARGUMENTS; i++)
        fixed[i] = new_argument(lowering, 0);
    lowering->scratch = fixed[ARGUMENT_SCRATCH];
    lowering->columns = fixed[ARGUMENT_COLUMNS];
    lowering->rounds = fixed[ARGUMENT_ROUNDS];
    lowering->pitch = fixed[ARGUMENT_PITCH];
    // Other kernels' rows are merged or cut up when they run.
    const Layout *loops = &lowering->launch->loops;
    if (lowering->launch->kind == GROUP_ROWS && !loops->shape[loops->rank - 1].ref) {
        int64_t columns = loops->shape[loops->rank - 1].unguarded;
        lowering->columns = ir_index(lowering->kernel, columns);
        lowering->pitch = ir_index(lowering->kernel, scratch_pitch(columns));
    }
    return fixed[ARGUMENT_ROWS];
}

void lower(const Graph *graph, const Group *group, int vector_bytes, Kernel *kernel,
           Launch *launch) {
    Passes passes = plan_passes(graph, group, false);
    Strategy strategy = choose_strategy(group, &passes, vector_bytes);
    if (strategy.style == STYLE_FLAT) {
        vec_free(&passes.items);
        passes = plan_passes(graph, group, true);
    }
    *kernel = (Kernel){strategy.lanes};
    *launch = (Launch){group->kind,
                       vec_last(&passes.items).node,
                       .style = strategy.style,
                       .lanes = strategy.lanes,
                       .streaming = strategy.streaming,
                       .loops = *group_loops(group),
                       .work = 1};
    for (int pass = 0; pass < passes.pass_count; pass++)
        launch->work += pass_cost(&passes, pass) / LIGHT_PASS;

    Lowering lowering = {kernel, launch, strategy, passes,
                         xcalloc(passes.items.count, sizeof(Slot))};
    Value rows = declare_sizes(&lowering), zero = ir_index(kernel, 0);
    declare_items(&lowering);
    if (strategy.style == STYLE_FLAT) {
        emit_row(&lowering, zero);
    } else if (strategy.style == STYLE_TILED) {
        emit_tile(&lowering, ir_loop(kernel, zero, rows, kernel->lanes));
        ir_end(kernel);
    } else {
        emit_rows(&lowering, rows);
    }
    vec_free(&passes.items);
    free(lowering.slots);
}
