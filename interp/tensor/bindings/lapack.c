// Calls of LAPACK, which is loaded on first use. _linalg/drivers.py knows each driver's arguments.
#include <dlfcn.h>
#include <limits.h>

#include "interp/object/int.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"
#include "interp/tensor/bindings/bindings.h"

// Fortran takes each argument by address, and after them the length of each string.
enum { MOST_ARGUMENTS = 16, MOST_STRINGS = 4 };
#define FOUR(a, i) (a)[i], (a)[(i) + 1], (a)[(i) + 2], (a)[(i) + 3]
#define FOUR_OF(T) T, T, T, T
typedef void Driver(FOUR_OF(void *), FOUR_OF(void *), FOUR_OF(void *), FOUR_OF(void *),
                    FOUR_OF(void *));

static void *library;
static int illegal_argument;

// LAPACK reports here, in place of its own handler, which would stop the process.
__attribute__((visibility("default"), used)) void xerbla_(const char *, const int *, size_t);
void xerbla_(const char *driver, const int *argument, size_t length) {
    illegal_argument = *argument;
}

// The order of a threaded library's sums depends on its thread count.
static void keep_to_one_thread(void) {
    static const char *const setters[] = {"openblas_set_num_threads", "MKL_Set_Num_Threads",
                                          "bli_thread_set_num_threads"};
    for (size_t i = 0; i < COUNT_OF(setters); i++) {
        void (*set)(long) = (void (*)(long))dlsym(library, setters[i]);
        if (set)
            set(1);
    }
}

static Value load_lapack(const Value *args) {
    if (library)
        return NONE;
    library = dlopen("liblapack.so.3", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return raise_error(&OSError, "cannot load LAPACK (%s); install the package liblapack3",
                           dlerror());
    keep_to_one_thread();
    return NONE;
}

typedef struct {
    char *addresses[MOST_ARGUMENTS + MOST_STRINGS];
    size_t steps[MOST_ARGUMENTS]; // in bytes, from one matrix to the next
    int integers[MOST_ARGUMENTS];
} Arguments;

static bool add_argument(Arguments *arguments, size_t place, Value v, int64_t count) {
    if (is_str(v)) {
        arguments->addresses[place] = (char *)str_text(v);
        return true;
    }
    if (!is_tensor(v)) {
        int64_t integer;
        if (!to_int64(v, &integer))
            return false;
        arguments->integers[place] = (int)integer;
        arguments->addresses[place] = (char *)&arguments->integers[place];
        return integer <= INT_MAX || fail(&MemoryError, "the matrix is too large for LAPACK");
    }
    const Tensor *tensor = as_tensor(v);
    const Layout *layout = &tensor->layout;
    if (!layout_looks_dense(layout) || (layout->rank > 1 && dim_pin(layout->shape[0]) < count))
        return fail(&ValueError, "lapack: expected a dense tensor with a row for each matrix");
    size_t element = dtype_size(tensor->dtype);
    arguments->addresses[place] =
        (char *)tensor->storage->data + (size_t)dim_pin(layout->offset) * element;
    if (layout->rank > 1 && count > 1)
        arguments->steps[place] = (size_t)dim_pin(layout->strides[0]) * element;
    return true;
}

// `lapack(name, count, *arguments)` runs a driver on each of `count` matrices. An argument is a
// letter, an int, or a tensor that it may overwrite. One of rank 1 serves all the matrices.
static Value lapack(const Value *args) {
    int64_t count;
    const Tuple *given = as_tuple(args[2]);
    if (is_null(load_lapack(NULL)) || !to_int64(args[1], &count))
        return NULL_VALUE;
    if (!is_str(args[0]) || given->length > MOST_ARGUMENTS)
        return raise_error(&TypeError, "lapack: expected a driver's name and its arguments");
    Driver *driver = (Driver *)dlsym(library, str_text(args[0]));
    if (!driver)
        return raise_error(&OSError, "%s; install the package liblapack3", dlerror());
    Arguments arguments = {0};
    char **at = arguments.addresses;
    for (size_t i = 0; i < given->length; i++)
        if (!add_argument(&arguments, i, given->items[i], count))
            return NULL_VALUE;
    for (size_t i = 0; i < MOST_STRINGS; i++)
        at[given->length + i] = (char *)1;
    illegal_argument = 0;
    for (int64_t matrix = 0; matrix < count && !illegal_argument; matrix++) {
        driver(FOUR(at, 0), FOUR(at, 4), FOUR(at, 8), FOUR(at, 12), FOUR(at, 16));
        for (size_t i = 0; i < given->length; i++)
            at[i] += arguments.steps[i];
    }
    return illegal_argument ? raise_error(&ValueError, "%s: argument %d has an illegal value",
                                          str_text(args[0]), illegal_argument)
                            : NONE;
}

const NativeDef lapack_functions[] = {
    {"load_lapack", load_lapack, "", PURE},
    {"lapack", lapack, "name, count, /, *arguments", BREAKS},
    {0},
};
