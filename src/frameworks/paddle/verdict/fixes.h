// What to write in place of each construct that Paddle does not capture.
#pragma once

// Returns NULL if the construct has no fix of its own.
const char *paddle_fix(const char *construct);
