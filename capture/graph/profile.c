#include "capture/graph/profile.h"

#include <time.h>

#include "interp/base/buffer.h"

Profile *current_profile;

// What one run of a step does.
typedef struct {
    const Graph *graph;
    const Step *step;
    const Number *arguments;
    NodeList members;
    uint64_t *seen; // for each of the step's reads, the elements that its members look at
    uint64_t operations;
    Buffer name;
} Work;

static uint64_t count_of(const Work *work, const Layout *layout, bool counts_repeats) {
    uint64_t count = 1;
    for (int axis = 0; axis < layout->rank; axis++)
        if (counts_repeats || dim_on_run(layout->strides[axis], work->arguments))
            count *= dim_on_run(layout->shape[axis], work->arguments);
    return count;
}

static size_t place_in(const NodeList *list, NodeId id) {
    size_t place = 0;
    while (place < list->count && list->items[place] != id)
        place++;
    return place;
}

static uint64_t operations_of(const Work *work, const Node *node) {
    const Layout *first = &node->operands[0].layout;
    switch (op_info[node->op].form) {
    case FORM_SOURCE:
    case FORM_CAST:
    case FORM_GATHER:
    case FORM_SCATTER:
    case FORM_WRITE: return 0;
    case FORM_MATMUL:
        return 2 * count_of(work, &node->layout, true) *
               dim_on_run(first->shape[first->rank - 1], work->arguments);
    default: return count_of(work, first, true);
    }
}

// A step computes all that lies between its reads and its results.
static void add_member(Work *work, NodeId id) {
    const Node *node = &work->graph->nodes.items[id];
    if (node->kind != NODE_OP || place_in(&work->members, id) < work->members.count)
        return;
    vec_push(&work->members, id);
    for (int i = 0; i < op_info[node->op].operand_count; i++) {
        size_t read = place_in(&work->step->reads, node->operands[i].node);
        if (read < work->step->reads.count)
            work->seen[read] += count_of(work, &node->operands[i].layout, false);
        else
            add_member(work, node->operands[i].node);
    }
    work->operations += operations_of(work, node);
    // A Python number is a fill, and not worth naming beside the op that uses it.
    if (node->op != OP_FILL || place_in(&work->step->results, id) < work->step->results.count)
        buffer_printf(&work->name, "%s%s", work->name.count ? "+" : "", op_info[node->op].name);
}

static uint64_t bytes_of(const Work *work, NodeId id, uint64_t most_elements) {
    const Node *node = &work->graph->nodes.items[id];
    uint64_t count = count_of(work, &node->layout, true);
    return (count < most_elements ? count : most_elements) * dtype_size(node->dtype);
}

static uint64_t bytes_moved(const Work *work, void *const *buffers) {
    const Step *step = work->step;
    NodeId last = vec_last(&step->results);
    const Node *node = &work->graph->nodes.items[last];
    if (node->op == OP_WRITE && buffers[last] == buffers[node->operands[0].node])
        return 2 * bytes_of(work, last, count_of(work, &node->region, true));
    if (node->op == OP_GATHER) // it reads no more than it picks
        work->seen[0] = count_of(work, &node->layout, true);
    uint64_t bytes = 0;
    for (size_t i = 0; i < step->reads.count; i++)
        bytes += bytes_of(work, step->reads.items[i], work->seen[i]);
    VEC_EACH (id, &step->results)
        bytes += bytes_of(work, *id, UINT64_MAX);
    return bytes;
}

static KernelProfile *find_row(Work *work, uint64_t bytes) {
    Position at = work->graph->nodes.items[vec_last(&work->step->results)].position;
    const char *name = buffer_text(&work->name), *file = at.file ?: "";
    VEC_EACH (row, current_profile)
        if (row->line == at.span.line && row->bytes == bytes &&
            row->operations == work->operations && strcmp(row->name, name) == 0 &&
            strcmp(row->file, file) == 0)
            return row;
    vec_push(current_profile,
             (KernelProfile){xstrdup(name), xstrdup(file), at.span.line, bytes, work->operations});
    return &vec_last(current_profile);
}

bool profile_step(const Graph *graph, const Step *step, void *const *buffers,
                  const Number *arguments) {
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    bool has_run = step->run(step, buffers, arguments);
    clock_gettime(CLOCK_MONOTONIC, &end);
    double seconds =
        (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec) / 1e9;

    Work work = {graph, step, arguments, .seen = xcalloc(step->reads.count + 1, sizeof(uint64_t))};
    VEC_EACH (id, &step->results)
        add_member(&work, *id);
    KernelProfile *row = find_row(&work, bytes_moved(&work, buffers));
    row->seconds += seconds;
    if (!row->runs++ || seconds < row->least_seconds)
        row->least_seconds = seconds;
    free(work.seen);
    vec_free(&work.members);
    vec_free(&work.name);
    return has_run;
}

void profile_free(Profile *profile) {
    VEC_EACH (row, profile) {
        free(row->name);
        free(row->file);
    }
    vec_free(profile);
}
