// The instructions that load, compute and store each of a kernel's items.
#include "interp/tensor/kernels/kernels.h"
#include "interp/tensor/kernels/lanes.h"
#include "jit/arithmetic.h"
#include "jit/lowering.h"
#include "jit/views.h"

Value new_argument(Lowering *lowering, int64_t value) {
    vec_push(&lowering->launch->arguments, value);
    int64_t index = lowering->kernel->argument_count++;
    return ir_append(lowering->kernel, (Instruction){IR_ARGUMENT, TYPE_INDEX, .immediate = index});
}

Value emit_load_one(Kernel *kernel, DType dtype, Value address, Value place) {
    DType element = element_for(dtype);
    Instruction load = {IR_LOAD_ONE, type_for(element), element, .operands = {address, place}};
    return emit_unpack(kernel, ir_append(kernel, load), dtype);
}

static void store_one(Kernel *kernel, DType dtype, Value address, Value place, Value value) {
    value = emit_pack(kernel, value, dtype);
    ir_append(kernel, (Instruction){IR_STORE_ONE, TYPE_NONE, element_for(dtype),
                                    .operands = {address, place, value}});
}

Value emit_load(Kernel *kernel, DType dtype, Value address, Place place) {
    DType element = element_for(dtype);
    Instruction load = {IR_LOAD, type_for(element), element,
                        .operands = {address, place.column, place.count}};
    return emit_unpack(kernel, ir_append(kernel, load), dtype);
}

void emit_store(Kernel *kernel, DType dtype, Value address, Place place, Value value) {
    value = emit_pack(kernel, value, dtype);
    ir_append(kernel, (Instruction){IR_STORE, TYPE_NONE, element_for(dtype),
                                    .operands = {address, place.column, place.count, value}});
}

Value emit_join(Kernel *kernel, const Item *reduction, Value a, Value b) {
    return emit_formula(kernel, reduce_joiner(reduction->node->op), (Value[]){a, b});
}

// Where threads share a reduction, a kernel leaves partial totals, which must not be rounded.
static DType stored_dtype(const Lowering *lowering, const Item *item) {
    bool is_partial =
        group_shares_totals(lowering->launch->kind) && item == &vec_last(&lowering->passes.items);
    return is_partial ? working_type(item->node->dtype) : item->node->dtype;
}

static Reach reach_of(const Lowering *lowering, const Item *item) {
    if (item->varies)
        return REACH_ALONG;
    return is_tiled(lowering) && !slot_of(lowering, item)->is_hoisted ? REACH_ACROSS : REACH_ONE;
}

// The first vector at `address`, or the first element, as the item's reach has it.
static Value load_first(Lowering *lowering, const Item *item, DType dtype, Value address) {
    Value zero = ir_index(lowering->kernel, 0);
    return reach_of(lowering, item) == REACH_ONE
               ? emit_load_one(lowering->kernel, dtype, address, zero)
               : emit_load(lowering->kernel, dtype, address, (Place){zero});
}

static void declare_access(Lowering *lowering, const Item *item) {
    Slot *slot = slot_of(lowering, item);
    Access access = {item->id,
                     item->is_stored,
                     reach_of(lowering, item),
                     (int64_t)dtype_size(stored_dtype(lowering, item)),
                     lowering->kernel->argument_count,
                     *item->view};
    vec_push(&lowering->launch->accesses, access);
    slot->address = slot->first = new_argument(lowering, 0);
    slot->row_stride = new_argument(lowering, 0);
}

static Value declare_number(Lowering *lowering, const Node *node) {
    Kernel *kernel = lowering->kernel;
    if (node->numbers[0].ref) {
        vec_push(&lowering->launch->scalars, (Scalar){node, kernel->argument_count});
        return emit_load_one(kernel, node->dtype, new_argument(lowering, 0), ir_index(kernel, 0));
    }
    int64_t stored, working;
    element_store(&stored, node->dtype, 0, node->numbers[0]);
    lanes_v1.load[node->dtype](&working, &stored, 1, 1);
    return ir_constant_at(kernel, type_for(node->dtype), &working);
}

static DType operand_dtype(const Lowering *lowering, const Item *item) {
    return operand_of(lowering, item, item->operand_count - 1)->node->dtype;
}

static bool is_special_power(const Lowering *lowering, const Item *item) {
    return item->node->op == OP_POW && operand_of(lowering, item, 1)->kind == ITEM_NUMBER &&
           has_power_formula(lowering->kernel, lowering->slots[item->operands[1]].value);
}

void declare_item(Lowering *lowering, const Item *item) {
    Slot *slot = slot_of(lowering, item);
    Op op = item->node->op;
    if (item->kind == ITEM_LOAD || item->is_stored)
        declare_access(lowering, item);
    if (item->kind == ITEM_NUMBER)
        slot->value = declare_number(lowering, item->node);
    if (item->kind == ITEM_POINTWISE && !item_converts(item) && !is_special_power(lowering, item) &&
        !has_formula(op, operand_dtype(lowering, item))) {
        DType type = working_type(operand_dtype(lowering, item));
        slot->function = new_argument(lowering, (intptr_t)lanes_for(cpu_level())->map[op][type]);
        lowering->launch->needs_scratch = true;
    }
}

