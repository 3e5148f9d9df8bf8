// Compiling a symbolic graph again, for sizes that are far from those it was traced with.
//
// Fusion and strategy go by the traced sizes. Their code is right at any size, but what suits three
// rows does not suit a million. So a large run that no variant of the graph suits adds one. Nothing
// is traced again, and variants share the kernels that come out the same.
#pragma once

#include "capture/graph/backend.h"

// The graph is only lent to it. Returns NULL on failure.
typedef Executable *(*CompileVariant)(Backend *backend, const Graph *graph);

// Takes over `first`, which was compiled from `graph`. The graph outlives the result.
Executable *with_variants(Executable *first, const Graph *graph, Backend *backend,
                          CompileVariant compile);
