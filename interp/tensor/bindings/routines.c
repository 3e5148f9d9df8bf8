// Functions of the library as routines (see interp/tensor/routine.h).
#include "interp/object/function.h"
#include "interp/object/heap.h"
#include "interp/object/interpreter.h"
#include "interp/object/interrupt.h"
#include "interp/object/str.h"
#include "interp/tensor/bindings/bindings.h"
#include "interp/tensor/routine.h"
#include "interp/tensor/view.h"

static Tensor *call_function(const Routine *routine, Tensor *a, Tensor *b, const Shape *sizes) {
    Value arguments[2 + LIMIT_TENSOR_RANK] = {tensor_object_new(tensor_retain(a)),
                                              tensor_object_new(tensor_retain(b))};
    for (int i = 0; i < sizes->rank; i++)
        arguments[2 + i] = value_of_number(dim_number(dim_settle(sizes->sizes[i])));
    OWNED Value result =
        call_library(routine->module, routine->name, (Args){arguments, 2 + (size_t)sizes->rank});
    release(arguments[0]);
    release(arguments[1]);
    return is_null(result) ? NULL : tensor_retain(to_tensor_argument(routine->name, result));
}

// What an opaque routine does is no break, since no trace will ever follow it.
static Tensor *call_unwatched(const Routine *routine, Tensor *a, Tensor *b, const Shape *sizes) {
    void (*hook)(BreakReason, const char *) = eager_break_hook;
    eager_break_hook = NULL;
    TracePause pause = trace_pause();
    Tensor *result = call_function(routine, a, b, sizes);
    trace_continue(pause);
    eager_break_hook = hook;
    return result;
}

// In the middle of a graph, none of the program's own code may run, and no exception is raised.
static Tensor *run(const Routine *routine, Tensor *a, Tensor *b, const Shape *sizes,
                   bool is_kernel) {
    if (!is_kernel)
        return (routine->steering == ROUTINE_OPAQUE ? call_unwatched : call_function)(routine, a, b,
                                                                                      sizes);
    bool was_held = keyboard_is_held, was_collecting = collector_enabled;
    keyboard_is_held = true;
    collector_enabled = false;
    Tensor *result = call_unwatched(routine, a, b, sizes);
    if (!result)
        release(error_take());
    keyboard_is_held = was_held;
    collector_enabled = was_collecting;
    return result;
}

// A routine goes by its name, so that no graph holds a Python object.
static bool to_routine(Value function, Routine *routine) {
    OWNED Value module = get_attr(function, NAME("__module__"));
    OWNED Value name = is_null(module) ? NULL_VALUE : get_attr(function, NAME("__name__"));
    if (is_null(name) || !is_str(name) || !is_str(module))
        return !error_pending() && fail(&TypeError, "routine: expected a function of a module");
    *routine = (Routine){str_text(str_intern(str_text(module))),
                         str_text(str_intern(str_text(name))), .run = run};
    return true;
}

Value call_routine(const Value *args) {
    Routine routine, adjoint = {0};
    Shape sizes = {0}, others, shape;
    Tensor *a = to_tensor_argument("routine", args[1]);
    Tensor *b = a ? to_tensor_argument("routine", args[2]) : NULL;
    if (!b || !to_routine(args[0], &routine) ||
        (is_given(args[7]) && !to_routine(args[7], &adjoint)) ||
        (is_given(args[3]) && !to_shape("routine", args[3], &sizes)) ||
        !to_shape("routine", args[4], &others) || !to_shape("routine", args[5], &shape))
        return NULL_VALUE;
    DType dtype = a->dtype;
    if (!to_dtype(args[6], &dtype))
        return NULL_VALUE;
    if (!rank_validate("routine", sizes.rank + others.rank) || !shape_validate("routine", &shape))
        return raise_tensor_error();
    routine.steering = is_given(args[3]) ? sizes.rank : ROUTINE_OPAQUE;
    routine.adjoint = adjoint.name;
    for (int i = 0; i < others.rank; i++)
        sizes.sizes[sizes.rank++] = others.sizes[i];
    TempScope scope = temp_open();
    Tensor *flat = temp(tensor_reshape(a, &(Shape){1, {layout_count(&a->layout)}}));
    Tensor *result = temp(tensor_routine(&routine, flat, b, &sizes, dtype, shape_count(&shape)));
    return scoped_result(scope, tensor_reshape(result, &shape));
}
