#include "capture/shapes_only.h"

#include "interp/object/error.h"
#include "interp/tensor/hollow.h"
#include "interp/vm/vm.h"

static DataNeeded needed;

static void abandon_program(const char *reader) {
    if (!needed.reader)
        needed = (DataNeeded){current_position(), xstrdup(reader)};
    error_begin_abort();
}

void shapes_only_begin(void) {
    hollow_read_hook = abandon_program;
}

const DataNeeded *shapes_only_end(void) {
    error_end_abort();
    return needed.reader ? &needed : NULL;
}
