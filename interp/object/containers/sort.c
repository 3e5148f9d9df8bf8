// A stable merge sort. Short lists get the comparisons that CPython makes, in the same order, so
// that even keys with no total order, such as NaNs, end up in the same places.
//
// Once a comparison has failed, the rest answer "no" without running. So the sort always finishes,
// and leaves a permutation.
#include "interp/object/list.h"
#include "interp/object/protocol.h"

enum { SHORT_RUN = 64 };

typedef struct {
    Value key, item;
} Keyed;

typedef struct {
    Keyed *scratch; // room for half of the items
    bool failed;
} Sorter;

static bool before(Sorter *sorter, const Keyed *a, const Keyed *b) {
    int answer = sorter->failed ? -1 : compare_bool(COMPARE_LT, a->key, b->key);
    sorter->failed = answer < 0;
    return answer > 0;
}

static void reverse_run(Keyed *run, size_t count) {
    for (size_t i = 0; i < count / 2; i++) {
        Keyed front = run[i];
        run[i] = run[count - 1 - i];
        run[count - 1 - i] = front;
    }
}

// Counts the leading items that ascend, or that strictly descend, and makes them ascend.
static size_t order_prefix(Sorter *sorter, Keyed *run, size_t count) {
    bool descends = before(sorter, &run[1], &run[0]);
    size_t length = 2;
    while (length < count && before(sorter, &run[length], &run[length - 1]) == descends)
        length++;
    if (descends)
        reverse_run(run, length);
    return length;
}

static void insertion_sort(Sorter *sorter, Keyed *run, size_t count) {
    for (size_t next = order_prefix(sorter, run, count); next < count; next++) {
        Keyed newcomer = run[next];
        size_t low = 0, high = next;
        while (low < high) {
            size_t middle = (low + high) / 2;
            if (before(sorter, &newcomer, &run[middle]))
                high = middle;
            else
                low = middle + 1;
        }
        memmove(run + low + 1, run + low, (next - low) * sizeof(Keyed));
        run[low] = newcomer;
    }
}

static void merge(Sorter *sorter, Keyed *run, size_t half, size_t count) {
    const Keyed *left = memcpy(sorter->scratch, run, half * sizeof(Keyed)), *left_end = left + half;
    const Keyed *right = run + half, *right_end = run + count;
    while (left < left_end)
        *run++ = right < right_end && before(sorter, right, left) ? *right++ : *left++;
}

static void merge_sort(Sorter *sorter, Keyed *run, size_t count) {
    if (count < SHORT_RUN) {
        insertion_sort(sorter, run, count);
        return;
    }
    size_t half = count / 2;
    merge_sort(sorter, run, half);
    merge_sort(sorter, run + half, count - half);
    if (before(sorter, &run[half], &run[half - 1]))
        merge(sorter, run, half, count);
}

static bool sort_values(Value *items, size_t count, Value key, bool reverse) {
    Keyed *run = xcalloc(count + count / 2 + 1, sizeof(Keyed));
    Sorter sorter = {.scratch = run + count};
    for (size_t i = 0; i < count && !sorter.failed; i++) {
        run[i] = (Keyed){is_given(key) ? call(key, ARGS(items[i])) : retain(items[i]), items[i]};
        sorter.failed = is_null(run[i].key);
    }
    if (!sorter.failed && count > 1) {
        // Reversing before as well as after keeps equal items in their order.
        if (reverse)
            reverse_run(run, count);
        merge_sort(&sorter, run, count);
        for (size_t i = 0; i < count; i++)
            items[reverse ? count - 1 - i : i] = run[i].item;
    }
    for (size_t i = 0; i < count; i++)
        release(run[i].key);
    free(run);
    return !sorter.failed;
}

bool list_sort(List *list, Value key, bool reverse) {
    // The list looks empty meanwhile, so Python code cannot reach the items being moved.
    Values *values = list_edit(list), sorted = *values;
    *values = (Values){0};
    bool ok = sort_values(sorted.items, sorted.count, key, reverse);
    Values intruders = *values;
    *values = sorted;
    bool modified = intruders.capacity > 0;
    values_free(&intruders);
    return ok && (!modified || fail(&ValueError, "list modified during sort"));
}
