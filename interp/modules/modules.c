#include "interp/modules/modules.h"

#include "interp/host/host.h"
#include "interp/tensor/bindings/bindings.h"
#include "interp/vm/vm.h"

extern const LibraryFile standard_library[];

void add_standard_modules(void) {
#define X(name) register_module(#name, name##_module_init);
    NATIVE_MODULES(X)
#undef X
    register_module("_tensor", tensor_module_init);
    library_add(standard_library, ROLE_STANDARD);
    add_host_modules();
}
