// How ranks reach each other. The plug-in in mpi/ provides this, so only a job of several ranks
// loads MPI. Nothing here waits, but for `start` and `stop`. An error of MPI's ends the job.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Each is a channel of its own, on which what one rank sends to another stays in order.
typedef enum { NOTE_TERMS, NOTE_PROBE, NOTE_KINDS } NoteKind;

enum { ANY_RANK = -1, MOST_NOTE_BYTES = 2048 };

typedef struct {
    void (*start)(int *rank, int *count);
    void (*stop)(void);
    void (*abort)(int code);

    // Copies the note.
    void (*send_note)(int to, NoteKind kind, const void *note, size_t bytes);
    // If one has come, fills `note`, which has room for it, and says whose it is.
    bool (*take_note)(int *from, NoteKind kind, void *note);

    // Both ends know the size. The memory is in use until `is_idle` says otherwise.
    void (*begin_sending)(int to, const char *data, size_t bytes);
    void (*begin_receiving)(int from, char *data, size_t bytes);
    bool (*is_idle)(void);
} Post;
