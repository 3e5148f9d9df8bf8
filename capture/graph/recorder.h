// The tensor half of a trace.
//
// While a recorder is active, tensor ops build a graph instead of running, on stand-ins that have
// a shape but no elements. Views, in-place ops and autograd run their ordinary code on those. The
// finished Program then does, to real tensors, all that the trace did to the stand-ins.
#pragma once

#include "capture/graph/backend.h"
#include "interp/base/buffer.h"

typedef struct Tensor Tensor;
typedef struct Recorder Recorder;
typedef struct Program Program;

// What a recorder needs from the tracer.
typedef struct {
    // Where the user's code is now.
    Position (*position)(void);
    // The ref that stands for all refs guarded equal to `ref`, or 0 if its value has been pinned.
    Ref (*canonical)(Ref ref);
    // The library call that the user's code is in, for `Node.api`. If this is NULL or returns NULL,
    // the node is named for its op.
    const char *(*api)(void);
    // Puts on the tape that the latest node, `id`, is measured for `op`. Returns false if the trace
    // breaks instead.
    bool (*measure)(const char *op, NodeId id, Number *element);
    // As in `RecorderHooks`.
    bool (*follows_data)(void);
} RecorderHost;

// At most one recorder exists at a time. Freeing it ends the recording, and leaves every real
// tensor as it was.
Recorder *recorder_new(const RecorderHost *host);
void recorder_free(Recorder *recorder);

// What a program assumes of one input besides its shape: dtype, rank, strides and autograd state.
typedef struct InputSpec InputSpec;

// Makes `real` the next input, and returns its stand-in, which the recorder owns. `layout` is the
// real one with refs on the sizes that may vary, and if it is not dense, on the strides that may;
// the tracer guards the other sizes. The caller frees `*spec`, which may change until the recording
// ends. If the trace has written to memory that `real` shares, this also calls `trace_breaks`.
Tensor *recorder_input(Recorder *recorder, Tensor *real, const Layout *layout, InputSpec **spec);

// Whether `grad` is the gradient that the input `owner` came with.
bool recorder_is_grad_of(const Recorder *recorder, const Tensor *grad, const Tensor *owner);

// Whether `tensor` fits. Once it does, its rank is the expected one.
bool input_spec_admits(const InputSpec *spec, const Tensor *tensor);

// Leaves only the dtype, the rank and whether a gradient is needed.
void input_spec_loosen(InputSpec *spec);

// The same for its history alone.
void input_spec_waive_history(InputSpec *spec);

// The first attribute that does not fit, such as "dtype", with both values. The caller frees those.
const char *input_spec_difference(const InputSpec *spec, const Tensor *tensor, char **was,
                                  char **now);

// Whether that attribute is the value of a scalar.
bool input_spec_differs_in_value(const InputSpec *spec, const Tensor *tensor);

// Appends a one-line description.
void input_spec_describe(const InputSpec *spec, Buffer *out);

// Asks for a tensor made in the trace to be among the program's results, and returns its index.
uint32_t recorder_result(Recorder *recorder, Tensor *tensor);

// Takes the hooks off the histories that outlive the trace, as far as the results so far show.
// Returns the context of each in turn, which the recorder owns, and then NULL.
void *recorder_next_hook(Recorder *recorder);

// Where a view's place depends on data, the first `count` such views are copies instead. The rest
// measure their place. At first that is all of them.
void recorder_allow_copied_views(Recorder *recorder, size_t count);

// After `recorder_finish`: the number of the first such copy that a write or a result would tell
// from a view, or SIZE_MAX. If there is one, the program is wrong.
size_t recorder_exposed_view(const Recorder *recorder);

// Guesses are numbered as they are asked for (see guesses.h).
typedef VEC(uint32_t) GuessList;

// Forbids the guesses in `refuted`, and has `recorder_finish` add those that the program could
// tell from the truth. If it adds any, the program is wrong.
void recorder_check_guesses(Recorder *recorder, GuessList *refuted);

// Returns the program, which the caller frees. Call it before `recorder_free`.
Program *recorder_finish(Recorder *recorder);
void program_free(Program *program);

const Graph *program_graph(const Program *program);

// The tape refs whose values `program_run` takes, in order.
const Ref *program_arguments(const Program *program, size_t *count);

// A program with nothing to compute does not trouble the back end. Errors are as in `Backend`.
bool program_compile(Program *program, Backend *backend, char **error);

// For a program that will run too few times to repay that: it and its backward pass are left to the
// eager kernels.
void program_compile_fleeting(Program *program);

// Whether the inputs that the program changes or differentiates are as separate from the others as
// when it was traced. Each input fits its spec.
bool program_admits_aliasing(Program *program, Tensor *const *inputs);

// Runs the graph as far as measured node number `index`, from the one before, and gives its
// element. Each must be reached in turn before `program_run`. If that never comes or fails, call
// `program_give_up`. Returns false if an op fails on its data.
bool program_measure(Program *program, size_t index, Tensor *const *inputs, const Number *arguments,
                     Number *element);
void program_give_up(Program *program);

// Runs the graph, and only then updates the inputs that the trace changed. The caller owns the
// `results`. Returns false, having changed nothing, if an op fails on its data.
bool program_run(Program *program, Tensor *const *inputs, const Number *arguments,
                 Tensor **results);

// After a run, gives its history the hook that `recorder_next_hook` took as the `index`th, but with
// this context, which it consumes.
void program_attach_hook(Program *program, size_t index, void *context);
