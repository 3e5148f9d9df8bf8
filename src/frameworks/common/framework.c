#include "src/frameworks/common/framework.h"

#include "interp/object/frameworks.h"
#include "interp/vm/vm.h"
#include "src/frameworks/common/storing.h"

extern const LibraryFile common_library[];

void add_framework(const char *package, const LibraryFile *files, bool is_reserved) {
    vec_push(&framework_names, (FrameworkName){package, true, is_reserved});
    library_add(files, ROLE_FRAMEWORK);
}

void add_frameworks(void) {
    library_add(common_library, ROLE_FRAMEWORK);
    register_module("_storing", storing_module_init);
#define X(name) add_##name();
    FRAMEWORKS(X)
#undef X

    // In the host, these would compute what Sotto is meant to trace.
    static const char *const tracers[] = {"paddle", "torch"};
    for (size_t i = 0; i < COUNT_OF(tracers); i++)
        if (!framework_of(tracers[i]))
            vec_push(&framework_names, (FrameworkName){tracers[i], .is_reserved = true});
}
