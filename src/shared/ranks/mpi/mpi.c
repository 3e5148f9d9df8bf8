// The post between ranks, on MPI.
#include <mpi.h>

#include "interp/base/memory.h"
#include "src/shared/ranks/post.h"

// Open MPI loses memory as it starts and as it stops, so the leak check looks only in between.
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#define LEAK_CHECKER(action) __lsan_##action()
#else
#define LEAK_CHECKER(action)
#endif

// MPI counts in ints.
enum { DATA_TAG = NOTE_KINDS, LARGEST_PIECE = 1 << 30, ROOM_FOR_NOTES = 4 << 20 };

static VEC(MPI_Request) requests;

static void start(int *rank, int *count) {
    static char room[ROOM_FOR_NOTES];
    int provided;
    LEAK_CHECKER(disable);
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    LEAK_CHECKER(enable);
    MPI_Buffer_attach(room, sizeof room);
    MPI_Comm_rank(MPI_COMM_WORLD, rank);
    MPI_Comm_size(MPI_COMM_WORLD, count);
}

static void stop(void) {
    LEAK_CHECKER(do_leak_check);
    MPI_Finalize();
}

static void abort_job(int code) {
    MPI_Abort(MPI_COMM_WORLD, code);
}

static void send_note(int to, NoteKind kind, const void *note, size_t bytes) {
    MPI_Bsend(note, (int)bytes, MPI_BYTE, to, (int)kind, MPI_COMM_WORLD);
}

static bool take_note(int *from, NoteKind kind, void *note) {
    int has_come;
    MPI_Status status;
    MPI_Iprobe(*from == ANY_RANK ? MPI_ANY_SOURCE : *from, (int)kind, MPI_COMM_WORLD, &has_come,
               &status);
    if (!has_come)
        return false;
    *from = status.MPI_SOURCE;
    MPI_Recv(note, MOST_NOTE_BYTES, MPI_BYTE, *from, (int)kind, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return true;
}

static int piece_at(size_t start, size_t bytes) {
    return bytes - start < LARGEST_PIECE ? (int)(bytes - start) : LARGEST_PIECE;
}

static MPI_Request *new_request(void) {
    vec_push(&requests, MPI_REQUEST_NULL);
    return &vec_last(&requests);
}

static void begin_sending(int to, const char *data, size_t bytes) {
    for (size_t start = 0; start < bytes; start += LARGEST_PIECE)
        MPI_Isend(data + start, piece_at(start, bytes), MPI_BYTE, to, DATA_TAG, MPI_COMM_WORLD,
                  new_request());
}

static void begin_receiving(int from, char *data, size_t bytes) {
    for (size_t start = 0; start < bytes; start += LARGEST_PIECE)
        MPI_Irecv(data + start, piece_at(start, bytes), MPI_BYTE, from, DATA_TAG, MPI_COMM_WORLD,
                  new_request());
}

static bool is_idle(void) {
    int is_done;
    MPI_Testall((int)requests.count, requests.items, &is_done, MPI_STATUSES_IGNORE);
    requests.count = is_done ? 0 : requests.count;
    return is_done;
}

__attribute__((visibility("default"))) const Post sotto_post = {
    start, stop, abort_job, send_note, take_note, begin_sending, begin_receiving, is_idle};
