#include "src/shared/ranks/meeting.h"

#include <sched.h>
#include <time.h>
#include <unistd.h>

#include "interp/tensor/exchange.h"

// In microseconds.
enum { BUSY_WAIT = 1000, LONGEST_NAP = 2000, BEFORE_PROBING = 1000000, BEFORE_GIVING_UP = 6000000 };

// The terms of `meet_at_end`. The size of what the rank has to give follows.
static const char AT_END[] = "\1";

typedef struct {
    uint64_t sent, taken; // terms, so far
    bool has_terms;       // that have come, and have not been taken
    char terms[MOST_NOTE_BYTES];
} Peer;

typedef struct {
    int origin, hops;
    uint64_t meeting; // of the origin
    uint64_t taken;   // by the latest sender, from the rank that it is waiting for
} Probe;

static const Post *post;
static Peer *peers;
static uint64_t meetings;

static int64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000 + time.tv_nsec / 1000;
}

// There may be more ranks than cores, and the one that is awaited needs its turn.
static void give_way(int64_t since) {
    int64_t waited = now() - since;
    if (waited < BUSY_WAIT)
        sched_yield();
    else
        usleep(waited / 16 < LONGEST_NAP ? (useconds_t)(waited / 16) : LONGEST_NAP);
}

static void finish_transfers(void) {
    for (int64_t since = now(); !post->is_idle();)
        give_way(since);
}

static void announce(int to, const char *terms) {
    post->send_note(to, NOTE_TERMS, terms, strlen(terms) + 1);
    peers[to].sent++;
}

static bool has_terms(int from) {
    Peer *peer = &peers[from];
    return peer->has_terms = peer->has_terms || post->take_note(&from, NOTE_TERMS, peer->terms);
}

static void take_terms(int from) {
    peers[from].has_terms = false;
    peers[from].taken++;
}

static bool is_at_end(const char *terms) {
    return *terms == *AT_END;
}

static void send_probe(int to, Probe probe) {
    probe.taken = peers[to].taken;
    if (probe.hops++ < world.count)
        post->send_note(to, NOTE_PROBE, &probe, sizeof probe);
}

// Passes on the probes of the ranks that are still waiting for this one.
static bool has_own_probe_returned(int awaited) {
    Probe probe;
    for (int from = ANY_RANK; post->take_note(&from, NOTE_PROBE, &probe); from = ANY_RANK) {
        if (probe.taken != peers[from].sent)
            continue;
        if (probe.origin == world.rank && probe.meeting == meetings)
            return true;
        if (probe.origin != world.rank)
            send_probe(awaited, probe);
    }
    return false;
}

// Returns what stands in the way, or NULL. The caller frees it.
static char *await_agreement(int from, const char *terms) {
    bool has_probed = false;
    meetings++;
    for (int64_t since = now(); !has_terms(from); give_way(since)) {
        if (now() - since < BEFORE_PROBING)
            continue;
        if (!has_probed)
            send_probe(from, (Probe){world.rank, .meeting = meetings});
        has_probed = true;
        if (has_own_probe_returned(from))
            return xformat("the ranks wait for each other in a ring: rank %d has reached %s, and "
                           "waits for rank %d",
                           world.rank, terms, from);
    }
    const char *theirs = peers[from].terms;
    if (is_at_end(theirs))
        return xformat("rank %d has reached %s, but the program of rank %d has ended", world.rank,
                       terms, from);
    if (strcmp(terms, theirs) != 0)
        return xformat("rank %d has reached %s, but rank %d has reached %s", world.rank, terms,
                       from, theirs);
    take_terms(from);
    return NULL;
}

static bool transport(const Collective *collective, const char *terms, const char *sent,
                      char *received, size_t row_bytes) {
    const int *ranks = collective->ranks;
    for (int i = 0; i < collective->count; i++)
        if (ranks[i] != world.rank)
            announce(ranks[i], terms);
    for (int i = 0; i < collective->count && !world.failure; i++)
        if (ranks[i] != world.rank)
            world.failure = await_agreement(ranks[i], terms);
    for (int i = 0; i < collective->count && !world.failure; i++) {
        post->begin_receiving(ranks[i], received + (size_t)i * row_bytes, row_bytes);
        post->begin_sending(ranks[i], sent + (size_t)i * row_bytes, row_bytes);
    }
    finish_transfers();
    return !world.failure;
}

void meetings_start(const Post *given) {
    post = given;
    post->start(&world.rank, &world.count);
    world.transport = transport;
    peers = xcalloc((size_t)world.count, sizeof *peers);
}

// A rank that has reached a collective instead finds that this one has ended, and so ends too.
static bool await_end(int from, int64_t since, bool has_failed) {
    while (!has_terms(from) || !is_at_end(peers[from].terms)) {
        if (peers[from].has_terms)
            take_terms(from);
        if (has_failed && now() - since > BEFORE_GIVING_UP)
            return false;
        give_way(since);
    }
    take_terms(from);
    return true;
}

static json_t *receive_json(int from) {
    size_t bytes = strtoul(peers[from].terms + 1, NULL, 10);
    char *text = xmalloc(bytes);
    post->begin_receiving(from, text, bytes);
    finish_transfers();
    json_t *json = json_loadb(text, bytes, JSON_ALLOW_NUL, NULL);
    free(text);
    return json;
}

json_t *meet_at_end(json_t *own, bool has_failed) {
    char *text = json_dumps(own, JSON_COMPACT), *terms = xformat("%s%zu", AT_END, strlen(text));
    json_decref(own);
    int64_t since = now();
    bool have_all_ended = true;
    for (int rank = 0; rank < world.count; rank++)
        announce(rank, terms);
    for (int rank = 0; rank < world.count && have_all_ended; rank++)
        have_all_ended = await_end(rank, since, has_failed);
    json_t *all = have_all_ended ? json_array() : NULL;
    if (all)
        post->begin_sending(0, text, strlen(text));
    for (int rank = 0; all && world.rank == 0 && rank < world.count; rank++)
        json_array_append_new(all, receive_json(rank));
    finish_transfers();
    free(terms);
    free(text);
    return all;
}
