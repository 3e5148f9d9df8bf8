// The module `_io`: opening files. lib/io.py reads the mode, and adds the text layer.
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "interp/modules/modules.h"
#include "interp/modules/stream.h"
#include "interp/object/int.h"
#include "interp/object/path.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/vm/vm.h"

static int open_flags(const char *mode, StreamAccess access) {
    int creation = strchr(mode, 'w')   ? O_CREAT | O_TRUNC
                   : strchr(mode, 'x') ? O_CREAT | O_EXCL
                   : strchr(mode, 'a') ? O_CREAT | O_APPEND
                                       : 0;
    return O_CLOEXEC | creation |
           (!access.writable  ? O_RDONLY
            : access.readable ? O_RDWR
                              : O_WRONLY);
}

// Takes over `descriptor`, which may be -1 after a failure. Returns NULL with errno set.
static FILE *file_on(int descriptor, int flags) {
    if (descriptor < 0)
        return NULL;
    struct stat status;
    FILE *file = NULL;
    if (fstat(descriptor, &status) == 0 && S_ISDIR(status.st_mode))
        errno = EISDIR;
    else if (flags & O_APPEND)
        file = fdopen(descriptor, flags & O_RDWR ? "a+" : "a");
    else
        file = fdopen(descriptor, flags & O_RDWR ? "r+" : flags & O_WRONLY ? "w" : "r");
    if (!file) {
        int reason = errno;
        close(descriptor);
        errno = reason;
    }
    return file;
}

static Value io_open_binary(const Value *args) {
    if (!is_str(args[1]))
        return raise_error(&TypeError, "mode must be str, not %s", type_name(args[1]));
    const char *mode = str_text(args[1]);
    StreamAccess access = {strpbrk(mode, "r+"), strpbrk(mode, "wxa+"), .owns_file = true};
    int flags = open_flags(mode, access);
    int64_t buffering, descriptor = -1;
    int keeps_descriptor = truth(args[3]);
    if (keeps_descriptor < 0 || !to_int64(args[2], &buffering))
        return NULL_VALUE;

    OWNED Value path = NULL_VALUE;
    if (is_int(args[0])) {
        if (!to_int64(args[0], &descriptor))
            return NULL_VALUE;
        if (descriptor < 0 || descriptor > INT32_MAX)
            return raise_error(&ValueError, "file descriptor out of range");
        if (keeps_descriptor)
            descriptor = fcntl((int)descriptor, F_DUPFD_CLOEXEC, 0);
    } else {
        path = path_encode(args[0]);
        if (is_null(path))
            return NULL_VALUE;
        descriptor = open(path_text(path), flags, DEFFILEMODE);
    }
    FILE *file = file_on((int)descriptor, flags);
    if (!file)
        return raise_from_errno(is_null(path) ? NULL : path_text(path));
    if (buffering == 0 || buffering == 1)
        setvbuf(file, NULL, buffering ? _IOLBF : _IONBF, 0);
    if (flags & O_APPEND)
        fseeko(file, 0, SEEK_END);
    return binary_stream_new(file, access, args[0], args[1]);
}

// Native, so that a program that opens no file never loads lib/io.py.
static Value io_open(const Value *args) {
    OWNED Value opener = import_attribute("io", "_open");
    return is_null(opener) ? NULL_VALUE : call_unpacked(opener, args[0], args[1]);
}

static const NativeDef functions[] = {
    {"open", io_open, "*args, **kwargs"},
    {"open_binary", io_open_binary, "file, mode, buffering, keep_descriptor, /"},
    {0},
};

void _io_module_init(Value module) {
    module_add_functions(module, functions);
    module_add_type(module, &binary_stream_type);
    module_add_type(module, &standard_stream_type);
}
