// Paddle: its names and defaults in `lib/`, and what its own tracer would do in `verdict/`.
#include "interp/vm/vm.h"
#include "src/frameworks/common/framework.h"
#include "src/frameworks/paddle/dialect.h"
#include "src/frameworks/paddle/verdict/verdict.h"

extern const LibraryFile paddle_library[], paddle_verdict_library[];

void add_paddle(void) {
    add_framework("paddle", paddle_library, true);
    register_module("_paddle", dialect_module_init);
    library_add(paddle_verdict_library, ROLE_FRAMEWORK);
    register_module("_constructs", constructs_module_init);
}
