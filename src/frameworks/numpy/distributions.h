// NumPy's random sequences. Each function takes bits in the order that NumPy's does, so that a seed
// gives the same numbers here. Where `RandomState` and `Generator` differ, the source decides.
#pragma once

#include "interp/modules/twister.h"
#include "interp/object/value.h"

// Any bytes are a valid source if `twister.used` is in range. lib/numpy/random.py knows the layout.
typedef struct {
    TwisterState twister;
    uint32_t has_spare;
    union {
        double normal; // the twister's come in pairs
        uint64_t half; // of a word of the PCG's
    } spare;
    uint64_t is_pcg;
    uint64_t state[2], increment[2]; // the low half first
} BitSource;

// What is left of a word that narrow integers are being cut from. All zeroes is nothing.
typedef struct {
    uint32_t word;
    int bits;
} Leftover;

// Uniform from 0 to `top`, which fits in `width` bits: 1, 8, 16, 32 or 64. A draw that is out of
// range is rejected either by a mask, or by Lemire's multiplication.
uint64_t draw_up_to(BitSource *source, uint64_t top, int width, bool masks, Leftover *leftover);

typedef struct {
    const char *name;
    double (*draw)(BitSource *source, double a, double b);
    bool (*accepts)(double a, double b); // NULL if it takes anything
    const char *demand;
} Distribution;

// Ends with an all-zero row.
extern const Distribution distributions[];

// `_draws` (draws.c), through which Python gets at them.
void draws_module_init(Value module);
