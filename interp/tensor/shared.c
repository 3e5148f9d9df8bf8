#include "interp/tensor/shared.h"

#include <sys/mman.h>
#include <unistd.h>

#include "interp/tensor/kernels/kernels.h"

enum { PAGE = 4096, ALIGNMENT = 64, REGION_BYTES = 16 << 20 };

typedef struct {
    char *base;
    size_t offset, size, used;
    size_t tenants;
} Region;

static int file = -1;
static char *flags;
static size_t file_size = PAGE;
static VEC(Region) regions; // only the last one takes more tenants
size_t shared_region_count;

static size_t round_up(size_t bytes, size_t unit) {
    return (bytes + unit - 1) / unit * unit;
}

static char *map(size_t offset, size_t size) {
    if (ftruncate(file, (off_t)(offset + size)) != 0)
        return NULL;
    char *base = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, (off_t)offset);
    return base == MAP_FAILED ? NULL : base;
}

int shared_memory_open(void) {
    if (flags) {
        munmap(flags, PAGE);
        close(file);
    }
    file = memfd_create("sotto", MFD_CLOEXEC);
    flags = file < 0 ? NULL : map(0, PAGE);
    return flags ? file : -1;
}

char *shared_memory_flags(void) {
    return flags;
}

int shared_memory_copy(void) {
    int copy = memfd_create("sotto", MFD_CLOEXEC);
    bool ok = copy >= 0 && ftruncate(copy, (off_t)file_size) == 0;
    for (off_t from = PAGE; ok && (from = lseek(file, from, SEEK_DATA)) >= 0;) {
        off_t to = from, end = lseek(file, from, SEEK_HOLE);
        ok = copy_file_range(file, &from, copy, &to, (size_t)(end - from), 0) > 0;
    }
    if (!ok && copy >= 0)
        close(copy);
    return ok ? copy : -1;
}

static bool map_at(char *base, size_t offset, size_t size) {
    int mode = MAP_SHARED | MAP_FIXED;
    return mmap(base, size, PROT_READ | PROT_WRITE, mode, file, (off_t)offset) != MAP_FAILED;
}

bool shared_memory_switch(int copy) {
    close(file);
    file = copy;
    bool ok = map_at(flags, 0, PAGE);
    VEC_EACH (region, &regions)
        ok = ok && map_at(region->base, region->offset, region->size);
    return ok;
}

static Region *region_of(const char *data) {
    VEC_EACH (region, &regions)
        if (data >= region->base && data < region->base + region->size)
            return region;
    return NULL;
}

static void close_region(Region *region) {
    madvise(region->base, region->size, MADV_REMOVE);
    munmap(region->base, region->size);
    memmove(region, region + 1, (size_t)(&vec_last(&regions) - region) * sizeof *region);
    shared_region_count = --regions.count;
}

static char *allocate(size_t bytes) {
    bytes = round_up(bytes, ALIGNMENT);
    if (!regions.count || vec_last(&regions).size - vec_last(&regions).used < bytes) {
        size_t size = round_up(bytes > REGION_BYTES ? bytes : REGION_BYTES, PAGE);
        char *base = map(file_size, size);
        if (!base)
            return NULL;
        if (regions.count && !vec_last(&regions).tenants)
            close_region(&vec_last(&regions));
        vec_push(&regions, (Region){base, file_size, size});
        shared_region_count = regions.count;
        file_size += size;
    }
    Region *region = &vec_last(&regions);
    region->tenants++;
    region->used += bytes;
    return region->base + region->used - bytes;
}

bool storage_share(Storage *storage, SharedPlace *place) {
    if (!region_of(storage->data)) {
        char *data = allocate(storage->bytes);
        if (!data)
            return false;
        memcpy(data, storage->data, storage->bytes);
        elements_free(storage->data, storage->bytes);
        storage->data = data;
    }
    const Region *region = region_of(storage->data);
    *place = (SharedPlace){region->offset, region->size, (char *)storage->data - region->base};
    return true;
}

bool shared_elements_free(void *data, size_t bytes) {
    Region *region = region_of(data);
    if (!region)
        return false;
    size_t start = (size_t)((char *)data - region->base);
    size_t first = round_up(start, PAGE), end = (start + bytes) / PAGE * PAGE;
    if (!--region->tenants && region != &vec_last(&regions))
        close_region(region);
    else if (first < end)
        madvise(region->base + first, end - first, MADV_REMOVE);
    return true;
}

void storage_exchange(Storage *a, Storage *b) {
    char *x = a->data, *y = b->data;
    if (LIKELY(!regions.count) || !(region_of(x) || region_of(y))) {
        a->data = y;
        b->data = x;
        return;
    }
    for (size_t i = 0; i < a->bytes; i++) {
        char byte = x[i];
        x[i] = y[i];
        y[i] = byte;
    }
}
