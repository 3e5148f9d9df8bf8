#include "src/frameworks/paddle/verdict/fixes.h"

#include <string.h>

#include "interp/base/memory.h"

// The first row whose words begin the construct applies.
static const struct {
    const char *start, *fix;
} fixes[] = {
    {"if Tensor is None", "test a variable instead: `given = x is not None`, then `if given:`"},
    {"capture a function with", "move the `try` or `with` out of the captured function"},
    {"capture ", "capture a function of your own that calls this layer"},
    {"with", "enter the block outside the captured function; `@paddle.no_grad()` is captured"},
    {"paddle.no_grad(", "enter the block outside the captured function, or use it as a decorator"},
    {"handle an exception", "test for the case instead of catching it"},
    {"return in a for", "move the loop into a function of its own"},
    {"break from a for", "move the loop into a function of its own"},
    {"import", "import at the top of the file"},
    {"set display", "use a tuple, a list or a dict"},
    {"f'{", "format only plain numbers and strings that do not change, or format outside"},
    {"keep new ", "make it outside the captured function, or keep a dataclass, tuple or dict"},
    {"new object(", "use a dataclass, a namedtuple or a dict"},
    {"new Layer(", "make the layer in `__init__`"},
    {"write in place to a view", "use the form of the op that returns a new tensor"},
    {"numpy.", "use `math` for numbers, and Paddle for arrays"},
};

const char *paddle_fix(const char *construct) {
    for (size_t i = 0; i < COUNT_OF(fixes); i++)
        if (strncmp(construct, fixes[i].start, strlen(fixes[i].start)) == 0)
            return fixes[i].fix;
    return NULL;
}
