#include "interp/host/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "interp/host/descriptors.h"
#include "interp/host/wire.h"
#include "interp/object/error.h"
#include "interp/tensor/shared.h"

enum { OLDEST_MINOR = 10, POLL_MILLISECONDS = 100, SECONDS_TO_START = 60, EXEC_FAILED = 127 };

// It says which Python it is in a way that any can, and then reads its real program.
static const char bootstrap[] = "import sys\n"
                                "if sys.path[0] == '': del sys.path[0]\n"
                                "import marshal, os\n"
                                "channel = os.fdopen(os.dup(int(sys.argv[1])), 'rb')\n"
                                "os.write(channel.fileno(), bytearray(sys.version_info[:2]))\n"
                                "if channel.read(8):\n"
                                "    sources = dict(marshal.load(channel))\n"
                                "    channel.close()\n"
                                "    path = '_bridge/in_host/boot.py'\n"
                                "    exec(compile(sources[path], '<sotto>/' + path, 'exec'))\n";

char *host_failure;
const char *process_errand;

static struct {
    char *python, *absence;
    const char *origin; // of that name, if it is the user's
    pid_t pid, parent;
    int channel;
    bool is_copy;                    // then it is a child of the original, and not of Sotto
    bool has_program;                // which the first message is
    volatile char *interrupt_is_due; // in memory that the host has too
} host;

static bool is_executable(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

// The caller frees it.
static char *search_path(const char *name) {
    char *folders = xstrdup(getenv("PATH") ?: ""), *found = NULL;
    for (char *rest = folders; rest && !found;) {
        const char *folder = strsep(&rest, ":");
        found = xformat("%s/%s", folder, name);
        if (!*folder || !is_executable(found)) {
            free(found);
            found = NULL;
        }
    }
    free(folders);
    return found;
}

static void choose_default(void) {
    static const char *const variables[] = {"VIRTUAL_ENV", "CONDA_PREFIX"};
    for (size_t i = 0; i < COUNT_OF(variables) && !host.python; i++) {
        const char *prefix = getenv(variables[i]);
        host.origin = prefix && *prefix ? variables[i] : NULL;
        host.python = host.origin ? xformat("%s/bin/python", prefix) : NULL;
    }
    host.python = host.python ?: search_path("python3");
}

// Sharing the file system's state gives both processes one working folder and one umask.
static pid_t spawn(int channel, int memory) {
    char numbers[2][16];
    snprintf(numbers[0], sizeof *numbers, "%d", channel);
    snprintf(numbers[1], sizeof *numbers, "%d", memory);
    char *words[] = {host.python, "-c", (char *)bootstrap, numbers[0], numbers[1], NULL};
    sigset_t interrupt;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);

    pid_t pid = (pid_t)syscall(SYS_clone, CLONE_FS | SIGCHLD, NULL, NULL, NULL, 0);
    if (pid != 0)
        return pid;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigprocmask(SIG_BLOCK, &interrupt, NULL);
    fcntl(channel, F_SETFD, 0);
    fcntl(memory, F_SETFD, 0);
    execv(host.python, words);
    _exit(EXEC_FAILED);
}

// How it ended, or NULL if that was well. The caller frees it.
static char *reap(void) {
    int status = 0;
    while (waitpid(host.pid, &status, 0) < 0 && errno == EINTR) {
    }
    close(host.channel);
    host.pid = 0;
    if (WIFSIGNALED(status))
        return xformat("was killed by SIG%s (%s)", sigabbrev_np(WTERMSIG(status)),
                       strsignal(WTERMSIG(status)));
    return WEXITSTATUS(status) ? xformat("exited with code %d", WEXITSTATUS(status)) : NULL;
}

static bool is_readable(int milliseconds) {
    return poll(&(struct pollfd){host.channel, POLLIN}, 1, milliseconds) > 0;
}

