// Objects that a trace made and that outlive it. Each cache hit makes them afresh.
//
// The objects themselves are kept, with a hole wherever one refers to another or to something from
// outside the trace. A hit clones them all and fills the holes, so sharing and cycles survive.
#pragma once

#include "capture/graph/recorder.h"
#include "interp/object/value.h"

typedef struct {
    Object *object;
    int64_t result; // for a tensor, which of the program's results it wraps
} Pattern;

typedef struct {
    VEC(Pattern) patterns;
    VEC(Value) hooks; // a constant or a hole for the callable of each hook in the program
    size_t result_count;
    uint32_t first_nan, nan_count; // the serial numbers of the NaNs that the trace made
} Template;

// Builds a template once the trace has ended. `ref_of` gives the load of an outside object, or 0.
typedef struct TemplateBuilder TemplateBuilder;
TemplateBuilder *template_begin(Template *template, Recorder *recorder,
                                Ref (*ref_of)(const Object *));

// Turns an owned value into a hole, if it is not a constant, and takes in all that it reaches.
void template_absorb(TemplateBuilder *builder, Value *place);

// Takes in the hooks on the histories that its tensors have, and all that those reach.
void template_end(TemplateBuilder *builder);

void template_free(Template *template);

// What holes stand for during one hit.
typedef struct {
    const Template *template;
    const Value *registers;
    Value *clones;      // room for one for each pattern; the caller releases them
    uint32_t first_nan; // of those that the hit makes
} Filling;

// Makes the clones. They take over the `results`.
void template_instantiate(Filling *filling, Tensor *const *results);

// Lends the value that a constant or a hole stands for.
static inline Value template_value(const Filling *filling, Value v) {
    uint32_t nan = nan_serial(v) - filling->template->first_nan;
    if (UNLIKELY(is_nan_value(v)) && nan < filling->template->nan_count)
        return nan_with_serial(v, filling->first_nan + nan);
    if (v.tag != TAG_HOLE)
        return v;
    return v.ref ? filling->registers[v.ref] : filling->clones[v.raw.i];
}
