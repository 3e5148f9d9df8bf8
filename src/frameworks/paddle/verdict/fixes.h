// What to write in place of each construct that Paddle does not capture.
#pragma once

// Never NULL for a construct that is known to fail.
const char *paddle_fix(const char *construct);