// What is wrong with it, or NULL. The caller frees it.
static char *launch(void) {
    int ends[2], memory = shared_memory_open();
    if (!is_executable(host.python))
        return xformat("cannot be run: %s", strerror(access(host.python, X_OK) ? errno : EISDIR));
    if (memory < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return xformat("cannot be started: %s", strerror(errno));
    host.interrupt_is_due = shared_memory_flags();
    host.channel = ends[0];
    host.parent = getpid();
    pid_t pid = spawn(ends[1], memory);
    close(ends[1]);
    if (pid < 0)
        return xformat("cannot be started: %s", strerror(errno));
    host.pid = pid;

    unsigned char version[2] = {0};
    int waits = SECONDS_TO_START * 1000 / POLL_MILLISECONDS;
    while (waits && !is_readable(POLL_MILLISECONDS) && !(interrupt_requested & INTERRUPT_KEYBOARD))
        waits--;
    bool has_answered = recv(host.channel, version, sizeof version, MSG_DONTWAIT) == sizeof version;
    if (has_answered && version[0] == 3 && version[1] >= OLDEST_MINOR)
        return NULL;
    kill(host.pid, SIGKILL);
    free(reap());
    return has_answered ? xformat("is Python %d.%d, and Sotto needs 3.%d or later", version[0],
                                  version[1], OLDEST_MINOR)
                        : xstrdup("does not start as a Python does");
}

static int raise_failure(void) {
    fail(&BaseException, "%s", host_failure);
    return -1;
}

int process_start(void) {
    if (host_failure)
        return raise_failure();
    if (host.pid && host.parent != getpid() && !host.absence)
        host.absence = xstrdup("this is a worker process");
    if (host.pid || host.absence)
        return !host.absence;
    char *problem = host_python() ? launch() : NULL;
    if (problem && !check_interrupt()) {
        free(problem);
        return -1;
    }
    if (problem && host.origin)
        host_failure = xformat("%s (from %s) %s", host.python, host.origin, problem);
    else if (problem)
        host.absence = xformat("%s %s", host.python, problem);
    else if (!host.python)
        host.absence = xstrdup("no Python was found");
    free(problem);
    return host_failure ? raise_failure() : !host.absence;
}

bool host_choose(const char *python) {
    char *in_environment = xformat("%s/bin/python", python);
    host.origin = "--python";
    host.python = is_executable(in_environment) ? xstrdup(in_environment)
                  : strchr(python, '/')         ? NULL
                                                : search_path(python);
    host.python = host.python ?: xstrdup(python);
    free(in_environment);
    if (process_start() <= 0)
        return false;
    // It is started again on first use, with the streams and in the process that are current then.
    kill(host.pid, SIGKILL);
    free(reap());
    return true;
}

const char *host_python(void) {
    if (!host.python)
        choose_default();
    return host.python;
}

const char *process_absence(void) {
    return host.absence;
}

bool process_is_running(void) {
    return host.pid && host.parent == getpid();
}

static void pass_on_interrupt(void) {
    if (!(interrupt_requested & INTERRUPT_KEYBOARD))
        return;
    kill(host.pid, *host.interrupt_is_due ? SIGKILL : (*host.interrupt_is_due = 1, SIGINT));
    interrupt_requested &= ~INTERRUPT_KEYBOARD;
}

static bool send_all(const char *bytes, size_t size) {
    while (size) {
        ssize_t sent = send(host.channel, bytes, size, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        bytes += sent > 0 ? sent : 0;
        size -= sent > 0 ? (size_t)sent : 0;
    }
    return true;
}

// A process that the host has forked keeps the channel open, so silence proves nothing.
static bool has_ended(void) {
    if (host.is_copy)
        return kill(host.pid, 0) != 0;
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)host.pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

static bool receive_all(char *bytes, size_t size) {
    while (size) {
        pass_on_interrupt();
        if (!is_readable(POLL_MILLISECONDS)) {
            if (has_ended())
                return false;
            continue;
        }
        ssize_t got = recv(host.channel, bytes, size, 0);
        if (got == 0 || (got < 0 && errno != EINTR))
            return false;
        bytes += got > 0 ? got : 0;
        size -= got > 0 ? (size_t)got : 0;
    }
    return true;
}

static bool transact(Buffer *data) {
    if (host.has_program && !descriptors_send(host.channel))
        return false;
    host.has_program = true;
    uint64_t size = data->count - sizeof size;
    memcpy(data->items, &size, sizeof size);
    fflush(stdout);
    if (!send_all(data->items, data->count) || !receive_all((char *)&size, sizeof size))
        return false;
    vec_reserve(data, size);
    data->count = size;
    return receive_all(data->items, size);
}

Value process_exchange(Value message) {
    if (process_start() <= 0)
        return error_pending() ? NULL_VALUE : raise_error(&RuntimeError, "%s", host.absence);
    Buffer data = {0};
    buffer_repeat(&data, 0, sizeof(uint64_t));
    wire_write(&data, message);
    Value reply = transact(&data) ? wire_read(data.items, data.count) : NULL_VALUE;
    vec_free(&data);

    bool was_interrupted = *host.interrupt_is_due;
    *host.interrupt_is_due = 0;
    interrupt_requested |= was_interrupted ? INTERRUPT_KEYBOARD : 0;
    if (!is_null(reply))
        return reply;
    for (int waits = 10; waits && !has_ended(); waits--)
        poll(NULL, 0, POLL_MILLISECONDS);
    kill(host.pid, SIGKILL);
    char *ending = reap();
    if (was_interrupted)
        host.absence = xstrdup("Ctrl-C has ended it");
    else
        host_failure = xformat("%s %s in `%s`", host.python, ending ?: "exited",
                               process_errand ?: "starting up");
    free(ending);
    interrupt_requested &= ~INTERRUPT_KEYBOARD;
    return was_interrupted ? raise_with(&KeyboardInterrupt, NULL_VALUE)
                           : (raise_failure(), NULL_VALUE);
}

// The host waits for a message, so its state matches Sotto's. Returns the copy's channel, or -1.
static int copy_host(int memory, int64_t *pid) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return -1;
    int64_t words[] = {MARK_FORK, host_share_descriptor(ends[1]), host_share_descriptor(memory)};
    bool ok = words[1] >= 0 && words[2] >= 0 && descriptors_send(host.channel) &&
              send_all((const char *)words, sizeof words);
    close(ends[1]);
    for (int i = 1; i <= 2; i++)
        if (words[i] >= 0)
            host_close_descriptor((int)words[i]);
    if (ok && recv(ends[0], pid, sizeof *pid, MSG_WAITALL) == sizeof *pid && *pid > 0)
        return ends[0];
    close(ends[0]);
    errno = EAGAIN;
    return -1;
}

pid_t process_fork(void) {
    if (!process_is_running())
        return fork();
    int64_t copy = 0;
    int memory = shared_memory_copy(), channel = memory < 0 ? -1 : copy_host(memory, &copy);
    pid_t pid = channel < 0 ? -1 : fork();
    if (pid != 0) {
        int reason = errno;
        if (channel >= 0)
            close(channel);
        if (memory >= 0)
            close(memory);
        errno = reason;
        return pid;
    }
    if (!shared_memory_switch(memory))
        _exit(EXIT_FAILURE);
    close(host.channel);
    host.channel = channel;
    host.pid = (pid_t)copy;
    host.parent = getpid();
    host.is_copy = true;
    return 0;
}

void host_stop(void) {
    if (!process_is_running())
        return;
    shutdown(host.channel, SHUT_WR);
    char *ending = reap();
    if (ending && !host_failure)
        host_failure = xformat("%s %s as it ended", host.python, ending);
    host.absence = xstrdup("the program has ended");
    free(ending);
}
