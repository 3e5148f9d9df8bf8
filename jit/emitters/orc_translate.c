// Most instructions have a twin in LLVM. None carries a fast-math or no-wrap flag, so LLVM may not
// change a result.
#include "jit/emitters/orc.h"

typedef struct {
    LLVMValueRef index, end;
    int64_t step;
    LLVMBasicBlockRef body, after;
} Loop;

typedef struct {
    const Kernel *kernel;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder, entry_builder;
    LLVMValueRef function;
    LLVMValueRef *values;
    VEC(Loop) loops;
} Translator;

static LLVMTypeRef integer(const Translator *t, size_t bytes) {
    return LLVMIntTypeInContext(t->context, 8 * bytes);
}

static LLVMTypeRef pointer(const Translator *t) {
    return LLVMPointerTypeInContext(t->context, 0);
}

static LLVMTypeRef lane_type(const Translator *t, Type type) {
    if (!type_is_float(type))
        return integer(t, type_size(type));
    return type == TYPE_F32 ? LLVMFloatTypeInContext(t->context)
                            : LLVMDoubleTypeInContext(t->context);
}

static LLVMTypeRef vector_of(const Translator *t, LLVMTypeRef lane) {
    return LLVMVectorType(lane, t->kernel->lanes);
}

static LLVMTypeRef type_of(const Translator *t, Type type) {
    return type == TYPE_INDEX ? integer(t, 8) : vector_of(t, lane_type(t, type));
}

static LLVMTypeRef element_type(const Translator *t, DType element) {
    return dtype_is_float(element) ? lane_type(t, type_for(element))
                                   : integer(t, dtype_size(element));
}

static LLVMValueRef int32(const Translator *t, int64_t value) {
    return LLVMConstInt(integer(t, 4), value, true);
}

// Lane l holds l ^ `flipped`, and `lanes` more if l & `second`. A shuffle counts the lanes of its
// second vector after those of its first.
static LLVMValueRef lane_numbers(const Translator *t, int64_t flipped, int64_t second) {
    LLVMValueRef numbers[IR_MAX_LANES];
    for (int lane = 0; lane < t->kernel->lanes; lane++)
        numbers[lane] = int32(t, (lane ^ flipped) + (lane & second ? t->kernel->lanes : 0));
    return LLVMConstVector(numbers, t->kernel->lanes);
}

static LLVMValueRef splat(const Translator *t, LLVMValueRef scalar) {
    LLVMValueRef poison = LLVMGetPoison(vector_of(t, LLVMTypeOf(scalar)));
    LLVMValueRef first = LLVMBuildInsertElement(t->builder, poison, scalar, int32(t, 0), "");
    return LLVMBuildShuffleVector(t->builder, first, poison,
                                  LLVMConstNull(vector_of(t, integer(t, 4))), "");
}

static LLVMValueRef constant(const Translator *t, Type type, int64_t bits) {
    LLVMValueRef lane = LLVMConstInt(integer(t, type_size(type)), bits, true);
    return type == TYPE_INDEX ? lane : splat(t, LLVMConstBitCast(lane, lane_type(t, type)));
}

// An intrinsic's name is completed by the types that it is overloaded on.
static LLVMValueRef intrinsic(const Translator *t, const char *name, LLVMTypeRef *types,
                              size_t type_count, LLVMValueRef *arguments) {
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    LLVMValueRef function = LLVMGetIntrinsicDeclaration(t->module, id, types, type_count);
    return LLVMBuildCall2(t->builder, LLVMGlobalGetValueType(function), function, arguments,
                          LLVMCountParams(function), "");
}

static LLVMValueRef simple_intrinsic(const Translator *t, const char *name,
                                     LLVMValueRef *operands) {
    return intrinsic(t, name, (LLVMTypeRef[]){LLVMTypeOf(operands[0])}, 1, operands);
}

// True in the first `count` lanes.
static LLVMValueRef lane_mask(const Translator *t, LLVMValueRef count) {
    LLVMValueRef limit = splat(t, LLVMBuildTrunc(t->builder, count, integer(t, 4), ""));
    return LLVMBuildICmp(t->builder, LLVMIntSLT, lane_numbers(t, 0, 0), limit, "");
}

static LLVMValueRef address_of(const Translator *t, DType element, LLVMValueRef *operands) {
    LLVMValueRef base = LLVMBuildIntToPtr(t->builder, operands[0], pointer(t), "");
    return LLVMBuildGEP2(t->builder, element_type(t, element), base, &operands[1], 1, "");
}

