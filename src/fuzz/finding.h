// A program that failed: reducing it, and saving it as a file that `sotto run` fails on too.
#pragma once

#include "src/fuzz/trial.h"
#include "src/shared/formats/json.h"

typedef struct {
    int64_t seed;
    Trial trial; // of the reduced program, once there is one
    bool recurs; // in a worker that has run nothing else
    char *path;  // owned; NULL until it is saved
    size_t lines;
} Finding;

// Returns the text to save, which is the whole program if the failure does not recur. Returns null
// with an exception pending if the user interrupts it.
Value finding_reduce(Finding *finding, double timeout);

// Complains and returns false if it cannot.
bool finding_save(Finding *finding, Value source, const char *folder);

json_t *finding_json(const Finding *finding);
void finding_free(Finding *finding);