// The operands go through the start of scratch memory, and the result replaces the first.
static Value call_eager_loop(Lowering *lowering, const Item *item, const Value *operands,
                             Value count) {
    Kernel *kernel = lowering->kernel;
    Place start = {ir_index(kernel, 0)};
    if (!count)
        count = ir_index(kernel, reach_of(lowering, item) == REACH_ONE ? 1 : kernel->lanes);
    Instruction call = {IR_CALL, .operands = {slot_of(lowering, item)->function, lowering->scratch,
                                              start.column, start.column, start.column, count}};
    for (int i = 0; i < item->operand_count; i++) {
        Value room = ir_binary(kernel, IR_ADD, lowering->scratch,
                               ir_index(kernel, (int64_t)i * VECTOR_ROOM));
        DType type = working_type(operand_of(lowering, item, i)->node->dtype);
        emit_store(kernel, type, room, start, operands[i]);
        call.operands[2 + i] = room;
    }
    ir_append(kernel, call);
    return load_first(lowering, item, working_type(item->node->dtype), lowering->scratch);
}

// Whether the op's result always fits its dtype as it is.
static bool is_exact(Op op) {
    return op == OP_WHERE || op == OP_MAXIMUM || op == OP_MINIMUM ||
           op_info[op].form == FORM_COMPARE;
}

static Value compute(Lowering *lowering, const Item *item, Value count) {
    Kernel *kernel = lowering->kernel;
    const Node *node = item->node;
    Value operands[MAX_OPERANDS] = {0}, value;
    for (int i = 0; i < item->operand_count; i++)
        operands[i] = lowering->slots[item->operands[i]].value;
    if (item_converts(item))
        value = emit_cast(kernel, operands[0], node->dtype);
    else if (is_special_power(lowering, item))
        value = emit_power(kernel, operands[0], operands[1]);
    else if (slot_of(lowering, item)->function)
        value = call_eager_loop(lowering, item, operands, count);
    else
        value = emit_formula(kernel, node->op, operands);
    return is_exact(node->op) ? value : emit_rounding(kernel, value, node->dtype);
}

void finish_once(Lowering *lowering, const Item *item, Value value) {
    Kernel *kernel = lowering->kernel;
    Slot *slot = slot_of(lowering, item);
    DType dtype = stored_dtype(lowering, item);
    slot->value = item->kind == ITEM_REDUCTION ? emit_rounding(kernel, value, dtype) : value;
    if (!item->is_stored)
        return;
    Value zero = ir_index(kernel, 0);
    if (reach_of(lowering, item) == REACH_ONE)
        store_one(kernel, dtype, slot->address, zero, slot->value);
    else
        emit_store(kernel, dtype, slot->address, (Place){zero}, slot->value);
}

void emit_once(Lowering *lowering, const Item *item) {
    const Slot *slot = slot_of(lowering, item);
    Value value = slot->value;
    if (item->kind == ITEM_LOAD)
        value = load_first(lowering, item, item->node->dtype, slot->address);
    else if (item->kind == ITEM_POINTWISE)
        value = compute(lowering, item, NO_VALUE);
    finish_once(lowering, item, value);
}

static void emit_varying(Lowering *lowering, const Item *item, int pass, Place place) {
    Kernel *kernel = lowering->kernel;
    Slot *slot = slot_of(lowering, item);
    DType dtype = item->node->dtype;
    Place whole = {place.column}, in_memory = is_tiled(lowering) ? whole : place;
    if (item->kind == ITEM_LOAD)
        slot->value = emit_load(kernel, dtype, slot->address, in_memory);
    else if (item->kind == ITEM_POINTWISE)
        slot->value = compute(lowering, item, place.count);
    if (item->reloaded_in)
        emit_store(kernel, working_type(dtype), slot->scratch, whole, slot->value);
    if (item == place.streamed)
        ir_append(kernel, (Instruction){IR_STREAM, TYPE_NONE, dtype,
                                        .operands = {slot->address, place.column, slot->value}});
    else if (item_is_stored_in(item, pass))
        emit_store(kernel, dtype, slot->address, in_memory, slot->value);
}

void emit_body(Lowering *lowering, int pass, Place place) {
    VEC_EACH (item, &lowering->passes.items) {
        Slot *slot = slot_of(lowering, item);
        if (pass_is_in(pass, item->computed_in) && item->kind != ITEM_TOTALS)
            emit_varying(lowering, item, pass, place);
        else if (pass_is_in(pass, item->reloaded_in))
            slot->value = emit_load(lowering->kernel, working_type(item->node->dtype),
                                    slot->scratch, (Place){place.column});
    }
}
