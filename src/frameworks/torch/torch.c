// PyTorch: its names and defaults are in `lib/`.
#include "interp/vm/vm.h"
#include "src/frameworks/common/framework.h"
#include "src/frameworks/torch/dialect.h"
#include "src/shared/findings/wording.h"

extern const LibraryFile torch_library[];

static const Wording wording = {
    .Package = "torch",
    .Title = "PyTorch",
    .Grad = "torch.autograd.grad",
    .Break = "torch._dynamo.graph_break()",
    .FallBack = "torch._dynamo.skip_frame()",
    .SwitchOff = "torch.compiler.set_stance(\"force_eager\")",
    .SwitchOn = "torch.compiler.set_stance(\"default\")",
};

void add_torch(void) {
    add_framework("torch", torch_library, true);
    wording_add(&wording);
    register_module("_torch", torch_module_init);
}
