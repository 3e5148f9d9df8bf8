#include "src/shared/workers.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "interp/base/exit_code.h"
#include "interp/object/interrupt.h"
#include "src/shared/formats/terminal.h"
#include "src/shared/progress.h"

enum { OUTPUT_KEPT = 16384, TICK_MILLISECONDS = 100 };

// A worker is sent a job's index. It answers with messages: each is a header and then its text.
typedef struct {
    enum { MESSAGE_STAGE, MESSAGE_RESULT, MESSAGE_LAST_RESULT } kind;
    uint32_t size;
} Header;

// While a worker has a process, it has a job.
typedef struct {
    pid_t pid;
    int channel, printed; // the caller's ends of the socket, and of stdout and stderr
    size_t job;
    double deadline;
    bool has_begun; // its present job
    bool is_veteran;
    Buffer inbox, stage, output;
} Worker;

typedef struct {
    const Jobs *jobs;
    Worker *workers;
    size_t worker_count, next_job;
    Progress progress;
    PoolEnding ending;
} Pool;

// In a worker

static int own_channel = -1;

static void send_all(const void *bytes, size_t size) {
    for (const char *next = bytes; size;) {
        ssize_t sent = send(own_channel, next, size, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            _exit(EXIT_NO_VERDICT);
        next += sent > 0 ? sent : 0;
        size -= sent > 0 ? sent : 0;
    }
}

static void send_message(int kind, const char *text, size_t size) {
    send_all(&(Header){kind, (uint32_t)size}, sizeof(Header));
    send_all(text, size);
}

void worker_stage(const char *stage) {
    if (own_channel >= 0)
        send_message(MESSAGE_STAGE, stage, strlen(stage));
}

static _Noreturn void serve(const Jobs *jobs) {
    Buffer result = {0};
    size_t index;
    bool goes_on = true;
    while (goes_on && recv(own_channel, &index, sizeof index, MSG_WAITALL) == sizeof index) {
        worker_stage("");
        result.count = 0;
        goes_on = jobs->work(jobs->context, index, &result);
        fflush(NULL);
        send_message(goes_on ? MESSAGE_RESULT : MESSAGE_LAST_RESULT, result.items, result.count);
    }
    _exit(EXIT_PASSED);
}

static _Noreturn void become_worker(const Pool *pool, pid_t parent, int channel, int printed) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(EXIT_NO_VERDICT);
    // Ctrl-C reaches the whole process group, and must not look like the fault of a job.
    signal(SIGINT, SIG_IGN);
    for (size_t i = 0; i < pool->worker_count; i++)
        if (pool->workers[i].pid) {
            close(pool->workers[i].channel);
            close(pool->workers[i].printed);
        }
    dup2(printed, STDOUT_FILENO);
    dup2(printed, STDERR_FILENO);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    own_channel = channel;
    serve(pool->jobs);
}

// In the caller

static bool start(Pool *pool, Worker *worker) {
    int channel[2] = {-1, -1}, printed[2] = {-1, -1};
    pid_t parent = getpid(), pid = -1;
    fflush(NULL);
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) == 0 &&
        pipe2(printed, O_CLOEXEC) == 0)
        pid = fork();
    int error = errno;
    worker->pid = pid ? pid : getpid();
    worker->channel = channel[0];
    worker->printed = printed[0];
    worker->is_veteran = false;
    if (pid == 0)
        become_worker(pool, parent, channel[1], printed[1]);
    close(channel[1]);
    close(printed[1]);
    if (pid < 0) {
        close(channel[0]);
        close(printed[0]);
        worker->pid = 0;
        pool->ending = POOL_FAILED;
        progress_hide(&pool->progress);
        return complain("cannot start a worker: %s", strerror(error));
    }
    fcntl(worker->channel, F_SETFL, O_NONBLOCK);
    fcntl(worker->printed, F_SETFL, O_NONBLOCK);
    return true;
}

// Reads as much as a pipe can hold. Returns false once the other end has closed.
static bool take(int descriptor, Buffer *into) {
    char block[65536];
    ssize_t count = read(descriptor, block, sizeof block);
    if (count > 0)
        buffer_add(into, block, (size_t)count);
    return count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR));
}

static void drop_front(Buffer *buffer, size_t count) {
    buffer->count -= count;
    memmove(buffer->items, buffer->items + count, buffer->count);
}

static void take_output(Worker *worker) {
    take(worker->printed, &worker->output);
    if (worker->output.count > OUTPUT_KEPT)
        drop_front(&worker->output, worker->output.count - OUTPUT_KEPT);
}

