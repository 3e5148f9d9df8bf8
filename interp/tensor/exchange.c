#include "interp/tensor/exchange.h"

#include "interp/base/buffer.h"
#include "interp/tensor/apply.h"
#include "interp/tensor/history.h"
#include "interp/tensor/hollow.h"
#include "interp/tensor/kernels/kernels.h"

World world = {.count = 1};
void (*unequal_exchange_hook)(const char *name);

static VEC(Collective) collectives;

typedef struct {
    int64_t collective;
    Tensor *sent; // dense
    Storage *received;
} Receipt;

static struct {
    VEC(Receipt) receipts;
    size_t next; // to be served
    int attempts;
} ledger;

// The ledger

static void settle(void) {
    if (LIKELY(!ledger.receipts.count) || ledger.attempts || exchanges_waiting())
        return;
    VEC_EACH (receipt, &ledger.receipts) {
        tensor_release(receipt->sent);
        storage_release(receipt->received);
    }
    ledger.receipts.count = ledger.next = 0;
}

Attempt attempt_begin(void) {
    ledger.attempts++;
    return ledger.next;
}

void attempt_end(Attempt attempt, bool stands) {
    ledger.attempts--;
    ledger.next = stands ? ledger.next : attempt;
    settle();
}

Attempt attempt_go_to(Attempt place) {
    Attempt left = ledger.next;
    ledger.next = place;
    return left;
}

size_t exchanges_waiting(void) {
    return ledger.receipts.count - ledger.next;
}

const Storage *exchange_waiting(size_t index) {
    return index < exchanges_waiting() ? ledger.receipts.items[ledger.next + index].received : NULL;
}

// The kernel

// Such as "all_gather of float32[2, 3]". The caller frees it.
static char *terms_of(int64_t number, const Tensor *sent) {
    const Collective *collective = collective_numbered(number);
    Shape row = {sent->layout.rank - 1};
    memcpy(row.sizes, sent->layout.shape + 1, (size_t)row.rank * sizeof(Dim));
    Buffer terms = {0};
    buffer_printf(&terms, "%s of %s%s", collective->name, dtype_name(sent->dtype),
                  shape_text(&row).text);
    for (int i = 0; collective->count < world.count && i < collective->count; i++)
        buffer_printf(&terms, i ? ", %d" : " among ranks %d", collective->ranks[i]);
    return buffer_take(&terms);
}

static bool communicate(int64_t number, const char *terms, Tensor *sent) {
    const Collective *collective = collective_numbered(number);
    int64_t count = layout_count(&sent->layout).unguarded;
    size_t bytes = (size_t)count * dtype_size(sent->dtype);
    Storage *received = storage_new(sent->dtype, count);
    if (received && collective->count == 1) {
        memcpy(received->data, sent->storage->data, bytes);
    } else if (!received || !world.transport(collective, terms, sent->storage->data, received->data,
                                             bytes / (size_t)collective->count)) {
        storage_release(received);
        return false;
    }
    vec_push(&ledger.receipts, (Receipt){number, tensor_retain(sent), received});
    return true;
}

static bool repeats(const Receipt *receipt, const char *terms, const Tensor *sent) {
    char *earlier = terms_of(receipt->collective, receipt->sent);
    if (strcmp(terms, earlier) != 0)
        world.failure =
            xformat("%s has happened, but the same code now leads to %s", earlier, terms);
    if (unequal_exchange_hook && (world.failure || !tensor_identical(sent, receipt->sent)))
        unequal_exchange_hook(collective_numbered(receipt->collective)->name);
    free(earlier);
    return !world.failure;
}

static bool serve(int64_t number, const Array *rows, const Array *result) {
    int64_t count = layout_count(result->layout).unguarded;
    Tensor *sent = tensor_new(storage_new(rows->dtype, count), rows->dtype, result->layout);
    KernelFault fault;
    if (!sent)
        return false;
    kernel_run(&(KernelCall){OP_CAST, {sent->storage->data, sent->dtype, &sent->layout}, {*rows}},
               &fault);
    char *terms = terms_of(number, sent);
    bool done = !world.failure &&
                (exchanges_waiting() ? repeats(&ledger.receipts.items[ledger.next], terms, sent)
                                     : communicate(number, terms, sent));
    if (done && count)
        memcpy(result->data, exchange_waiting(0)->data, (size_t)count * dtype_size(sent->dtype));
    ledger.next += done;
    settle();
    tensor_release(sent);
    free(terms);
    return done;
}

static bool run_as_kernel(const KernelCall *call) {
    if (serve(call->numbers[0].unguarded.i, &call->operands[0], &call->result))
        return true;
    tensor_error_take(); // the interpreter will meet it again
    return false;
}

// The op

static Storage *compute(const Application *application, int64_t count) {
    if (application->operands[0]->storage->is_placeholder) {
        placeholder_read_hook("an exchange");
        return NULL;
    }
    // Were only the hollow ones left out, ranks might disagree on which those are.
    if (hollow_read_hook)
        return storage_new_hollow(application->dtype, count);
    const Tensor *rows = application->operands[0];
    Storage *storage = storage_new(rows->dtype, count);
    if (!storage || serve(application->numbers[0].unguarded.i,
                          &(Array){rows->storage->data, rows->dtype, &rows->layout},
                          &(Array){storage->data, rows->dtype, &application->layout}))
        return storage;
    storage_release(storage);
    return world.failure ? tensor_fail(TENSOR_EXCHANGE_ERROR, "%s", world.failure) : NULL;
}

Tensor *exchange_derivative(int64_t number, Tensor *gradient) {
    const Collective *forward = collective_numbered(number);
    char *name = xformat("the gradient of %s", forward->name);
    Tensor *result = tensor_exchange(gradient, name, forward->ranks, forward->count);
    free(name);
    return result;
}

const Collective *collective_numbered(int64_t number) {
    return &collectives.items[number];
}

static int64_t number_of(const char *name, const int *ranks, int count) {
    size_t bytes = (size_t)count * sizeof(int);
    VEC_EACH (known, &collectives)
        if (known->count == count && strcmp(known->name, name) == 0 &&
            memcmp(known->ranks, ranks, bytes) == 0)
            return known - collectives.items;
    vec_push(&collectives, (Collective){xstrdup(name), xmemdup(ranks, bytes), count});
    return (int64_t)collectives.count - 1;
}

Tensor *tensor_exchange(Tensor *rows, const char *name, const int *ranks, int count) {
    if (!rows)
        return NULL;
    if (!rows->layout.rank || !dim_equal(rows->layout.shape[0], dim_of(count)))
        return tensor_fail(TENSOR_VALUE_ERROR, "exchange: shape %s has no row for each of %d ranks",
                           layout_text(&rows->layout).text, count);
    exchange_kernel = run_as_kernel;
    int64_t number = number_of(name, ranks, count);
    Application application = {OP_EXCHANGE, rows->dtype, .operands = {rows},
                               .numbers = {number_of_int(number), number_of_int(0)}};
    Shape shape = tensor_shape(rows);
    Dim size = layout_make_dense(&application.layout, &shape);
    Storage *storage =
        recorder_hooks ? recorder_hooks->apply(&application) : compute(&application, dim_pin(size));
    Tensor *result = tensor_new(storage, rows->dtype, &application.layout);
    if (result)
        history_extend_op(result, OP_EXCHANGE, application.operands);
    if (result && result->history)
        result->history->step.region.offset = dim_of(number);
    return result;
}
