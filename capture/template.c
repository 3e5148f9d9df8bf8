#include "capture/template.h"

#include <uthash.h>

#include "interp/base/arena.h"
#include "interp/object/heap.h"
#include "interp/object/tensor_object.h"
#include "interp/tensor/tensor.h"

typedef struct {
    const Object *object;
    size_t index;
    UT_hash_handle hh;
} Seen;

struct TemplateBuilder {
    Template *template;
    Recorder *recorder;
    Ref (*ref_of)(const Object *);
    Seen *seen;
    Arena arena;
    size_t visited; // patterns from here on still hold real references
};

TemplateBuilder *template_begin(Template *template, Recorder *recorder,
                                Ref (*ref_of)(const Object *)) {
    return xmemdup(&(TemplateBuilder){template, recorder, ref_of}, sizeof(TemplateBuilder));
}

static size_t pattern_index(TemplateBuilder *builder, Object *object) {
    Seen *seen = NULL;
    HASH_FIND_PTR(builder->seen, &object, seen);
    if (seen)
        return seen->index;
    Template *template = builder->template;
    seen = arena_alloc(&builder->arena, sizeof *seen);
    *seen = (Seen){object, template->patterns.count};
    HASH_ADD_PTR(builder->seen, object, seen);

    Pattern pattern = {as_object(retain(value_of(object))), -1};
    if (is_tensor(value_of(object))) {
        TensorObject *wrapper = (TensorObject *)object;
        uint32_t result = recorder_result(builder->recorder, wrapper->private_tensor);
        template->result_count =
            result < template->result_count ? template->result_count : result + 1;
        pattern.result = result;
        tensor_release(wrapper->private_tensor);
        wrapper->private_tensor = NULL;
    }
    vec_push(&template->patterns, pattern);
    return seen->index;
}

static void make_hole(Value *place, void *context) {
    TemplateBuilder *builder = context;
    Value hole = {.tag = TAG_HOLE, .ref = place->ref};
    if (!hole.ref) {
        if (!is_object(*place) || (type_of(*place)->flags & TYPE_SHARED))
            return;
        Object *object = as_object(*place);
        if (object->flags & OBJECT_TRACED)
            hole.raw.i = (int64_t)pattern_index(builder, object);
        else if (!(hole.ref = builder->ref_of(object)))
            return;
    }
    replace(place, hole);
}

void template_absorb(TemplateBuilder *builder, Value *place) {
    make_hole(place, builder);
    while (builder->visited < builder->template->patterns.count)
        object_visit(builder->template->patterns.items[builder->visited++].object, make_hole,
                     builder);
}

void template_end(TemplateBuilder *builder) {
    for (Object *callable; (callable = recorder_next_hook(builder->recorder));) {
        vec_push(&builder->template->hooks, retain(value_of(callable)));
        template_absorb(builder, &vec_last(&builder->template->hooks));
    }
    builder->template->nan_count = next_nan_serial - builder->template->first_nan;
    HASH_CLEAR(hh, builder->seen);
    arena_free(&builder->arena);
    free(builder);
}

void template_free(Template *template) {
    VEC_EACH (pattern, &template->patterns)
        release(value_of(pattern->object));
    VEC_EACH (hook, &template->hooks)
        release(*hook);
    vec_free(&template->patterns);
    vec_free(&template->hooks);
}

static void fill_hole(Value *place, void *filling) {
    if (place->tag == TAG_HOLE || place->tag == TAG_FLOAT)
        *place = retain(template_value(filling, *place));
}

void template_instantiate(Filling *filling, Tensor *const *results) {
    const Template *template = filling->template;
    filling->first_nan = next_nan_serial;
    next_nan_serial += template->nan_count;
    for (size_t i = 0; i < template->patterns.count; i++) {
        const Pattern *pattern = &template->patterns.items[i];
        Object *clone = object_clone(pattern->object);
        clone->flags = OBJECT_CLONED | (pattern->object->flags & OBJECT_FINALIZED);
        if (pattern->result >= 0)
            ((TensorObject *)clone)->private_tensor = tensor_retain(results[pattern->result]);
        filling->clones[i] = value_of(clone);
    }
    for (size_t i = 0; i < template->patterns.count; i++)
        object_visit(as_object(filling->clones[i]), fill_hole, filling);
    for (size_t i = 0; i < template->result_count; i++)
        tensor_release(results[i]);
}