static LLVMValueRef aligned(LLVMValueRef access, size_t bytes) {
    LLVMSetAlignment(access, bytes);
    return access;
}

static LLVMValueRef widen(const Translator *t, const Instruction *load, LLVMValueRef elements) {
    if (type_is_float(load->type))
        return elements;
    bool is_signed = load->element >= DTYPE_INT8;
    return LLVMBuildIntCast2(t->builder, elements, type_of(t, load->type), is_signed, "");
}

static LLVMValueRef narrow(const Translator *t, DType element, LLVMValueRef value) {
    return LLVMBuildTruncOrBitCast(t->builder, value, vector_of(t, element_type(t, element)), "");
}

static LLVMValueRef load(const Translator *t, DType element, LLVMValueRef *operands) {
    LLVMValueRef address = address_of(t, element, operands), count = operands[2];
    LLVMTypeRef type = vector_of(t, element_type(t, element));
    size_t size = dtype_size(element);
    if (!count)
        return aligned(LLVMBuildLoad2(t->builder, type, address, ""), size);
    return intrinsic(t, "llvm.masked.load", (LLVMTypeRef[]){type, LLVMTypeOf(address)}, 2,
                     (LLVMValueRef[]){address, int32(t, (int64_t)size), lane_mask(t, count),
                                      LLVMConstNull(type)});
}

static LLVMValueRef store(const Translator *t, DType element, LLVMValueRef *operands) {
    LLVMValueRef address = address_of(t, element, operands), count = operands[2];
    LLVMValueRef value = narrow(t, element, operands[3]);
    size_t size = dtype_size(element);
    if (!count)
        return aligned(LLVMBuildStore(t->builder, value, address), size);
    return intrinsic(
        t, "llvm.masked.store", (LLVMTypeRef[]){LLVMTypeOf(value), LLVMTypeOf(address)}, 2,
        (LLVMValueRef[]){value, address, int32(t, (int64_t)size), lane_mask(t, count)});
}

static LLVMValueRef stream(const Translator *t, DType element, LLVMValueRef *operands) {
    static const char KIND[] = "nontemporal";
    LLVMValueRef access = LLVMBuildStore(t->builder, operands[2], address_of(t, element, operands));
    LLVMMetadataRef one = LLVMValueAsMetadata(int32(t, 1));
    LLVMSetMetadata(access, LLVMGetMDKindIDInContext(t->context, KIND, sizeof KIND - 1),
                    LLVMMetadataAsValue(t->context, LLVMMDNodeInContext2(t->context, &one, 1)));
    return aligned(access, dtype_size(element) * t->kernel->lanes);
}

static LLVMValueRef access_memory(const Translator *t, const Instruction *instruction,
                                  LLVMValueRef *operands) {
    LLVMBuilderRef b = t->builder;
    DType element = instruction->element;
    switch (instruction->op) {
    case IR_LOAD: return widen(t, instruction, load(t, element, operands));
    case IR_STORE: return store(t, element, operands);
    case IR_STREAM: return stream(t, element, operands);
    default: break;
    }
    LLVMValueRef address = address_of(t, element, operands);
    if (instruction->op == IR_LOAD_ONE)
        return widen(t, instruction,
                     splat(t, LLVMBuildLoad2(b, element_type(t, element), address, "")));
    if (instruction->op == IR_STORE_ONE)
        return LLVMBuildStore(
            b, LLVMBuildExtractElement(b, narrow(t, element, operands[2]), int32(t, 0), ""),
            address);
    // For reading, into every level of the cache, as data.
    return simple_intrinsic(t, "llvm.prefetch",
                            (LLVMValueRef[]){address, int32(t, 0), int32(t, 3), int32(t, 1)});
}

static LLVMValueRef choose(const Translator *t, const Instruction *instruction,
                           LLVMValueRef *operands) {
    static const LLVMRealPredicate on_floats[] = {LLVMRealOEQ, LLVMRealUNE, LLVMRealOLT,
                                                  LLVMRealOLE};
    static const LLVMIntPredicate on_ints[] = {LLVMIntEQ, LLVMIntNE, LLVMIntSLT, LLVMIntSLE};
    Condition when = instruction->condition;
    LLVMValueRef mask =
        type_is_float(ir_type(t->kernel, instruction->operands[0]))
            ? LLVMBuildFCmp(t->builder, on_floats[when], operands[0], operands[1], "")
            : LLVMBuildICmp(t->builder, on_ints[when], operands[0], operands[1], "");
    return LLVMBuildSelect(t->builder, mask, operands[2], operands[3], "");
}

