// Shows the rules each instruction that Dynamo would simulate, and each call of the library.
//
// A rule takes what the instruction's argument means, and then its operands. Unless it returns
// None, its result takes the place of one operand, and so decides what the instruction does.
#pragma once

#include "interp/vm/frame.h"

// Before the frame's instruction.
void apply_rules(Frame *frame);

// Once the trace has stopped in the frame.
void apply_rule_of_result(const Frame *frame);

// Whether a rule is about to see the bool that the frame's instruction reads.
bool rule_will_test(const Frame *frame);
