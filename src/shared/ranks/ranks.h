// A job of several ranks: starting one, and being part of one.
//
// Each rank runs the whole command. Rank 0 alone reports, and its exit code is the job's.
#pragma once

#include "src/shared/formats/json.h"
#include "src/shared/options.h"

// Runs this command line under `mpirun`, and returns the job's exit code.
int ranks_launch(const Options *options, char **argv);

// Whether `mpirun` started this very process, with others.
bool is_one_of_ranks(void);

// Meets the others, if there are any. Complains and returns false if the command cannot be run so.
bool ranks_join(const Options *options);

// As `meet_at_end`, but this ends the job if a rank has failed with `code` and others go on.
// A command may call it once.
json_t *ranks_gather(json_t *own, int code);

// Merges the ranks' reports, and gives rank 0 the gravest of their codes.
int ranks_conclude(int code);

// Returns what this process is to exit with.
int ranks_leave(int code);

// Such as "rank 1" or "ranks 0, 2", from a list. The caller frees it.
char *describe_ranks(const json_t *ranks);