static LLVMValueRef convert(const Translator *t, LLVMValueRef value, Type to) {
    LLVMTypeRef type = type_of(t, to);
    return LLVMBuildCast(t->builder, LLVMGetCastOpcode(value, true, type, true), value, type, "");
}

static void branch_if_below(const Translator *t, LLVMValueRef index, const Loop *loop) {
    LLVMBasicBlockRef here = LLVMGetInsertBlock(t->builder);
    LLVMAddIncoming(loop->index, &index, &here, 1);
    LLVMBuildCondBr(t->builder, LLVMBuildICmp(t->builder, LLVMIntSLT, index, loop->end, ""),
                    loop->body, loop->after);
}

// A loop is tested on the way in and at its foot, the shape that LLVM's back end does best with.
static LLVMValueRef open_loop(Translator *t, LLVMValueRef from, LLVMValueRef to, int64_t step) {
    LLVMBasicBlockRef before = LLVMGetInsertBlock(t->builder);
    Loop loop = {.end = to,
                 .step = step,
                 .body = LLVMAppendBasicBlockInContext(t->context, t->function, "loop"),
                 .after = LLVMCreateBasicBlockInContext(t->context, "after")};
    LLVMPositionBuilderAtEnd(t->builder, loop.body);
    loop.index = LLVMBuildPhi(t->builder, integer(t, 8), "index");
    LLVMPositionBuilderAtEnd(t->builder, before);
    branch_if_below(t, from, &loop);
    LLVMPositionBuilderAtEnd(t->builder, loop.body);
    vec_push(&t->loops, loop);
    return loop.index;
}

static void close_loop(Translator *t) {
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the verifier has matched each end.
    Loop loop = t->loops.items[--t->loops.count];
    branch_if_below(t, LLVMBuildAdd(t->builder, loop.index, constant(t, TYPE_INDEX, loop.step), ""),
                    &loop);
    LLVMAppendExistingBasicBlock(t->function, loop.after);
    LLVMPositionBuilderAtEnd(t->builder, loop.after);
}

static LLVMValueRef call(const Translator *t, LLVMValueRef *operands) {
    LLVMTypeRef parameters[IR_MAX_OPERANDS - 1];
    for (size_t i = 0; i < COUNT_OF(parameters); i++)
        parameters[i] = integer(t, 8);
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(t->context), parameters,
                                        COUNT_OF(parameters), false);
    return LLVMBuildCall2(t->builder, type,
                          LLVMBuildIntToPtr(t->builder, operands[0], pointer(t), ""), operands + 1,
                          COUNT_OF(parameters), "");
}

static LLVMValueRef argument(const Translator *t, int64_t index) {
    LLVMValueRef place = constant(t, TYPE_INDEX, index);
    LLVMValueRef address =
        LLVMBuildGEP2(t->builder, integer(t, 8), LLVMGetParam(t->function, 0), &place, 1, "");
    return LLVMBuildLoad2(t->builder, integer(t, 8), address, "");
}

static LLVMValueRef variable(const Translator *t, LLVMValueRef first_value) {
    LLVMValueRef place = LLVMBuildAlloca(t->entry_builder, LLVMTypeOf(first_value), "");
    LLVMBuildStore(t->builder, first_value, place);
    return place;
}

