// Sotto with a back end that gets one bit wrong, to show that a mismatch does not go unnoticed. If
// SOTTO_WRONG_OP names a unary op, the back end instead computes `abs` in place of that.
#include "src/sotto.h"

typedef struct {
    Executable executable;
    Executable *right;
    bool flips_bit;
    Graph graph;
} Wrong;

static bool wrong_run(Executable *self, void *const *inputs, const Number *arguments,
                      void *const *outputs) {
    Wrong *wrong = (Wrong *)self;
    if (!wrong->right->run(wrong->right, inputs, arguments, outputs))
        return false;
    // The lowest bit of the first element: the smallest error that there can be.
    if (wrong->flips_bit)
        *(uint8_t *)outputs[0] ^= 1;
    return true;
}

static void wrong_free(Executable *self) {
    Wrong *wrong = (Wrong *)self;
    wrong->right->free(wrong->right);
    free(wrong->graph.nodes.items);
    free(wrong);
}

static Executable *wrong_compile(Backend *self, const Graph *graph, char **error) {
    const char *op = getenv("SOTTO_WRONG_OP");
    Wrong *wrong = xmalloc(sizeof *wrong);
    *wrong = (Wrong){{wrong_run, wrong_free}, NULL, !op && graph->outputs.count, *graph};
    wrong->graph.nodes.items = xmemdup(graph->nodes.items, graph->nodes.count * sizeof(Node));
    VEC_EACH (node, &wrong->graph.nodes)
        if (op && node->kind == NODE_OP && strcmp(op_info[node->op].name, op) == 0)
            node->op = OP_ABS;
    wrong->right = replay_backend.compile(&replay_backend, &wrong->graph, error);
    return &wrong->executable;
}

int main(int argc, char **argv) {
    static Backend wrong_backend = {"wrong", wrong_compile};
    ExitCode code = EXIT_NO_VERDICT;
    const Options *options = options_parse(argc, argv, &code);
    return options ? run_with_backend(options, &wrong_backend) : (int)code;
}
