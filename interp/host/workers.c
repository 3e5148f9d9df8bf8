// The module `_workers`: forked copies of the program, and a channel to each. A worker ends with
// the program, and leaves Ctrl-C to it.
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "interp/host/module.h"
#include "interp/host/process.h"
#include "interp/host/wire.h"
#include "interp/object/exception.h"
#include "interp/object/hooks.h"
#include "interp/object/module.h"
#include "interp/object/tuple.h"

enum { POLL_MILLISECONDS = 100 };

bool is_programs_worker;
static Value caught_gap;

// The command would have counted it, had it not been caught here.
static void keep_gap(Value exception) {
    if (is_null(caught_gap) && exception_is_unsupported(exception) &&
        !is_a(exception, &ImportError) && exception_position(exception).file)
        caught_gap = retain(exception);
}

static Value take_gap(const Value *args) {
    return is_null(caught_gap) ? NONE : take(&caught_gap);
}

// The other side's process, which is 0 in the worker, and the channel to it.
static Value start(const Value *args) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return raise_from_errno(NULL);
    fflush(stdout);
    pid_t pid = process_fork();
    Value result = pid < 0 ? raise_from_errno(NULL) : TUPLE(int_of(pid), int_of(ends[pid == 0]));
    close(ends[pid != 0]);
    if (pid < 0)
        close(ends[0]);
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        signal(SIGINT, SIG_IGN);
        is_programs_worker = true;
        program_hooks.catching = program_hooks.catching ? keep_gap : NULL;
    }
    return result;
}

// That the other side has gone shows in the next `receive`.
static Value send_message(const Value *args) {
    Buffer data = {0};
    buffer_repeat(&data, 0, sizeof(uint64_t));
    wire_write(&data, args[1]);
    uint64_t size = data.count - sizeof size;
    memcpy(data.items, &size, sizeof size);
    fflush(stdout);
    for (size_t done = 0; done < data.count;) {
        ssize_t sent = send((int)args[0].raw.i, data.items + done, data.count - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            break;
        done += sent > 0 ? (size_t)sent : 0;
    }
    vec_free(&data);
    return NONE;
}

static bool receive_all(int channel, char *bytes, size_t size) {
    while (size && check_interrupt()) {
        if (poll(&(struct pollfd){channel, POLLIN}, 1, POLL_MILLISECONDS) <= 0)
            continue;
        ssize_t got = recv(channel, bytes, size, 0);
        if (got == 0 || (got < 0 && errno != EINTR))
            return false;
        bytes += got > 0 ? got : 0;
        size -= got > 0 ? (size_t)got : 0;
    }
    return !size;
}

// None if the other side has gone.
static Value receive_message(const Value *args) {
    int channel = (int)args[0].raw.i;
    uint64_t size;
    char *bytes = receive_all(channel, (char *)&size, sizeof size) ? xmalloc(size) : NULL;
    Value message =
        bytes && receive_all(channel, bytes, size) ? wire_read(bytes, size) : NULL_VALUE;
    free(bytes);
    return is_null(message) && !error_pending() ? NONE : message;
}

static Value stop(const Value *args) {
    pid_t pid = (pid_t)args[0].raw.i;
    if (args[0].tag != TAG_INT || pid <= 0 ||
        waitid(P_PID, (id_t)pid, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) != 0)
        return raise_error(&ValueError, "that is no worker of this process");
    kill(pid, SIGKILL);
    while (waitpid(pid, NULL, 0) < 0 && errno == EINTR) {
    }
    close((int)args[1].raw.i);
    return NONE;
}

// Exit functions and finalizers are the program's to run.
static Value leave(const Value *args) {
    fflush(stdout);
    _exit(EXIT_SUCCESS);
}

void workers_module_init(Value module) {
    static const NativeDef functions[] = {
        {"start", start, ""},
        {"send", send_message, "channel, message, /"},
        {"receive", receive_message, "channel, /"},
        {"stop", stop, "process, channel, /"},
        {"leave", leave, ""},
        {"take_gap", take_gap, ""},
        {0},
    };
    module_add_functions(module, functions);
}