static LLVMValueRef translate(Translator *t, const Instruction *instruction,
                              LLVMValueRef *operands) {
    LLVMBuilderRef b = t->builder;
    LLVMValueRef x = operands[0], y = operands[1];
    Type type = instruction->type;
    int64_t n = instruction->immediate;
    bool is_float = type_is_float(type);
    switch (instruction->op) {
    case IR_ARGUMENT: return argument(t, n);
    case IR_CONSTANT: return constant(t, type, n);
    case IR_ADD: return LLVMBuildBinOp(b, is_float ? LLVMFAdd : LLVMAdd, x, y, "");
    case IR_SUBTRACT: return LLVMBuildBinOp(b, is_float ? LLVMFSub : LLVMSub, x, y, "");
    case IR_MULTIPLY: return LLVMBuildBinOp(b, is_float ? LLVMFMul : LLVMMul, x, y, "");
    case IR_DIVIDE: return LLVMBuildFDiv(b, x, y, "");
    case IR_FUSED: return simple_intrinsic(t, "llvm.fma", operands);
    case IR_NEGATE: return is_float ? LLVMBuildFNeg(b, x, "") : LLVMBuildNeg(b, x, "");
    case IR_MAGNITUDE: return simple_intrinsic(t, "llvm.fabs", operands);
    case IR_ROOT: return simple_intrinsic(t, "llvm.sqrt", operands);
    case IR_AND: return LLVMBuildAnd(b, x, y, "");
    case IR_OR: return LLVMBuildOr(b, x, y, "");
    case IR_XOR: return LLVMBuildXor(b, x, y, "");
    case IR_SHIFT_LEFT: return LLVMBuildShl(b, x, constant(t, type, n), "");
    case IR_SHIFT_RIGHT: return LLVMBuildAShr(b, x, constant(t, type, n), "");
    case IR_SMALLER: return simple_intrinsic(t, "llvm.smin", operands);
    case IR_CHOOSE: return choose(t, instruction, operands);
    case IR_KEEP: return LLVMBuildSelect(b, lane_mask(t, x), y, operands[2], "");
    case IR_SWAP: return LLVMBuildShuffleVector(b, x, x, lane_numbers(t, n, 0), "");
    case IR_PICK: return LLVMBuildShuffleVector(b, x, y, lane_numbers(t, 0, n), "");
    case IR_CONVERT: return convert(t, x, type);
    case IR_BITCAST: return LLVMBuildBitCast(b, x, type_of(t, type), "");
    case IR_LOAD:
    case IR_STORE:
    case IR_STREAM:
    case IR_LOAD_ONE:
    case IR_STORE_ONE:
    case IR_PREFETCH: return access_memory(t, instruction, operands);
    case IR_VARIABLE: return variable(t, x);
    case IR_GET: return LLVMBuildLoad2(b, type_of(t, type), x, "");
    case IR_SET: return LLVMBuildStore(b, y, x);
    case IR_LOOP: return open_loop(t, x, y, n);
    case IR_END: close_loop(t); break;
    case IR_CALL: return call(t, operands);
    case IR_COUNT: break;
    }
    return NULL;
}

static void declare(Translator *t, const char *name, const char *cpu) {
    static const char NO_UNWIND[] = "nounwind";
    LLVMTypeRef parameter = pointer(t);
    t->function = LLVMAddFunction(
        t->module, name, LLVMFunctionType(LLVMVoidTypeInContext(t->context), &parameter, 1, false));
    LLVMSetValueName2(LLVMGetParam(t->function, 0), "arguments", strlen("arguments"));
    LLVMAddTargetDependentFunctionAttr(t->function, "target-cpu", cpu);
    // Otherwise LLVM would cut AVX-512 vectors in two.
    LLVMAddTargetDependentFunctionAttr(t->function, "prefer-vector-width", "512");
    unsigned kind = LLVMGetEnumAttributeKindForName(NO_UNWIND, sizeof NO_UNWIND - 1);
    LLVMAddAttributeAtIndex(t->function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(t->context, kind, 0));
}

void orc_translate(LLVMModuleRef module, const Routine *routine, const char *cpu) {
    const Kernel *kernel = routine->kernel;
    LLVMContextRef context = LLVMGetModuleContext(module);
    Translator t = {kernel,
                    context,
                    module,
                    LLVMCreateBuilderInContext(context),
                    LLVMCreateBuilderInContext(context),
                    .values = xcalloc(kernel->code.count + 1, sizeof(LLVMValueRef))};
    declare(&t, routine->name, cpu);
    LLVMPositionBuilderAtEnd(t.entry_builder,
                             LLVMAppendBasicBlockInContext(context, t.function, "entry"));
    LLVMBasicBlockRef start = LLVMAppendBasicBlockInContext(context, t.function, "start");
    LLVMPositionBuilderAtEnd(t.builder, start);
    for (Value value = 1; value <= kernel->code.count; value++) {
        const Instruction *instruction = ir_at(kernel, value);
        LLVMValueRef operands[IR_MAX_OPERANDS];
        for (int i = 0; i < IR_MAX_OPERANDS; i++)
            operands[i] = t.values[instruction->operands[i]];
        t.values[value] = translate(&t, instruction, operands);
    }
    LLVMBuildRetVoid(t.builder);
    LLVMBuildBr(t.entry_builder, start);
    LLVMDisposeBuilder(t.builder);
    LLVMDisposeBuilder(t.entry_builder);
    vec_free(&t.loops);
    free(t.values);
}
