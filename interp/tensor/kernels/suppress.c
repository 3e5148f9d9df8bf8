// Greedy non-maximum suppression. Each box depends on which of the earlier ones survived, so it is
// no composite of a fixed number of ops.
#include <math.h>

#include "interp/tensor/kernels/forms.h"

// How a row begins.
typedef struct {
    double threshold;    // the most intersection over union that two survivors may have
    double eta;          // if below 1, each survivor multiplies a threshold above 1/2 by it
    double pixel;        // added to each side
    double spares_empty; // unless 0, boxes of no area may coincide
} Settings;

typedef struct {
    double low[2], high[2];
    double takes_part; // unless 0
} Box;

enum {
    SETTINGS_LENGTH = sizeof(Settings) / sizeof(double),
    BOX_LENGTH = sizeof(Box) / sizeof(double)
};

typedef struct {
    Rows rows;
    const Walk *result;
} Plan;

// Arithmetic is in float32, unless the boxes are float64.
static double rounded(double x, bool is_wide) {
    return is_wide ? x : (float)x;
}

static bool is_inverted(const Box *box) {
    return box->high[0] < box->low[0] || box->high[1] < box->low[1];
}

static double area(const Box *box, double pixel, bool is_wide) {
    double width = rounded(rounded(box->high[0] - box->low[0], is_wide) + pixel, is_wide);
    double height = rounded(rounded(box->high[1] - box->low[1], is_wide) + pixel, is_wide);
    return is_inverted(box) ? 0 : rounded(width * height, is_wide);
}

static double overlap(const Box *a, const Box *b, const Settings *settings, bool is_wide) {
    Box both;
    for (int axis = 0; axis < 2; axis++) {
        both.low[axis] = a->low[axis] > b->low[axis] ? a->low[axis] : b->low[axis];
        both.high[axis] = a->high[axis] < b->high[axis] ? a->high[axis] : b->high[axis];
    }
    if (is_inverted(&both))
        return 0;
    double pixel = settings->pixel, shared = area(&both, pixel, is_wide);
    double sum = rounded(area(a, pixel, is_wide) + area(b, pixel, is_wide), is_wide);
    double share = rounded(shared / rounded(sum - shared, is_wide), is_wide);
    return isnan(share) && settings->spares_empty != 0 ? 0 : share;
}

// Survivors are gathered at the front of `boxes`.
static void suppress(Settings settings, Box *boxes, int64_t count, bool is_wide, double *marks) {
    for (int64_t i = 0, survivors = 0; i < count; i++) {
        bool survives = boxes[i].takes_part != 0;
        for (int64_t k = 0; survives && k < survivors; k++)
            survives = overlap(&boxes[k], &boxes[i], &settings, is_wide) <= settings.threshold;
        if (!survives)
            continue;
        boxes[survivors++] = boxes[i];
        for (int k = 0; k < BOX_LENGTH; k++)
            marks[i * BOX_LENGTH + k] = 1;
        if (settings.eta < 1 && settings.threshold > 0.5)
            settings.threshold = rounded(settings.threshold * settings.eta, is_wide);
    }
}

static void suppress_rows(void *context, int64_t part, int64_t begin, int64_t end) {
    const Plan *plan = context;
    int64_t length = plan->rows.length;
    for (int64_t index = begin; index < end; index++) {
        double *numbers = xcalloc(2 * (size_t)length, sizeof(double)), *marks = numbers + length;
        Walk row, wide, result;
        walk_row(&row, &plan->rows, index);
        walk_line(&wide, numbers, DTYPE_FLOAT64, length, 1);
        walk_copy(&wide, &row);
        if (length > SETTINGS_LENGTH)
            suppress(*(Settings *)numbers, (Box *)(numbers + SETTINGS_LENGTH),
                     (length - SETTINGS_LENGTH) / BOX_LENGTH, row.dtype == DTYPE_FLOAT64,
                     marks + SETTINGS_LENGTH);
        walk_line(&wide, marks, DTYPE_FLOAT64, length, 1);
        walk_line(&result, walk_address(plan->result, index * length), row.dtype, length, 1);
        walk_copy(&result, &wide);
        free(numbers);
    }
}

void run_suppress(const KernelCall *call, const Walk *result) {
    Plan plan = {.result = result};
    rows_of(&plan.rows, &call->operands[0]);
    parallel_for(suppress_rows, &plan, result->count / plan.rows.length, 64 * plan.rows.length);
}
