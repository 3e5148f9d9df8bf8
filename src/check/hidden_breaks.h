// Breaks that lie behind another.
//
// A break in a generator, a property or a sort key makes the whole instruction around it run
// eagerly, so no trace gets past it. Nor does one see the code that a fallback interprets.
// Listening to those eager runs finds the breaks that a trace would meet. That spares the user a
// run for each, and keeps new ones from passing behind one that a baseline accepts.
#pragma once

// From now on, they are counted in `events` like any other: once for each such instruction.
void hidden_breaks_start(void);
