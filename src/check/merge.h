// One outcome for a check of several ranks.
//
// A finding that any rank has is the job's, and says which have it unless all do. A count is the
// greatest that any rank has.
#pragma once

#include "src/check/render.h"

// Every rank calls this. Rank 0's findings, profiles, counts and report become those of the job.
void merge_ranks(Findings *findings, Outcome *outcome, bool has_failed);
