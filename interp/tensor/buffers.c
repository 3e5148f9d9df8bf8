// Memory for elements.
//
// Faulting in a fresh large buffer costs more than most kernels that fill it. So sizes are rounded
// up to classes, freed buffers wait in a list for each class, and large ones lie on huge pages.
// Waiting buffers add at most SLACK_BYTES to the most that the program has had in use.
#include <sys/mman.h>
#include <sys/sysinfo.h>

#include "interp/tensor/kernels/kernels.h"
#include "interp/tensor/shared.h"

enum { ALIGNMENT = 64, HUGE_PAGE = 2 << 20, SLACK_BYTES = 512 << 20, CLASS_COUNT = 4 * 64 };

// AddressSanitizer has to see each buffer come and go, at its exact size.
#ifdef __SANITIZE_ADDRESS__
static const bool RECYCLING = false;
#else
static const bool RECYCLING = true;
#endif

typedef struct Spare {
    struct Spare *next;
    size_t bytes;
} Spare;

static Spare *spares[CLASS_COUNT];
static size_t spare_bytes, used_bytes, most_used_bytes;

// Rounds `*bytes` up to one of four sizes for each power of two, and returns that size's class.
static size_t size_class(size_t *bytes) {
    size_t last = *bytes > ALIGNMENT ? *bytes - 1 : ALIGNMENT - 1;
    size_t shift = 61 - __builtin_clzl(last);
    *bytes = ((last >> shift) + 1) << shift;
    return 4 * shift + (last >> shift) % 4;
}

// Counts swap too.
static size_t machine_bytes(void) {
    struct sysinfo info;
    return sysinfo(&info) == 0 ? (info.totalram + info.totalswap) * info.mem_unit : SIZE_MAX;
}

// The kernel promises memory that it does not have, and kills the process that touches it.
static bool exceeds_memory(size_t bytes) {
    return bytes > SLACK_BYTES && bytes > machine_bytes();
}

// Other processes want memory too.
static bool is_too_much_to_keep(size_t bytes) {
    return bytes > SLACK_BYTES && bytes > machine_bytes() / 8;
}

static void *from_heap(size_t bytes) {
    void *data;
    return posix_memalign(&data, ALIGNMENT, bytes ? bytes : 1) == 0 ? data : NULL;
}

static void *from_huge_pages(size_t bytes) {
    char *mapping =
        mmap(NULL, bytes + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return NULL;
    size_t before = -(uintptr_t)mapping % HUGE_PAGE;
    if (before)
        munmap(mapping, before);
    munmap(mapping + before + bytes, HUGE_PAGE - before);
    madvise(mapping + before, bytes, MADV_HUGEPAGE);
    return mapping + before;
}

static void *obtain(size_t bytes) {
    return bytes < HUGE_PAGE ? from_heap(bytes) : from_huge_pages(bytes);
}

static void release(void *data, size_t bytes) {
    if (bytes < HUGE_PAGE)
        free(data);
    else
        munmap(data, bytes);
}

static Spare *take_spare(size_t class) {
    Spare *spare = spares[class];
    spares[class] = spare->next;
    spare_bytes -= spare->bytes;
    return spare;
}

static void empty_cache(void) {
    for (size_t class = 0; class < CLASS_COUNT; class ++)
        while (spares[class]) {
            Spare *spare = take_spare(class);
            release(spare, spare->bytes);
        }
}

static void *obtain_afresh(size_t bytes) {
    if (used_bytes + bytes > most_used_bytes)
        most_used_bytes = used_bytes + bytes;
    // A full cache is mostly sizes that the program has moved on from.
    if (used_bytes + bytes + spare_bytes > most_used_bytes + SLACK_BYTES)
        empty_cache();
    void *data = obtain(bytes);
    if (data)
        return data;
    empty_cache();
    return obtain(bytes);
}

void *elements_alloc(size_t bytes) {
    if (UNLIKELY(bytes > PTRDIFF_MAX / 2 || exceeds_memory(bytes)))
        return NULL;
    if (!RECYCLING)
        return from_heap(bytes);
    size_t class = size_class(&bytes);
    void *data = spares[class] ? take_spare(class) : obtain_afresh(bytes);
    used_bytes += data ? bytes : 0;
    return data;
}

void elements_free(void *data, size_t bytes) {
    if (UNLIKELY(shared_region_count) && shared_elements_free(data, bytes))
        return;
    if (!RECYCLING || !data) {
        free(data);
        return;
    }
    size_t class = size_class(&bytes);
    used_bytes -= bytes;
    if (is_too_much_to_keep(bytes)) {
        release(data, bytes);
        return;
    }
    if (is_too_much_to_keep(spare_bytes + bytes))
        empty_cache();
    *(Spare *)data = (Spare){spares[class], bytes};
    spares[class] = data;
    spare_bytes += bytes;
}
