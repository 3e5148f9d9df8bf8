// The module `_random`: Matsumoto and Nishimura's MT19937, seeded and read as CPython does it, so
// that a seed gives the same numbers here. The distributions are in lib/random.py.
#include "interp/modules/modules.h"
#include "interp/object/numbers/numbers.h"

enum { WORDS = 624, MIDDLE = 397 };

typedef struct {
    Object head;
    uint32_t state[WORDS];
    uint32_t used;
} Twister;

static void twist(uint32_t *state) {
    for (int i = 0; i < WORDS; i++) {
        uint32_t joined = (state[i] & 0x80000000) | (state[(i + 1) % WORDS] & 0x7FFFFFFF);
        state[i] = state[(i + MIDDLE) % WORDS] ^ joined >> 1 ^ (joined & 1 ? 0x9908B0DF : 0);
    }
}

static uint32_t next_word(Twister *twister) {
    if (twister->used == WORDS) {
        twist(twister->state);
        twister->used = 0;
    }
    uint32_t word = twister->state[twister->used++];
    word ^= word >> 11;
    word ^= word << 7 & 0x9D2C5680;
    word ^= word << 15 & 0xEFC60000;
    return word ^ word >> 18;
}

// Mixes the word before `*at` into the word there, and steps round the state, skipping word 0.
static void stir(uint32_t *state, uint32_t *at, uint32_t multiplier, uint32_t addend) {
    uint32_t before = state[*at - 1];
    state[*at] = (state[*at] ^ (before ^ before >> 30) * multiplier) + addend;
    if (++*at == WORDS) {
        state[0] = state[WORDS - 1];
        *at = 1;
    }
}

// The key is the magnitude of `seed`, in 32-bit words from the lowest.
static void seed_with(Twister *twister, mpz_srcptr seed) {
    uint32_t *state = twister->state, at = 1;
    state[0] = 19650218;
    for (uint32_t i = 1; i < WORDS; i++)
        state[i] = 1812433253 * (state[i - 1] ^ state[i - 1] >> 30) + i;
    uint32_t length = (mpz_sizeinbase(seed, 2) + 31) / 32;
    for (uint32_t i = 0; i < WORDS || i < length; i++) {
        uint32_t k = i % length;
        stir(state, &at, 1664525, (uint32_t)(mpz_getlimbn(seed, k / 2) >> k % 2 * 32) + k);
    }
    for (int i = 1; i < WORDS; i++)
        stir(state, &at, 1566083941, -at);
    state[0] = 0x80000000;
    twister->used = WORDS;
}

// The arguments are for a subclass's `__init__`, which is expected to seed it again.
static Value twister_new(const Value *args) {
    Twister *twister = object_new(as_object(args[0]), 0);
    seed_with(twister, VIEW(int_of(0)));
    return value_of(twister);
}

static Value twister_seed(const Value *args) {
    OWNED Value seed = to_index(args[1]);
    if (is_null(seed))
        return NULL_VALUE;
    seed_with(as_object(args[0]), VIEW(seed));
    return NONE;
}

static Value twister_random(const Value *args) {
    uint64_t high = next_word(as_object(args[0])) >> 5;
    uint64_t low = next_word(as_object(args[0])) >> 6;
    return float_of((double)(high << 26 | low) * 0x1p-53);
}

static Value twister_getrandbits(const Value *args) {
    int64_t bits;
    if (!to_int64(args[1], &bits) || !check_int_bits((double)bits))
        return NULL_VALUE;
    if (bits < 0)
        return raise_error(&ValueError, "number of bits must be non-negative");
    VEC(uint32_t) words = {0};
    for (; bits > 0; bits -= 32)
        vec_push(&words, next_word(as_object(args[0])) >> (bits < 32 ? 32 - bits : 0));
    SCRATCH(z);
    mpz_import(z, words.count, -1, sizeof(uint32_t), 0, 0, words.items);
    vec_free(&words);
    return int_from_big(z);
}

static Value twister_getstate(const Value *args) {
    const Twister *twister = as_object(args[0]);
    Tuple *state = tuple_blank(WORDS + 1);
    for (int i = 0; i <= WORDS; i++)
        state->items[i] = int_of(i < WORDS ? twister->state[i] : twister->used);
    return value_of(state);
}

static Value twister_setstate(const Value *args) {
    if (!is_tuple(args[1]))
        return raise_error(&TypeError, "state vector must be a tuple");
    const Tuple *state = as_tuple(args[1]);
    if (state->length != WORDS + 1)
        return raise_error(&ValueError, "state vector is the wrong size");
    int64_t words[WORDS + 1];
    for (int i = 0; i <= WORDS; i++)
        if (!to_int64(state->items[i], &words[i]))
            return NULL_VALUE;
    if (words[WORDS] < 0 || words[WORDS] > WORDS)
        return raise_error(&ValueError, "invalid state");
    Twister *twister = as_object(args[0]);
    for (int i = 0; i < WORDS; i++)
        twister->state[i] = (uint32_t)words[i];
    twister->used = (uint32_t)words[WORDS];
    return NONE;
}

static const NativeDef twister_methods[] = {
    {"__new__", twister_new, "cls, /, *args, **kwargs"},
    {"seed", twister_seed, "self, n, /"},
    {"random", twister_random, "self, /"},
    {"getrandbits", twister_getrandbits, "self, k, /"},
    {"getstate", twister_getstate, "self, /"},
    {"setstate", twister_setstate, "self, state, /"},
    {0},
};

static Type twister_type = {
    NATIVE_TYPE("Twister", Twister),
    .module = "_random",
    .flags = TYPE_SUBCLASSABLE,
    .methods = twister_methods,
};

void _random_module_init(Value module) {
    module_add_type(module, &twister_type);
}
