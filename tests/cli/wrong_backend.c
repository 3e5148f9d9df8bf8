// Sotto with a back end that gets one bit wrong, to show that a mismatch does not go unnoticed.
#include "src/program.h"

typedef struct {
    Executable executable;
    Executable *right;
    bool has_output;
} Wrong;

static bool wrong_run(Executable *self, void *const *inputs, const Number *arguments,
                      void *const *outputs) {
    Wrong *wrong = (Wrong *)self;
    if (!wrong->right->run(wrong->right, inputs, arguments, outputs))
        return false;
    // The lowest bit of the first element: the smallest error that there can be.
    if (wrong->has_output)
        *(uint8_t *)outputs[0] ^= 1;
    return true;
}

static void wrong_free(Executable *self) {
    Wrong *wrong = (Wrong *)self;
    wrong->right->free(wrong->right);
    free(wrong);
}

static Executable *wrong_compile(Backend *self, const Graph *graph, char **error) {
    Executable *right = replay_backend.compile(&replay_backend, graph, error);
    if (!right)
        return NULL;
    Wrong *wrong = xmalloc(sizeof *wrong);
    *wrong = (Wrong){{wrong_run, wrong_free}, right, graph->outputs.count > 0};
    return &wrong->executable;
}

int main(int argc, char **argv) {
    static Backend wrong_backend = {"wrong", wrong_compile};
    ExitCode code = EXIT_NO_VERDICT;
    const Options *options = options_parse(argc, argv, &code);
    return options ? run_with_backend(options, &wrong_backend) : (int)code;
}