// Returns the status that the process ended with. One that was ending already keeps its own.
static int stop(Worker *worker) {
    int status = 0;
    kill(worker->pid, SIGKILL);
    while (waitpid(worker->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    take_output(worker);
    close(worker->channel);
    close(worker->printed);
    worker->pid = 0;
    return status;
}

static void assign(Pool *pool, Worker *worker, size_t job) {
    if (!worker->pid && !start(pool, worker))
        return;
    worker->job = job;
    worker->deadline = seconds_now() + pool->jobs->timeout;
    worker->has_begun = false;
    worker->inbox.count = worker->stage.count = worker->output.count = 0;
    // If the worker has died, the next poll says so.
    send(worker->channel, &job, sizeof job, MSG_NOSIGNAL);
}

static void assign_next(Pool *pool, Worker *worker) {
    if (pool->ending == POOL_FINISHED && pool->next_job < pool->jobs->count)
        assign(pool, worker, pool->next_job++);
    else if (worker->pid)
        stop(worker);
}

static void conclude_job(Pool *pool, Worker *worker, JobOutcome outcome) {
    outcome.index = worker->job;
    outcome.stage = buffer_text(&worker->stage);
    outcome.output = buffer_text(&worker->output);
    progress_hide(&pool->progress);
    pool->progress.done++;
    if (!pool->jobs->collect(pool->jobs->context, &outcome))
        pool->ending = POOL_STOPPED;
    assign_next(pool, worker);
}

// Consumes `cause`.
static void lose_job(Pool *pool, Worker *worker, JobEnding ending, char *cause) {
    conclude_job(pool, worker, (JobOutcome){.ending = ending, .result = "", .cause = cause});
    free(cause);
}

static void on_death(Pool *pool, Worker *worker) {
    int status = stop(worker);
    if (worker->is_veteran && !worker->has_begun) // it died between jobs, so neither is to blame
        assign(pool, worker, worker->job);
    else if (WIFSIGNALED(status))
        lose_job(
            pool, worker, JOB_CRASHED,
            xformat("killed by signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status))));
    else
        lose_job(pool, worker, JOB_CRASHED, xformat("exited with %d", WEXITSTATUS(status)));
}

// Acts on each whole message in the inbox. Returns whether that ended the job.
static bool read_messages(Pool *pool, Worker *worker) {
    Header header;
    while (worker->inbox.count >= sizeof header) {
        memcpy(&header, worker->inbox.items, sizeof header);
        if (worker->inbox.count - sizeof header < header.size)
            break;
        const char *text = buffer_text(&worker->inbox) + sizeof header;
        if (header.kind != MESSAGE_STAGE) {
            worker->is_veteran = true;
            take_output(worker);
            if (header.kind == MESSAGE_LAST_RESULT)
                stop(worker);
            conclude_job(pool, worker,
                         (JobOutcome){.result = text, .result_size = header.size, .cause = ""});
            return true;
        }
        worker->has_begun = true;
        worker->stage.count = 0;
        buffer_add(&worker->stage, text, header.size);
        drop_front(&worker->inbox, sizeof header + header.size);
    }
    return false;
}

static void attend(Pool *pool, Worker *worker) {
    take_output(worker);
    bool is_alive = take(worker->channel, &worker->inbox);
    if (read_messages(pool, worker))
        return;
    if (!is_alive) {
        on_death(pool, worker);
    } else if (pool->jobs->timeout > 0 && seconds_now() > worker->deadline) {
        stop(worker);
        lose_job(pool, worker, JOB_TIMED_OUT, xformat("no answer in %g s", pool->jobs->timeout));
    }
}

// Waits until a worker has something to say, or for a tick. Returns false if no worker is left.
static bool await_workers(const Pool *pool) {
    VEC(struct pollfd) watched = {0};
    for (size_t i = 0; i < pool->worker_count; i++)
        if (pool->workers[i].pid) {
            vec_push(&watched, (struct pollfd){pool->workers[i].channel, POLLIN});
            vec_push(&watched, (struct pollfd){pool->workers[i].printed, POLLIN});
        }
    bool is_any_left = watched.count > 0;
    if (is_any_left)
        poll(watched.items, watched.count, TICK_MILLISECONDS);
    vec_free(&watched);
    return is_any_left;
}

static size_t count_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}

PoolEnding workers_run(const Jobs *jobs) {
    Pool pool = {jobs, .worker_count = jobs->workers > 0 ? (size_t)jobs->workers : count_cores(),
                 .progress = {.total = jobs->count, .start = seconds_now()}};
    pool.workers = xcalloc(pool.worker_count, sizeof(Worker));
    for (size_t i = 0; i < pool.worker_count; i++)
        assign_next(&pool, &pool.workers[i]);
    while (pool.ending == POOL_FINISHED && await_workers(&pool)) {
        if (interrupt_requested & INTERRUPT_KEYBOARD) {
            interrupt_requested = 0;
            pool.ending = POOL_INTERRUPTED;
        }
        for (size_t i = 0; i < pool.worker_count && pool.ending == POOL_FINISHED; i++)
            if (pool.workers[i].pid)
                attend(&pool, &pool.workers[i]);
        progress_show(&pool.progress);
    }
    progress_hide(&pool.progress);
    for (Worker *worker = pool.workers; worker < pool.workers + pool.worker_count; worker++) {
        if (worker->pid)
            stop(worker);
        vec_free(&worker->inbox);
        vec_free(&worker->stage);
        vec_free(&worker->output);
    }
    free(pool.workers);
    return pool.ending;
}
