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
    size_t result_count;
} Template;

// Builds a template once the trace has ended. `ref_of` gives the load of an outside object, or 0.
typedef struct TemplateBuilder TemplateBuilder;
TemplateBuilder *template_begin(Template *template, Recorder *recorder,
                                Ref (*ref_of)(const Object *));

// Turns an owned value into a hole, if it is not a constant, and takes in all that it reaches.
void template_absorb(TemplateBuilder *builder, Value *place);
void template_end(TemplateBuilder *builder);

void template_free(Template *template);

// What holes stand for during one hit.
typedef struct {
    const Value *registers;
    Value *clones; // room for one for each pattern; the caller releases them
} Filling;

// Makes the clones. They take over the `results`.
void template_instantiate(const Template *template, const Filling *filling, Tensor *const *results);

// Lends the value that a constant or a hole stands for.
static inline Value template_value(const Filling *filling, Value v) {
    if (v.tag != TAG_HOLE)
        return v;
    return v.ref ? filling->registers[v.ref] : filling->clones[v.raw.i];
}
