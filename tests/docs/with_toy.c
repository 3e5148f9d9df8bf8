// The frameworks of a program that has the toy of docs/architecture.md in place of Paddle.
#undef FRAMEWORKS
#define FRAMEWORKS(X) X(numpy) X(toy)

// NOLINTBEGIN(bugprone-suspicious-include)
#include "src/frameworks/common/framework.c"
#include "src/frameworks/toy/toy.c"
// NOLINTEND(bugprone-suspicious-include)
