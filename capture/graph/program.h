// The inside of a Program: plans for the storages, histories and tensors that each run must build.
//
// Plans refer to one another by index plus 1, so that 0 is none. Their Dims, like the graph's,
// refer to the program's arguments.
#pragma once

#include "capture/graph/guesses.h"
#include "capture/graph/recorder.h"
#include "interp/tensor/history.h"

// The program's inputs come first.
typedef struct {
    DType dtype;
    uint32_t output; // the graph output that holds its final value; 0 for an input left as it was
    uint64_t writes; // what the trace added to its version
    bool is_inferred;
} StoragePlan;

typedef struct {
    uint32_t storage, history;
    uint32_t input;  // if it is an input itself
    uint32_t result; // or else if it is an earlier result over again, as a gradient may be
    bool needs_gradient;
    Layout layout;    // on an input's storage, relative to the flat buffer that the graph sees
    uint32_t base;    // the result that it is a view of,
    bool views_input; // or else it is one of the input that has its storage, or of that one's base
    bool is_stale, is_quiet;
    ViewOrigin origin;
} TensorPlan;

// Each follows its inputs.
typedef struct {
    HistoryStep step;
    uint32_t inputs[MAX_OPERANDS];
    uint32_t saved[SAVED_COUNT], grad; // tensors
    uint64_t versions[SAVED_COUNT];    // counted from the start of the run
} HistoryPlan;

// A hook that each run puts on one of its histories.
typedef struct {
    uint32_t history;
    GradientHook hook; // but for its context
    History *live;     // lent by the latest run
} HookPlan;

// An input whose autograd state the trace changed, or that of its base.
typedef struct {
    uint32_t input, history;
    bool needs_gradient;
    bool is_of_base, is_stale; // see bases.h
} AutogradChange;

// Where one of the graph's inputs comes from.
typedef struct {
    uint32_t given;  // the index of one of the caller's tensors
    bool is_grad;    // it is not that tensor, but its gradient
    bool is_packed;  // it may have any strides, and is copied if it is not dense
    bool is_reached; // autograd took the tensor's history to be no other input's
} InputPlan;

// An input whose history got another gradient, lost the one it had, or had it cleared.
typedef struct {
    uint32_t input, grad;
    GradFate fate; // unknown if it stays as it is
} GradChange;

// A storage during one run.
typedef struct {
    Storage *storage;
    Storage *computed; // filled by the graph; unless this is an input, it is `storage`
    int64_t base;      // where the graph's buffer starts in `storage`
    int64_t count;     // the elements in `computed`
    uint64_t version;  // before the run
} LiveStorage;

struct Program {
    Graph graph;
    VEC(Ref) arguments;
    VEC(InputPlan) inputs;
    VEC(StoragePlan) storages;
    VEC(TensorPlan) tensors; // the results come first
    VEC(HistoryPlan) histories;
    VEC(HookPlan) hooks;
    VEC(AutogradChange) changes;
    VEC(GradChange) grad_changes;
    uint32_t result_count;
    bool writes_inputs, reaches_histories;
    bool has_phases;  // see phases.h
    bool is_fleeting; // its backward pass is not worth a graph
    Executable *executable;
    Executable *phases; // the same, if it has them

    // Room for one run at a time.
    Tensor **live_inputs;
    LiveStorage *live_storages;
    History **live_histories;
    void **input_buffers, **output_buffers;
};

// What a recorder knows of one input.
typedef struct {
    InputPlan plan;
    Tensor *stand_in, *real;
    History *history; // that the stand-in began with
    bool needs_gradient;
    InputSpec *spec;    // the caller's
    bool is_grad_open;  // `history->grad` has been brought in,
    const Tensor *grad; // and this is what it was then
    bool is_steady;     // see steady.h
    bool is_base_known;
} RecordedInput;

// A copy that stands in for a view of `source`. It owns both storages.
typedef struct {
    Storage *source, *copy;
    bool has_diverged; // one was written while the copy was in use
} CopiedView;

// It owns the hook, but not the history that had it.
typedef struct {
    const History *history;
    GradientHook hook;
} TakenHook;

typedef struct Preview Preview;

struct Recorder {
    RecorderHost host;
    Graph graph;
    VEC(RecordedInput) inputs;
    uint32_t given_count;
    VEC(Tensor *) results;
    VEC(TakenHook) hooks;
    size_t hooks_told;
    VEC(Storage *) written; // the real storages of the inputs written so far
    VEC(CopiedView) copied_views;
    size_t most_copied_views;
    NodeId latest_asked; // plus 1: the last node whose element Python has asked for
    Guesses guesses;
    Preview *preview; // NULL until something is measured
};

// What `tensor` itself would satisfy, but for the strides that have refs in `layout`. The caller
// frees it.
InputSpec *input_spec_new(const Tensor *tensor, const Layout *layout);

// If the spec asks for a dense tensor, makes it admit any strides that would give no op's result
// another layout, and returns true.
bool input_spec_waive_strides(InputSpec *spec);

// Makes the spec also require a gradient with the autograd state that that of `tensor` has, or
// none.
void input_spec_require_grad(InputSpec *spec, const Tensor *tensor);
void input_spec_require_grad_fate(InputSpec *spec, const Tensor *tensor);

// Makes it also require the `tensor_kinship` of `tensor`, or its storage's `is_inferred`.
void input_spec_require_kinship(InputSpec *spec, const Tensor *tensor);
void input_spec_require_inferred(InputSpec *spec, const Tensor *tensor);

// Whether the gradient of `tensor`, if it has one, can be an input with no spec of its own.
bool has_plain_grad(const Tensor *tensor);

// Makes it also require that the one element be that of `scalar`, bit for bit.
void input_spec_require_value(InputSpec *spec, const Tensor *scalar);
