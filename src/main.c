// Where the program starts: it parses the command line, and runs the command on a back end.
#include "src/shared/ranks/ranks.h"
#include "src/sotto.h"

int main(int argc, char **argv) {
    ExitCode code = EXIT_NO_VERDICT;
    const Options *options = options_parse(argc, argv, &code);
    if (!options)
        return code;
    Backend *backend = find_backend(options->backend ?: "orc");
    if (backend && options->ranks > 1 && options->command->takes_ranks && !is_one_of_ranks())
        return ranks_launch(options, argv);
    return backend ? run_with_backend(options, backend) : EXIT_NO_VERDICT;
}
