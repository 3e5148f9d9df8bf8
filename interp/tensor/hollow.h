// Hollow storages, which have a size and no elements, so that a model of any size can be traced.
//
// While they are on, whatever is random, large, or computed from something hollow is hollow. Small
// tensors keep their elements, because constructors compute rates and sizes with them.
#pragma once

#include "interp/tensor/apply.h"

// Hollow storages are on while this is set. It hears of each attempt to read one, which then fails
// with no error of its own.
extern void (*hollow_read_hook)(const char *reader);

// What the `data` of every hollow storage points at.
extern char no_elements;

static inline bool is_hollow(const Storage *storage) {
    return storage->data == &no_elements;
}

// Tells the hook if the storage is hollow, or a placeholder.
bool has_elements(const Storage *storage, const char *reader);

Storage *storage_new_hollow(DType dtype, int64_t count);
void storage_hollow_out(Storage *storage);

// Whether the result of an op, which has `count` elements, is to be hollow.
bool gives_hollow(const Application *application, int64_t count);
