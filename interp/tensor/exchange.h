// The one primitive that involves other processes. Every collective is a composite of it.
//
// Each member of a group of ranks gives a tensor with a row for each member, and gets the rows that
// were meant for it, in the members' order. That is its own transpose, and so its own derivative.
//
// An exchange can be neither undone nor done twice. So code that may be run again, as an entry is,
// runs within an *attempt*. What an attempt has received stays in a ledger until the attempt
// stands. If it is given up instead, whoever comes the same way next is served from there.
#pragma once

#include "interp/tensor/base/ops.h"
#include "interp/tensor/tensor.h"

// What the members of an exchange are doing, and who they are. It lasts as long as the process.
typedef struct {
    char *name;
    int *ranks; // ascending
    int count;
} Collective;

typedef struct {
    int rank, count;
    // Moves the rows, provided that each member gives the same `terms`. Otherwise sets `failure`.
    bool (*transport)(const Collective *collective, const char *terms, const char *sent,
                      char *received, size_t row_bytes);
    char *failure; // once this is set, no exchange succeeds
} World;

// Of one rank, unless more have been started.
extern World world;

// `ranks` ascend, and include this one.
Tensor *tensor_exchange(Tensor *rows, const char *name, const int *ranks, int count);

// Nodes and histories know their collective by its number.
const Collective *collective_numbered(int64_t number);
Tensor *exchange_derivative(int64_t number, Tensor *gradient);

// A place in the ledger.
typedef size_t Attempt;

// Attempts nest.
Attempt attempt_begin(void);
void attempt_end(Attempt attempt, bool stands);

// Goes back or forth to a place, within an attempt, and returns the place that it left.
Attempt attempt_go_to(Attempt place);

// How many exchanges have happened that are yet to be served.
size_t exchanges_waiting(void);

// Lends what the `index`th of those received, or gives NULL.
const Storage *exchange_waiting(size_t index);

// Hears that an exchange was served, although it would have sent other elements than it did.
extern void (*unequal_exchange_hook)(const char *name);
