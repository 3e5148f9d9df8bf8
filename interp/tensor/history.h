// What autograd remembers of how a tensor was made.
//
// Histories form an acyclic graph, from results back to leaves. Each is shared by reference count,
// and the tensors that it saves have no history, so dropping the last tensor frees it all. Only
// what a hook refers to, or what a program writes into a `grad`, is out of its hands.
#pragma once

#include "interp/tensor/base/ops.h"
#include "interp/tensor/tensor.h"

typedef enum {
    STEP_LEAF,    // gradients end here, in `grad`
    STEP_OUTSIDE, // stands in for the history of a program's input
    STEP_OP,      // the primitive `op`
    STEP_RESHAPE,
    STEP_PERMUTE, // by `order`
    STEP_EXPAND,  // to the shape of `region`
    STEP_SLICE,   // `region` of the dense source
    STEP_STRIDED, // the same, but the region may overlap itself
    STEP_ASSIGN,  // the first input, with the second at `region`
    STEP_PLACE,   // the same, but nothing was there before
    STEP_AFTER,   // no gradient but a scalar 0 flows; it only puts its inputs' hooks after its own
    STEP_FOUND,   // places that were found in the input, which gets a gradient of zero
    STEP_RELAY,   // the gradient goes on just as its hook left it
    STEP_BARRED,  // a pass fails here, for the reason in `input` (see bases.h)
} StepKind;

// What a step in a trace has of the base of the program's input `input` (see bases.h).
typedef enum {
    ANCHOR_NONE,
    ANCHOR_VIEW, // it is on that base's memory
    ANCHOR_BASE, // and its region is the base; or as a STEP_OUTSIDE, it is the base's history
} Anchor;

// Where a pass takes the gradient that it stores in `grad` of a history that is no leaf.
typedef enum { RETAINS_NOTHING, RETAINS_BEFORE_HOOK, RETAINS_AFTER_HOOK } Retention;

// What has become of `grad` since a pass last stored in it. After either clearing, the next pass
// starts a new tensor, whatever has been written since.
typedef enum {
    GRAD_UNTOUCHED,
    GRAD_CLEARED,
    GRAD_CLEARED_LIVE, // it was dropped while it needed a gradient, as one assigned next will
    GRAD_FATE_UNKNOWN, // of a STEP_OUTSIDE, until the trace asks or decides
} GradFate;

enum { SAVED_RESULT = MAX_OPERANDS, SAVED_COUNT };

typedef struct {
    Tensor *tensor;   // detached
    uint64_t version; // of its storage, when it was saved
} Saved;

// The plain part of a history.
typedef struct {
    StepKind kind;
    Op op;
    DType dtype; // of the first operand
    Shape shape; // likewise
    DType result_dtype;
    Layout region;
    int order[LIMIT_TENSOR_RANK];
    uint32_t input;   // for STEP_OUTSIDE: which input,
    bool is_leaf;     // and whether its real history is a leaf
    bool is_dead_end; // a leaf that stores nothing
    Anchor anchor;
    Retention retention;
    GradFate grad_fate;
    unsigned packed;  // as bits, the `saved` that its hook holds until a pass needs them
    bool is_measured; // the program that made it has sizes that depend on data
    bool is_spent;    // a backward pass has freed `saved`
    bool is_tied;     // see `ties_factors` in conventions.h
    bool is_unsure;   // the framework's own pass might have left it without a history
} HistoryStep;

// Code that sees a history's gradient once it is complete, and may replace it.
typedef struct {
    // Sets `*onward` to a new reference to the gradient to go on with, or to NULL for none. Where
    // `conventions.keeps_grads` holds, it is called again with NULL once a leaf has stored that.
    bool (*call)(void *context, Tensor *gradient, bool creates_graph, Tensor **onward);
    void (*release)(void *context);
    void *context;
    // In place of `call`, for a step that is packed. Returns a new reference, or NULL on failure.
    Tensor *(*unpack)(void *context, int place);
} GradientHook;

struct History {
    size_t refcount;
    HistoryStep step;
    History *inputs[MAX_OPERANDS]; // NULL where an operand needs no gradient
    Saved saved[SAVED_COUNT];      // the operands, then the result, if the derivative uses them
    Tensor *grad;                  // programs share it
    GradientHook *hook;            // owned, or NULL
    uint64_t birth;                // larger than that of any history made earlier
    uint64_t run;                  // which run of a captured program made it, or 0
    size_t mark;                   // 0, except while it is in an order
};

// Whether ops record history now. It is asked only when an operand needs a gradient. While it is
// NULL, they do.
extern bool (*grad_mode_hook)(void);

// If integers are tracked, whether a gradient passes the cast between them and floats that is being
// made. While it is NULL, it does.
extern bool (*crossing_hook)(bool to_floats);

// Whether the tensors made now are for inference alone. Once it says no, they cannot be written or
// saved. It is not asked during a pass, and may be NULL.
extern bool (*inference_hook)(void);

static inline bool is_inferring(void) {
    return UNLIKELY(inference_hook) && grad_mode_hook && inference_hook();
}

// Whether the tensor was made so; and whether that mode is over too, which a quiet one ignores.
bool tensor_is_inferred(const Tensor *tensor);
bool tensor_outlives_inference(const Tensor *tensor);

// Is given the result of each op that has saved tensors, while the grad mode lets ops record. It
// may pack them, and returns false if that fails.
extern bool (*saved_tensors_hook)(const Tensor *result);

extern bool is_op_of_tensors; // the binary op that is being made was given no number

// That a pass goes through a history; that it has a `grad` if the real one has; or its `grad_fate`.
typedef enum { NEED_PASSAGE, NEED_GRAD, NEED_FATE } HistoryNeed;

// Set during a trace, to hear that autograd relies on a STEP_OUTSIDE being a history apart from the
// others. Returns false if the trace breaks instead.
extern bool (*outside_history_hook)(History *history, HistoryNeed need);

extern uint64_t history_births; // the latest `birth`

History *history_new(StepKind kind);
void history_release(History *history);

static inline History *history_retain(History *history) {
    if (history)
        history->refcount++;
    return history;
}

// Consumes `history`, which becomes that of a tensor that now needs a gradient.
void history_replace(Tensor *tensor, History *history);

// Gives `result` a new history whose inputs are `operands`, and returns it for the caller to
// complete. Returns NULL if no gradient can flow, and then changes nothing.
History *history_extend(Tensor *result, StepKind kind, Tensor *const *operands, int count);

// The same for a primitive, saving what its derivative will use.
void history_extend_op(Tensor *result, Op op, Tensor *const *operands);

// Fails if it has saved a tensor that outlives inference.
bool history_may_save(const History *history);

// Lets `saved_tensors_hook` see what that saved. Returns false if it fails.
bool history_offer_saved(Tensor *result);

// Whether an op on `tensor` would extend its history.
bool tensor_is_tracked(Tensor *tensor);

// Histories, each once. Only one order may be held at a time.
typedef VEC(History *) HistoryOrder;

// Adds `root`, which may be NULL, and all that it comes from.
void history_gather(HistoryOrder *order, History *root);

// Puts the oldest first, so that each follows its inputs. Each one's `mark` is its index plus 1.
void history_sort(HistoryOrder *order);
void history_order_free(HistoryOrder *order);
