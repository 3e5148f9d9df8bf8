// PyTorch: its names and defaults are in `lib/`.
#include "interp/vm/vm.h"
#include "src/frameworks/common/framework.h"
#include "src/frameworks/torch/dialect.h"

extern const LibraryFile torch_library[];

void add_torch(void) {
    add_framework("torch", torch_library, true);
    register_module("_torch", torch_module_init);
}
