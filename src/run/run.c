// `sotto run`: runs a program as `python` would.
#include "src/shared/launch.h"
#include "src/shared/program.h"

static int run(const Options *options) {
    if (!check_program(options))
        return EXIT_NO_VERDICT;
    release(run_main(options));
    return conclude();
}

const Command run_command = {"run", "FILE [ARG...]",      "run a program, as python would",
                             run,   .runs_program = true, .takes_ranks = true};
