#include "interp/host/descriptors.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "interp/host/host.h"

// A number to open, or its negation to close.
static VEC(int64_t) news;

int host_share_descriptor(int descriptor) {
    int shared = fcntl(descriptor, F_DUPFD_CLOEXEC, LOWEST_SHARED_DESCRIPTOR);
    if (shared >= 0)
        vec_push(&news, shared);
    return shared;
}

void host_close_descriptor(int shared) {
    close(shared);
    VEC_EACH (number, &news) {
        if (*number == shared) { // the host has not heard of it
            memmove(number, number + 1, (size_t)(&vec_last(&news) - number) * sizeof *number);
            news.count--;
            return;
        }
    }
    vec_push(&news, -shared);
}

// The number follows the mark.
static bool send_one(int channel, int64_t number) {
    int64_t words[2] = {MARK_DESCRIPTOR, number};
    int descriptor = (int)number;
    union {
        struct cmsghdr header;
        char room[CMSG_SPACE(sizeof descriptor)];
    } control = {{CMSG_LEN(sizeof descriptor), SOL_SOCKET, SCM_RIGHTS}};
    memcpy(CMSG_DATA(&control.header), &descriptor, sizeof descriptor);
    struct msghdr message = {.msg_iov = &(struct iovec){words, sizeof words},
                             .msg_iovlen = 1,
                             .msg_control = number > 0 ? &control : NULL,
                             .msg_controllen = number > 0 ? sizeof control : 0};
    return sendmsg(channel, &message, MSG_NOSIGNAL) == sizeof words;
}

bool descriptors_send(int channel) {
    bool is_sent = true;
    VEC_EACH (number, &news)
        is_sent = is_sent && send_one(channel, *number);
    vec_free(&news);
    return is_sent;
}
