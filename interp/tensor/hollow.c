#include "interp/tensor/hollow.h"

#include "interp/tensor/kernels/kernels.h"

enum { MOST_ELEMENTS_KEPT = 1024 };

void (*hollow_read_hook)(const char *reader);
void (*placeholder_read_hook)(const char *reader);
char no_elements;

bool has_elements(const Storage *storage, const char *reader) {
    if (!storage->is_placeholder && !is_hollow(storage))
        return true;
    (storage->is_placeholder ? placeholder_read_hook : hollow_read_hook)(reader);
    return false;
}

Storage *storage_new_hollow(DType dtype, int64_t count) {
    Storage *storage = storage_new_stand_in(0);
    storage->data = &no_elements;
    storage->bytes = (size_t)(count ? count : 1) * dtype_size(dtype);
    return storage;
}

void storage_hollow_out(Storage *storage) {
    if (!is_hollow(storage))
        elements_free(storage->data, storage->bytes);
    storage->data = &no_elements;
}

bool gives_hollow(const Application *application, int64_t count) {
    for (int i = 0; i < op_info[application->op].operand_count; i++)
        if (is_hollow(application->operands[i]->storage))
            return true;
    return application->op == OP_RANDOM || count > MOST_ELEMENTS_KEPT;
}
