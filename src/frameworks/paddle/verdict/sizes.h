// Symbolic numbers, as Paddle has them.
//
// An int or a size that the function is given becomes symbolic once it has had two values. Paddle
// knows its value in this call, so it can branch on it, or guard it where Python needs the value.
//
// A size of a tensor that the graph computes is another matter, whether or not it depends on data.
// Wherever the static graph says -1, Paddle has no value at all: such a *computed* size can enter
// arithmetic and most ops, but a branch on it falls back, and any other use breaks the graph.
#pragma once

#include "capture/tracer/dry_run.h"
#include "src/frameworks/common/judging/shadow.h"
#include "src/frameworks/paddle/verdict/constructs.h"

// Fills in the part of a dry run that concerns numbers. `report` hears of the constructs that show
// only in the middle of an instruction.
void sizes_begin(DryRun *run, CacheLine *line, Specialised *specialised,
                 void (*report)(const char *construct));

void sizes_end(void);

// Says which instruction the trace is in from now on, or NULL between two.
void sizes_enter(const Step *step);

// Before the instruction runs. It leaves constant the operands whose values Paddle asks for.
void add_constructs_of_sizes(const Step *step, Constructs *out);

// The same number, as a size that only the running graph would know.
Number as_computed(Number n);

bool is_computed(Value v);
