// Elements that another process can map.
//
// They lie in one sparse file in memory, which is mapped a region at a time. A place in it is never
// used twice, so the other process can know a region by its offset. A shared storage keeps its
// address for life: use `storage_exchange`, and never swap its `data`.
#pragma once

#include "interp/tensor/tensor.h"

// Makes the file afresh, before anything is shared. Returns its descriptor, or -1 with errno set.
int shared_memory_open(void);

// The file's first page, which is for the two processes to signal with.
char *shared_memory_flags(void);

// For the child of a `fork`, whose writes must be its own. The first makes a copy of the file, as
// `shared_memory_open` makes one. The second puts that in its place, at the same addresses.
int shared_memory_copy(void);
bool shared_memory_switch(int copy);

typedef struct {
    size_t region, region_size; // in the file
    size_t start;               // in the region
} SharedPlace;

// Moves the elements into the file, unless they are there. Fails with errno set.
bool storage_share(Storage *storage, SharedPlace *place);

// Frees elements if they are shared, and says whether they were.
extern size_t shared_region_count;
bool shared_elements_free(void *data, size_t bytes);

// Gives each of two storages of one size the other's elements.
void storage_exchange(Storage *a, Storage *b);
