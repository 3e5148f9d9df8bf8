#include "jit/jit.h"
#include "src/program.h"
#include "src/terminal.h"

int main(int argc, char **argv) {
    Options options;
    ExitCode code;
    if (!options_parse(argc, argv, &options, &code))
        return code;
    bool replays = strcmp(options.backend, replay_backend.name) == 0;
    Backend *backend = replays ? &replay_backend : jit_backend(options.backend);
    if (!backend) {
        complain("there is no back end '%s'; choose orc, gccjit or replay", options.backend);
        return EXIT_NO_VERDICT;
    }
    return run_with_backend(&options, backend);
}
