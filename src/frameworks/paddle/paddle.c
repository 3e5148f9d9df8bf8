// Paddle: its names and defaults in `lib/`, and what its own tracer would do in `verdict/`.
#include "src/frameworks/common/framework.h"
#include "src/frameworks/paddle/dialect.h"
#include "src/frameworks/paddle/verdict/watch.h"

extern const LibraryFile paddle_library[];

void add_paddle(void) {
    add_framework("paddle", paddle_library, true);
    register_module("_paddle", dialect_module_init);
    register_module("_constructs", constructs_module_init);
}
