// PyTorch: its names and defaults are in `lib/`.
#include "interp/tensor/exchange.h"
#include "interp/vm/vm.h"
#include "src/frameworks/common/framework.h"
#include "src/frameworks/torch/dialect.h"
#include "src/frameworks/torch/verdict/verdict.h"
#include "src/shared/findings/wording.h"

extern const LibraryFile torch_library[], torch_verdict_library[];

static const Wording wording = {
    .Package = "torch",
    .Title = "PyTorch",
    .Grad = "torch.autograd.grad",
    .Break = "torch._dynamo.graph_break()",
    .FallBack = "torch._dynamo.skip_frame()",
    .SwitchOff = "torch.compiler.set_stance(\"force_eager\")",
    .SwitchOn = "torch.compiler.set_stance(\"default\")",
};

// Programs read these, which `torchrun` would have set.
static void describe_rank(void) {
    char *rank = xformat("%d", world.rank), *count = xformat("%d", world.count);
    setenv("RANK", rank, true);
    setenv("WORLD_SIZE", count, true);
    setenv("LOCAL_RANK", getenv("OMPI_COMM_WORLD_LOCAL_RANK") ?: rank, true);
    setenv("LOCAL_WORLD_SIZE", getenv("OMPI_COMM_WORLD_LOCAL_SIZE") ?: count, true);
    free(rank);
    free(count);
}

void add_torch(void) {
    if (world.count > 1)
        describe_rank();
    add_framework("torch", torch_library, true);
    wording_add(&wording);
    register_module("_torch", torch_module_init);
    // The rules stand in for the program's code, and may no more rely on data than that may.
    library_add(torch_verdict_library, ROLE_STANDARD);
    register_module("_dynamo", dynamo_module_init);
}
