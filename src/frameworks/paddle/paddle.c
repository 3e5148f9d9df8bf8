// Paddle: its names and defaults in `lib/`, and what its own tracer would do in `verdict/`.
#include "interp/tensor/exchange.h"
#include "interp/vm/vm.h"
#include "src/frameworks/common/framework.h"
#include "src/frameworks/paddle/dialect.h"
#include "src/frameworks/paddle/verdict/verdict.h"
#include "src/shared/findings/wording.h"

extern const LibraryFile paddle_library[], paddle_verdict_library[];

static const Wording wording = {
    .Package = "paddle",
    .Title = "Paddle",
    .Capture = "paddle.jit.to_static",
    .Tensor = "paddle.to_tensor",
    .Cast = "astype",
    .OrGradInside = "; or take it inside the captured function",
    .GradientFlag = "stop_gradient",
    .NeedsGradient = "stop_gradient=False",
    .RetainGrad = "retain_grads",
    .SizeAsTensor = "paddle.shape(x)",
    .Break = "paddle.jit.sot.psdb.breakgraph()",
    .FallBack = "paddle.jit.sot.psdb.fallback()",
    .SwitchOff = "paddle.jit.enable_to_static(False)",
    .SwitchOn = "paddle.jit.enable_to_static(True)",
};

// Programs read these, which Paddle's launcher would have set.
static void describe_rank(void) {
    char *rank = xformat("%d", world.rank), *count = xformat("%d", world.count);
    setenv("PADDLE_TRAINER_ID", rank, true);
    setenv("PADDLE_TRAINERS_NUM", count, true);
    setenv("PADDLE_RANK_IN_NODE", getenv("OMPI_COMM_WORLD_LOCAL_RANK") ?: rank, true);
    free(rank);
    free(count);
}

void add_paddle(void) {
    if (world.count > 1)
        describe_rank();
    add_framework("paddle", paddle_library, true);
    wording_add(&wording);
    register_module("_paddle", dialect_module_init);
    library_add(paddle_verdict_library, ROLE_FRAMEWORK);
    register_module("_constructs", constructs_module_init);
}
