// The pipeline: simplify, fuse, lower, verify, emit, and schedule.
#include "jit/jit.h"

#include "interp/base/plugin.h"
#include "jit/library.h"
#include "jit/lower.h"
#include "jit/parts.h"
#include "jit/simplify.h"
#include "jit/variants.h"

typedef struct {
    Backend backend;
    Library library;
} Jit;

// One group's kernel. A group that runs eagerly has no routine.
typedef struct {
    Launch launch;
    const Routine *routine;
} Stage;

typedef struct {
    Executable executable;
    Library *library;
    Graph graph;
    Stage *stages; // by group
    size_t stage_count;
    Loan loan;
    Executable *schedule;
} CompiledGraph;

#ifdef __SANITIZE_ADDRESS__
// Both compilers keep memory until the process ends, by design. A thread of MPI's loses some.
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void) {
    return "leak:libLLVM\nleak:libgccjit\nleak:libpmix\n";
}

const char *__lsan_default_options(void);
const char *__lsan_default_options(void) {
    return "print_suppressions=0";
}

// The sanitizer guesses the size of a plug-in's thread-local block from its address. At some
// addresses it guesses wrong, and the leak check at exit then crashes.
const char *__asan_default_options(void);
const char *__asan_default_options(void) {
    return "intercept_tls_get_addr=0";
}
#endif

static const Emitter *load_emitter(const char *name, char **error) {
    char *cause = NULL;
    const Emitter *emitter = plugin_load(name, "sotto_emitter", &cause);
    if (!emitter)
        *error = xformat("cannot load the %s back end: %s; --backend chooses another", name, cause);
    free(cause);
    return emitter;
}

static int chosen_vector_bytes;

void jit_set_vector_bytes(int bytes) {
    chosen_vector_bytes = bytes;
}

static bool lower_groups(CompiledGraph *compiled, const GroupList *groups, char **error) {
    int vector_bytes = chosen_vector_bytes ?: compiled->library->emitter->vector_bytes[cpu_level()];
    for (size_t i = 0; i < groups->count; i++) {
        if (groups->items[i].kind == GROUP_EAGER)
            continue;
        Stage *stage = &compiled->stages[i];
        Kernel kernel;
        lower(&compiled->graph, &groups->items[i], vector_bytes, &kernel, &stage->launch);
        char *fault = ir_verify(&kernel);
        if (fault) {
            *error = xformat("the JIT made a faulty kernel: %s", fault);
            free(fault);
            vec_free(&kernel.code);
            return false;
        }
        stage->routine = library_borrow(compiled->library, &compiled->loan, &kernel);
    }
    return true;
}

static void list_group(const Graph *graph, const Group *group, const Routine *routine, FILE *out) {
    fputs(routine ? "; fused:" : "; eager:", out);
    for (size_t i = group->members.count; i-- > 0;)
        fprintf(out, " %s", op_info[graph->nodes.items[group->members.items[i].node].op].name);
    fputc('\n', out);
    if (routine)
        ir_print(routine->kernel, routine->name, out);
    fputc('\n', out);
}

static bool list(const Backend *backend, CompiledGraph *compiled, const GroupList *groups,
                 char **error) {
    for (size_t i = 0; backend->show_part && i < groups->count; i++)
        show_group(backend, compiled->library->emitter, &compiled->graph, &groups->items[i],
                   compiled->stages[i].routine);
    if (backend->listing == LISTING_NONE)
        return true;
    if (backend->listing == LISTING_LOOPS) {
        for (size_t i = 0; i < groups->count; i++)
            list_group(&compiled->graph, &groups->items[i], compiled->stages[i].routine,
                       backend->listing_file);
        return true;
    }
    char *text = library_list(compiled->library, &compiled->loan, backend->listing, error);
    if (!text)
        return false;
    fputs(text, backend->listing_file);
    free(text);
    return true;
}

static Executable *schedule_groups(CompiledGraph *compiled, const GroupList *groups) {
    StepList steps = {0};
    for (size_t i = 0; i < groups->count; i++) {
        Stage *stage = &compiled->stages[i];
        if (stage->routine) {
            stage->launch.code = stage->routine->code;
            vec_push(&steps, step_for_launch(&stage->launch));
        } else {
            vec_push(&steps,
                     step_for_node(&compiled->graph, groups->items[i].members.items[0].node));
        }
    }
    return schedule_new(&compiled->graph, &steps);
}

static bool compiled_run(Executable *self, void *const *inputs, const Number *arguments,
                         void *const *outputs) {
    Executable *schedule = ((CompiledGraph *)self)->schedule;
    return schedule->run(schedule, inputs, arguments, outputs);
}

static void compiled_free(Executable *self) {
    CompiledGraph *compiled = (CompiledGraph *)self;
    if (compiled->schedule)
        compiled->schedule->free(compiled->schedule);
    for (size_t i = 0; i < compiled->stage_count; i++)
        launch_free(&compiled->stages[i].launch);
    library_return(compiled->library, &compiled->loan);
    simplified_free(&compiled->graph);
    free(compiled->stages);
    free(compiled);
}

static Executable *compile_graph(Backend *self, const Graph *graph, bool is_listed, char **error) {
    Library *library = &((Jit *)self)->library;
    CompiledGraph *compiled = xmalloc(sizeof *compiled);
    *compiled = (CompiledGraph){{compiled_run, compiled_free}, library, simplify(graph)};
    GroupList groups = fuse(&compiled->graph);
    compiled->stages = xcalloc(groups.count, sizeof(Stage));
    compiled->stage_count = groups.count;
    if (lower_groups(compiled, &groups, error) &&
        (!is_listed || list(self, compiled, &groups, error)) &&
        library_compile(library, &compiled->loan, &self->kernels_compiled, error))
        compiled->schedule = schedule_groups(compiled, &groups);
    groups_free(&groups);
    if (compiled->schedule)
        return &compiled->executable;
    compiled_free(&compiled->executable);
    return NULL;
}

// The first variant serves for any size, so a later one may fail and no harm be done.
static Executable *compile_variant(Backend *self, const Graph *graph) {
    char *error = NULL;
    Executable *executable = compile_graph(self, graph, false, &error);
    free(error);
    return executable;
}

static Executable *jit_compile(Backend *self, const Graph *graph, char **error) {
    Library *library = &((Jit *)self)->library;
    if (!library->emitter)
        library->emitter = load_emitter(self->name, error);
    Executable *first = library->emitter ? compile_graph(self, graph, true, error) : NULL;
    return first ? with_variants(first, graph, self, compile_variant) : NULL;
}

Backend *jit_backend(const char *name) {
    static Jit jits[] = {{{"orc", jit_compile}}, {{"gccjit", jit_compile}}};
    for (size_t i = 0; i < COUNT_OF(jits); i++)
        if (strcmp(name, jits[i].backend.name) == 0)
            return &jits[i].backend;
    return NULL;
}
