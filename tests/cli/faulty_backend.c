// Sotto with a back end that goes wrong in a different way for each of a few ops, to show that
// `sotto opcheck` gives each fault its verdict.
#include <unistd.h>

#include "src/sotto.h"

typedef struct {
    Executable executable;
    Executable *right;
    const Graph *graph;
} Faulty;

static bool has_op(const Graph *graph, Op op, unsigned dtypes) {
    VEC_EACH (node, &graph->nodes)
        if (node->kind == NODE_OP && node->op == op && dtypes >> node->dtype & 1)
            return true;
    return false;
}

static bool faulty_run(Executable *self, void *const *inputs, const Number *arguments,
                       void *const *outputs) {
    const Faulty *faulty = (Faulty *)self;
    const Graph *graph = faulty->graph;
    if (has_op(graph, OP_FLOOR, DTYPES_ALL))
        raise(SIGKILL);
    if (has_op(graph, OP_CEIL, DTYPES_ALL)) {
        fclose(fopen("hanging", "w"));
        while (access("released", F_OK) != 0)
            usleep(10000);
    }
    if (has_op(graph, OP_LOG1P, DTYPES_ALL))
        puts("{\"verdict\": \"crash\"}");
    if (has_op(graph, OP_EXPM1, DTYPES_ALL) ||
        !faulty->right->run(faulty->right, inputs, arguments, outputs))
        return false;
    // The backward pass of `sin` has a `cos`.
    if (has_op(graph, OP_COS, 1 << DTYPE_FLOAT32) || has_op(graph, OP_TANH, 1 << DTYPE_FLOAT16))
        *(uint8_t *)outputs[0] ^= 1;
    if (has_op(graph, OP_XOR, DTYPES_ALL))
        *(uint8_t *)inputs[0] ^= 1;
    return true;
}

static void faulty_free(Executable *self) {
    Faulty *faulty = (Faulty *)self;
    faulty->right->free(faulty->right);
    free(faulty);
}

static Executable *faulty_compile(Backend *self, const Graph *graph, char **error) {
    if (has_op(graph, OP_ERF, DTYPES_ALL)) {
        *error = xstrdup("erf has no code");
        return NULL;
    }
    Faulty faulty = {
        {faulty_run, faulty_free}, replay_backend.compile(&replay_backend, graph, error), graph};
    return xmemdup(&faulty, sizeof faulty);
}

int main(int argc, char **argv) {
    static Backend faulty_backend = {"faulty", faulty_compile};
    ExitCode code = EXIT_NO_VERDICT;
    const Options *options = options_parse(argc, argv, &code);
    return options ? run_with_backend(options, &faulty_backend) : (int)code;
}
