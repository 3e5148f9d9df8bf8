// Open files that both processes know by one number.
//
// Each process has its own table of descriptors. So that a number means one thing, the low ones
// are the host's, and a file of Sotto's that a program asks the number of gets a high one.
#pragma once

#include <stdbool.h>

enum { LOWEST_SHARED_DESCRIPTOR = 512 };

// What stands where a message would begin with its size, if it is none.
enum { MARK_DESCRIPTOR = -1, MARK_FORK = -2 };

// Tells the host of each file that has been shared or closed since the last time.
bool descriptors_send(int channel);
