// Matsumoto and Nishimura's MT19937, which both `random` and `numpy.random` draw from.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { TWISTER_WORDS = 624 };

typedef struct {
    uint32_t words[TWISTER_WORDS];
    uint32_t used; // at most TWISTER_WORDS
} TwisterState;

// The authors' two ways of seeding: from one word, and from a key of at least one.
void twister_seed_word(TwisterState *twister, uint32_t seed);
void twister_seed_key(TwisterState *twister, const uint32_t *key, size_t length);

// Whoever is about to read or change the state of a generator for a program calls this first. It
// runs `_random.watcher`, if that holds a function.
void generator_will_be_used(void);

uint32_t twister_next(TwisterState *twister);

// Uniform on [0, 1), with 53 bits from two words.
double twister_unit(TwisterState *twister);
