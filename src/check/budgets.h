// Holds the functions that have `sotto.max_translations` to the judge's count as well as Sotto's.
#pragma once

#include "src/frameworks/common/framework.h"

// Call this as the judge starts, if it can count.
void budgets_start(const Judge *judge);

// Adds an error for each budget that only the framework would overdraw. Sotto's own count raises.
void budgets_add_findings(Findings *findings);
