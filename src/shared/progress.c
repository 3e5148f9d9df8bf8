#include "src/shared/progress.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "interp/base/buffer.h"

enum { BAR_WIDTH = 30 };

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void progress_show(Progress *progress) {
    struct winsize window;
    if (progress->total < 2 || ioctl(STDERR_FILENO, TIOCGWINSZ, &window) != 0 ||
        strcmp(getenv("TERM") ?: "", "dumb") == 0)
        return;
    Buffer line = {0};
    size_t filled = progress->done * BAR_WIDTH / progress->total;
    buffer_add_char(&line, '[');
    buffer_repeat(&line, '#', filled);
    buffer_repeat(&line, '.', BAR_WIDTH - filled);
    buffer_printf(&line, "] %zu/%zu", progress->done, progress->total);
    if (progress->done) {
        double pace = (seconds_now() - progress->start) / (double)progress->done;
        long left = (long)(pace * (double)(progress->total - progress->done));
        buffer_printf(&line, ", %ld:%02ld left", left / 60, left % 60);
    }
    // A line that wrapped could not be taken back.
    int width = window.ws_col ? window.ws_col - 1 : (int)line.count;
    fflush(stdout);
    fprintf(stderr, "\r%.*s\033[K", width, buffer_text(&line));
    vec_free(&line);
    progress->is_shown = true;
}

void progress_hide(Progress *progress) {
    if (progress->is_shown)
        fputs("\r\033[K", stderr);
    progress->is_shown = false;
}
