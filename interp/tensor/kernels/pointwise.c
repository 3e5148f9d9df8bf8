// Ops whose every element is computed alone: from the operands at its place, or from the place.
#include <math.h>

#include "interp/tensor/kernels/forms.h"

typedef struct {
    LaneFunction function;
    const Walk *result;
    int operand_count;
    Walk operands[MAX_OPERANDS];
} Map;

static bool is_uniform(const Walk *walk) {
    return walk->rank == 1 && walk->strides[0] == 0;
}

static void map_range(void *context, int64_t part, int64_t begin, int64_t end) {
    const Map *map = context;
    const Walk *result = map->result;
    bool is_narrow = result->dtype != working_type(result->dtype);
    Run spaces[MAX_OPERANDS], wide;
    const void *runs[MAX_OPERANDS] = {0};
    for (int64_t start = begin; start < end; start += RUN_LENGTH) {
        int64_t count = smaller(RUN_LENGTH, end - start);
        for (int i = 0; i < map->operand_count; i++)
            if (start == begin || !is_uniform(&map->operands[i]))
                runs[i] = walk_read(&map->operands[i], start, count, &spaces[i]);
        void *run = is_narrow ? wide.bytes : result->first + start * result->element_size;
        map->function(run, runs[0], runs[1], runs[2], count);
        if (is_narrow)
            walk_write(result, start, count, run);
    }
}

static bool has_zero(const Array *array) {
    Walk walk;
    walk_all(&walk, array);
    int64_t space[RUN_LENGTH];
    for (int64_t start = 0; start < walk.count; start += RUN_LENGTH) {
        int64_t count = smaller(RUN_LENGTH, walk.count - start);
        const int64_t *run = walk_read_as(&walk, start, count, DTYPE_INT64, space);
        for (int64_t i = 0; i < count; i++)
            if (run[i] == 0)
                return true;
    }
    return false;
}

bool run_pointwise(const KernelCall *call, const Walk *result, KernelFault *fault) {
    Map map;
    map.result = result;
    map.operand_count = op_info[call->op].operand_count;
    for (int i = 0; i < map.operand_count; i++)
        walk_all(&map.operands[i], &call->operands[i]);
    if (kernel_divides_integers(call->op, result->dtype) && has_zero(&call->operands[1])) {
        *fault = (KernelFault){.kind = FAULT_ZERO_DIVISION};
        return false;
    }
    DType type = working_type(call->operands[map.operand_count - 1].dtype);
    map.function = result->lanes->map[call->op][type];
    parallel_for(map_range, &map, result->count, 1);
    return true;
}

// SplitMix64's output function: each bit of the result depends on every bit of `x`.
static uint64_t scramble(uint64_t x) {
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
    x = (x ^ x >> 27) * 0x94D049BB133111EB;
    return x ^ x >> 31;
}

// No more bits are drawn than the dtype holds, so that nothing rounds up to 1.
static int precision(DType dtype) {
    switch (dtype) {
    case DTYPE_BFLOAT16: return 8;
    case DTYPE_FLOAT16: return 11;
    case DTYPE_FLOAT32: return 24;
    default: return 53;
    }
}

static void draw(const KernelCall *call, int64_t start, int64_t count, double *run) {
    static const uint64_t GOLDEN_RATIO = 0x9E3779B97F4A7C15;
    uint64_t key = scramble(call->numbers[0].unguarded.i + GOLDEN_RATIO);
    uint64_t counter = (uint64_t)call->numbers[1].unguarded.i + start;
    int bits = precision(call->result.dtype);
    double unit = ldexp(1, -bits);
    for (int64_t i = 0; i < count; i++)
        run[i] =
            (double)(int64_t)(scramble(key + (counter + i) * GOLDEN_RATIO) >> (64 - bits)) * unit;
}

typedef struct {
    const KernelCall *call;
    const Walk *result;
} Source;

static void source_range(void *context, int64_t part, int64_t begin, int64_t end) {
    const Source *source = context;
    for (int64_t start = begin; start < end; start += RUN_LENGTH) {
        int64_t count = smaller(RUN_LENGTH, end - start);
        if (source->call->op == OP_RANDOM) {
            double draws[RUN_LENGTH];
            draw(source->call, start, count, draws);
            walk_write_as(source->result, start, count, DTYPE_FLOAT64, draws);
        } else {
            int64_t places[RUN_LENGTH];
            for (int64_t i = 0; i < count; i++)
                places[i] = start + i;
            walk_write_as(source->result, start, count, DTYPE_INT64, places);
        }
    }
}

void run_source(const KernelCall *call, const Walk *result) {
    if (call->op == OP_FILL) {
        Number value = call->numbers[0];
        Walk same;
        walk_line(&same, &value.unguarded, value.is_float ? DTYPE_FLOAT64 : DTYPE_INT64,
                  result->count, 0);
        walk_copy(result, &same);
    } else if (call->op != OP_EMPTY) {
        parallel_for(source_range, &(Source){call, result}, result->count, 2);
    }
}
