// Lets one text speak of whichever framework the program uses.
//
// In such a text, `$where` stands for that name in the framework's package, as in `torch.where`.
// A capital begins a phrase that each framework words in its own way, such as `$Capture`.
#pragma once

#include <stdbool.h>

// X(phrase, what it is in a framework that does not say)
#define PHRASES(X)                                                       \
    X(Package, NULL)                                                     \
    X(Title, "the framework")                                            \
    X(Capture, "$compile") /* the decorator */                           \
    X(Tensor, "$tensor")   /* makes one of Python's numbers */           \
    X(Cast, "to")          /* the method that changes a dtype */         \
    X(Grad, "$grad")       /* the function that returns them */          \
    X(OrGradInside, "")    /* if its tracer captures that */             \
    X(GradientFlag, "requires_grad")                                     \
    X(NeedsGradient, "requires_grad=True")                               \
    X(RetainGrad, "retain_grad")                                         \
    X(SizeAsTensor, "$tensor(x.shape)")                                  \
    X(Break, "$graph_break()") /* ends the graph */                      \
    X(FallBack, "$fallback()") /* runs the rest of its caller eagerly */ \
    X(SwitchOff, "$enable_capture(False)")                               \
    X(SwitchOn, "$enable_capture(True)")

#define X(phrase, usual) const char *phrase;
typedef struct {
    PHRASES(X)
} Wording;
#undef X

// It must last. Its `Package` says whose it is.
void wording_add(const Wording *wording);

// Texts speak of the framework that the program has imported, or else of the first, unless one is
// chosen. Returns false if the build has no such framework.
bool wording_choose(const char *package);

// `text` must last, and so does the result. It is NULL for NULL.
const char *worded(const char *text);
