// Holds what a check has predicted against the record of a probed run (probing.h). The framework
// wins.
//
// A finding that the probed run bears out keeps its code and subject, so that a baseline knows it
// whichever of the two wrote it. One that the probed run contradicts becomes a note.
#pragma once

#include "src/check/render.h"
#include "src/shared/formats/json.h"

// `findings` and `outcome` hold what Sotto found, and it `has_prediction` if it ran to the end.
// The outcome borrows from `record`.
void confirm(const json_t *record, bool has_prediction, Findings *findings, Outcome *outcome);
