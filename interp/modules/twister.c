#include "interp/modules/twister.h"

enum { MIDDLE = 397 };

static void twist(uint32_t *state) {
    for (int i = 0; i < TWISTER_WORDS; i++) {
        uint32_t joined = (state[i] & 0x80000000) | (state[(i + 1) % TWISTER_WORDS] & 0x7FFFFFFF);
        state[i] =
            state[(i + MIDDLE) % TWISTER_WORDS] ^ joined >> 1 ^ (joined & 1 ? 0x9908B0DF : 0);
    }
}

uint32_t twister_next(TwisterState *twister) {
    if (twister->used == TWISTER_WORDS) {
        twist(twister->words);
        twister->used = 0;
    }
    uint32_t word = twister->words[twister->used++];
    word ^= word >> 11;
    word ^= word << 7 & 0x9D2C5680;
    word ^= word << 15 & 0xEFC60000;
    return word ^ word >> 18;
}

double twister_unit(TwisterState *twister) {
    uint64_t high = twister_next(twister) >> 5;
    uint64_t low = twister_next(twister) >> 6;
    return (double)(high << 26 | low) * 0x1p-53;
}

void twister_seed_word(TwisterState *twister, uint32_t seed) {
    uint32_t *state = twister->words;
    state[0] = seed;
    for (uint32_t i = 1; i < TWISTER_WORDS; i++)
        state[i] = 1812433253 * (state[i - 1] ^ state[i - 1] >> 30) + i;
    twister->used = TWISTER_WORDS;
}

// Mixes the word before `*at` into the word there, and steps round the state, skipping word 0.
static void stir(uint32_t *state, uint32_t *at, uint32_t multiplier, uint32_t addend) {
    uint32_t before = state[*at - 1];
    state[*at] = (state[*at] ^ (before ^ before >> 30) * multiplier) + addend;
    if (++*at == TWISTER_WORDS) {
        state[0] = state[TWISTER_WORDS - 1];
        *at = 1;
    }
}

void twister_seed_key(TwisterState *twister, const uint32_t *key, size_t length) {
    uint32_t *state = twister->words, at = 1;
    twister_seed_word(twister, 19650218);
    for (size_t i = 0; i < TWISTER_WORDS || i < length; i++)
        stir(state, &at, 1664525, key[i % length] + (uint32_t)(i % length));
    for (int i = 1; i < TWISTER_WORDS; i++)
        stir(state, &at, 1566083941, -at);
    state[0] = 0x80000000;
}
