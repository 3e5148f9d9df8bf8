#include "interp/vm/vm.h"

#include <gmp.h>

#include "interp/base/limits.h"
#include "interp/object/exception.h"
#include "interp/object/heap.h"
#include "interp/object/interrupt.h"
#include "interp/object/list.h"
#include "interp/object/module.h"
#include "interp/object/str.h"

Vm vm;

static void print_place(void) {
    if (vm.frame) {
        Position at = current_position();
        fprintf(stderr, "%s:%u: ", at.file, at.span.line);
    }
}

static void *regrow_digits(void *digits, size_t old_size, size_t size) {
    return xrealloc(digits, size);
}

void vm_start(void) {
    memory_keep_reserve((MemoryHooks){interrupt_for_memory, print_place});
    mp_set_memory_functions(xmalloc, regrow_digits, NULL);
    watch_for_interruptions();
    exception_types_init();
    vm.depth_limit = LIMIT_CALL_DEPTH;
    vm.modules = dict_new();
    vm.path = list_new(NULL, 0);
    vm.argv = list_new(NULL, 0);
    OWNED Value builtins = import_module("builtins");
    vm.builtins = retain(value_of(module_dict(builtins)));
}

void forget_user_modules(void) {
    OWNED Value all = dict_new();
    dict_update(as_object(all), vm.modules);
    Value name, module;
    for (size_t at = 0; dict_next(as_object(all), &at, &name, &module);)
        if (!is_a(module, &module_type) || !((Module *)as_object(module))->is_library)
            dict_delete(as_object(vm.modules), name);
}

void vm_stop(void) {
    forget_user_modules();
    collect_cycles();
    collector_forget_all();
}
