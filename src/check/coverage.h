// Which of the user's code the traces went through. What none did may hide a break.
#pragma once

#include "interp/object/code.h"
#include "src/shared/findings/finding.h"

// Call this before the program runs.
void coverage_start(void);

// Whether any trace has entered it.
bool coverage_includes(const Code *code);

// Adds a note for each branch of a traced function that no trace entered, and for each function
// that was wrapped for capture but never called.
void coverage_add_findings(Findings *findings);
