// The module `_random`: the Mersenne Twister, seeded and read as CPython does it, so that a seed
// gives the same numbers here. The distributions are in lib/random.py.
#include "interp/modules/modules.h"
#include "interp/modules/twister.h"
#include "interp/object/cell.h"
#include "interp/object/numbers/numbers.h"

enum { WORDS = TWISTER_WORDS };

typedef struct {
    Object head;
    TwisterState state;
} Twister;

static Cell watcher = {.head = IMMORTAL(&cell_type), .name = "the watcher of random generators"};

// It is called once.
void generator_will_be_used(void) {
    OWNED Value function = retain(cell_get(&watcher));
    if (!is_given(function))
        return;
    cell_set(&watcher, NONE);
    release(call(function, NO_ARGS));
}

static TwisterState *state_of(Value twister) {
    generator_will_be_used();
    return &((Twister *)as_object(twister))->state;
}

// The key is the magnitude of `seed`, in 32-bit words from the lowest.
static void seed_with(Twister *twister, mpz_srcptr seed) {
    VEC(uint32_t) key = {0};
    for (uint32_t k = 0; k < (mpz_sizeinbase(seed, 2) + 31) / 32; k++)
        vec_push(&key, (uint32_t)(mpz_getlimbn(seed, k / 2) >> k % 2 * 32));
    twister_seed_key(&twister->state, key.items, key.count);
    vec_free(&key);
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
    generator_will_be_used();
    seed_with(as_object(args[0]), VIEW(seed));
    return NONE;
}

static Value twister_random(const Value *args) {
    return float_of(twister_unit(state_of(args[0])));
}

static Value twister_getrandbits(const Value *args) {
    int64_t bits;
    if (!to_int64(args[1], &bits) || !check_int_bits((double)bits))
        return NULL_VALUE;
    if (bits < 0)
        return raise_error(&ValueError, "number of bits must be non-negative");
    VEC(uint32_t) words = {0};
    for (; bits > 0; bits -= 32)
        vec_push(&words, twister_next(state_of(args[0])) >> (bits < 32 ? 32 - bits : 0));
    SCRATCH(z);
    mpz_import(z, words.count, -1, sizeof(uint32_t), 0, 0, words.items);
    vec_free(&words);
    return int_from_big(z);
}

static Value twister_getstate(const Value *args) {
    const TwisterState *twister = state_of(args[0]);
    Tuple *state = tuple_blank(WORDS + 1);
    for (int i = 0; i <= WORDS; i++)
        state->items[i] = int_of(i < WORDS ? twister->words[i] : twister->used);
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
    TwisterState *twister = state_of(args[0]);
    for (int i = 0; i < WORDS; i++)
        twister->words[i] = (uint32_t)words[i];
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
    cell_set(&watcher, NONE);
    module_add(module, "watcher", retain(value_of(&watcher)));
}
