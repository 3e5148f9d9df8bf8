// Breaks that lie behind another.
//
// A break in a generator, a property or a sort key makes the whole instruction around it run
// eagerly, so no trace gets past it. Listening to that eager run finds the breaks that a trace
// would meet next, which spares the user a run for each.
#pragma once

// From now on, they are counted in `events` like any other: once for each such instruction.
void hidden_breaks_start(void);
