// NumPy. The host has its own, and the two share their arrays' elements.
#include "interp/vm/vm.h"
#include "src/frameworks/common/framework.h"
#include "src/frameworks/numpy/distributions.h"

extern const LibraryFile numpy_library[], numpy_bridge_library[];

void add_numpy(void) {
    add_framework("numpy", numpy_library, false);
    library_add(numpy_bridge_library, ROLE_BRIDGE);
    register_module("_draws", draws_module_init);
}
