// The tape in the user's words: what it loads, what it guards, and why it failed.
//
// Every command gets these words from here. They hold no address, and making them runs none of the
// program's code. Baselines store the names of loads, so a name that changes must still match its
// old spelling in src/check/baseline.c.
#pragma once

#include "capture/tape.h"

// Appends `repr(v)`, which must be native. What exceeds `longest` bytes gives way to `mark`.
void describe_repr(Value v, size_t longest, const char *mark, Buffer *out);

// Lends the name of a function, method, class or module. It is NULL for anything else.
const char *own_name(Value v);

// How a program writes a load: as `name`, `owner.name` or `owner[key]`. Any other instruction has
// only an owner, which is its operand `a`.
typedef struct {
    Ref owner;
    const char *name;
    Value key;        // lent
    bool is_sublayer; // `blocks[0]`, which the tape finds under '0' in a table of `blocks`
} Access;

Access tape_access(const Tape *tape, Ref ref);

// Appends an expression for what `ref` computes, such as `self.blocks[0].training`.
void tape_describe(const Tape *tape, Ref ref, Buffer *out);

// The same with one name for all the members of an object's list: `self.blocks[*].training`.
void tape_describe_family(const Tape *tape, Ref ref, Buffer *out);

// The same for what the dict `dict` holds for `key`, whether or not that was loaded.
void tape_describe_key(const Tape *tape, Ref dict, Value key, Buffer *out);

// Appends what a guard requires, such as `type(x) is Tensor`.
void tape_describe_guard(const Tape *tape, Ref ref, Buffer *out);

// What sort of thing changed, which decides what the user can do about it.
typedef enum {
    MISS_VALUE, // a string, or the like
    MISS_NUMBER,
    MISS_SIZE,
    MISS_FLAG,
    MISS_COMPARISON,
    MISS_TYPE,
    MISS_TENSOR, // anything about one but its sizes
    MISS_STRUCTURE,
    MISS_IDENTITY,
    MISS_ALIAS,
    MISS_KIND_COUNT
} MissKind;

// Why a tape failed: `source` was `was`, and is now `now`. The caller frees the strings.
typedef struct {
    char *source, *was, *now;
    Position position;
    MissKind kind;
    const void *object;        // tells `now` from its like, if that is only a type; never followed
    const struct Entry *entry; // that missed; it lasts while observers are told
    Ref progress;              // the instruction that failed, or else the tape's length
} Miss;

Miss tape_explain(const Tape *tape, Ref failed, const Value *registers);
