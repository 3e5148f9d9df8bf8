// Paddle's verdict, for `sotto check --paddle`: what in a program Paddle's SOT would not capture.
//
// Sotto captures more than Paddle does. So each traced instruction is reduced to constructs
// (constructs.h), and each of those is looked up among the rules that were learnt by running Paddle
// (rules.h). A construct that has no rule is unknown, and leaves the check without a verdict.
#pragma once

#include "src/check/finding.h"

// Call this before the program runs.
void paddle_verdict_start(void);

// The unknown constructs are warnings, so that a baseline can accept them.
void paddle_verdict_add_findings(Findings *findings);

// If the check would pass although some of those are not accepted, takes away its verdict.
void paddle_verdict_withhold(Findings *findings);
