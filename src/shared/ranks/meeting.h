// How ranks meet, so that a program at odds with itself gets a message and never hangs.
//
// Before any elements move, each member tells each other one its *terms*: which collective it has
// reached, with what dtype, shape and group. Terms that differ are a failure, and so is a rank that
// has reached its end. Ranks may also wait for each other in a ring, each in another group. So one
// that has waited long sends a probe after whom it waits for, and fails if that comes back to it.
#pragma once

#include "src/shared/formats/json.h"
#include "src/shared/ranks/post.h"

// Fills in the `world`.
void meetings_start(const Post *post);

// Every rank calls this as often as the others, once its program has ended. Rank 0 gets a list with
// what each rank gave, and the others an empty one. It consumes `own`. A rank that `has_failed`
// does not wait long, but gives NULL; then the job has to be ended by force.
json_t *meet_at_end(json_t *own, bool has_failed);
