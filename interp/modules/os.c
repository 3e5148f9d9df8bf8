// The module `_os`: the system calls under lib/os.
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "interp/modules/modules.h"
#include "interp/modules/record.h"
#include "interp/object/bytes.h"
#include "interp/object/list.h"
#include "interp/object/path.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"

static Value os_fspath(const Value *args) {
    return path_of(args[0]);
}

static Value on_path(int (*system_call)(const char *), Value path_like) {
    OWNED Value path = path_encode(path_like);
    if (is_null(path))
        return NULL_VALUE;
    return system_call(path_text(path)) == 0 ? NONE : raise_from_errno(path_text(path));
}

static Value os_chdir(const Value *args) {
    return on_path(chdir, args[0]);
}

static Value os_remove(const Value *args) {
    return on_path(unlink, args[0]);
}

static Value os_rmdir(const Value *args) {
    return on_path(rmdir, args[0]);
}

static Value on_two_paths(int (*system_call)(const char *, const char *), const Value *args) {
    OWNED Value from = path_encode(args[0]);
    OWNED Value to = is_null(from) ? NULL_VALUE : path_encode(args[1]);
    if (is_null(to))
        return NULL_VALUE;
    return system_call(path_text(from), path_text(to)) == 0 ? NONE
                                                            : raise_from_errno(path_text(from));
}

static Value os_rename(const Value *args) {
    return on_two_paths(rename, args);
}

static Value os_symlink(const Value *args) {
    return on_two_paths(symlink, args);
}

static Value os_mkdir(const Value *args) {
    int64_t mode = ACCESSPERMS;
    OWNED Value path = path_encode(args[0]);
    if (is_null(path) || (!is_null(args[1]) && !to_int64(args[1], &mode)))
        return NULL_VALUE;
    return mkdir(path_text(path), (mode_t)mode) == 0 ? NONE : raise_from_errno(path_text(path));
}

// Frees `path`, which is NULL after a failure.
static Value take_path(char *path, const char *subject) {
    Value result = path ? str_from_system(path) : raise_from_errno(subject);
    free(path);
    return result;
}

static Value os_getcwd(const Value *args) {
    return take_path(getcwd(NULL, 0), NULL);
}

static Value os_realpath(const Value *args) {
    OWNED Value path = path_encode(args[0]);
    return is_null(path) ? NULL_VALUE : take_path(realpath(path_text(path), NULL), path_text(path));
}

static Value os_readlink(const Value *args) {
    OWNED Value given = path_of(args[0]);
    OWNED Value path = is_null(given) ? NULL_VALUE : path_encode(given);
    char target[PATH_MAX + 1] = {0};
    if (is_null(path))
        return NULL_VALUE;
    if (readlink(path_text(path), target, PATH_MAX) < 0)
        return raise_from_errno(path_text(path));
    return is_str(given) ? str_from_system(target) : bytes_new(target, strlen(target));
}

static Value os_listdir(const Value *args) {
    OWNED Value given = path_of(is_given(args[0]) ? args[0] : NAME("."));
    OWNED Value path = is_null(given) ? NULL_VALUE : path_encode(given);
    if (is_null(path))
        return NULL_VALUE;
    DIR *directory = opendir(path_text(path));
    if (!directory)
        return raise_from_errno(path_text(path));
    Value names = list_new(NULL, 0);
    for (const struct dirent *entry; (entry = readdir(directory));) {
        const char *text = entry->d_name;
        if (!strcmp(text, ".") || !strcmp(text, ".."))
            continue;
        OWNED Value name = is_str(given) ? str_from_system(text) : bytes_new(text, strlen(text));
        list_append(as_object(names), name);
    }
    closedir(directory);
    return names;
}

static const PropertyDef stat_fields[] = {
    RECORD_FIELD("st_mode", 0),
    RECORD_FIELD("st_ino", 1),
    RECORD_FIELD("st_dev", 2),
    RECORD_FIELD("st_nlink", 3),
    RECORD_FIELD("st_uid", 4),
    RECORD_FIELD("st_gid", 5),
    RECORD_FIELD("st_size", 6),
    RECORD_FIELD("st_atime", 10),
    RECORD_FIELD("st_mtime", 11),
    RECORD_FIELD("st_ctime", 12),
    {0},
};

static Type stat_result_type = RECORD_TYPE("os", "stat_result", stat_fields);

static Value seconds(struct timespec time) {
    return float_of((double)time.tv_sec + 1e-9 * (double)time.tv_nsec);
}

static Value status_by(int (*system_call)(const char *, struct stat *), Value path_like) {
    OWNED Value path = path_encode(path_like);
    if (is_null(path))
        return NULL_VALUE;
    struct stat s;
    if (system_call(path_text(path), &s) != 0)
        return raise_from_errno(path_text(path));
    return record_new(&stat_result_type,
                      (const Value[]){int_of(s.st_mode), int_of(s.st_ino), int_of(s.st_dev),
                                      int_of(s.st_nlink), int_of(s.st_uid), int_of(s.st_gid),
                                      int_of(s.st_size), int_of(s.st_atim.tv_sec),
                                      int_of(s.st_mtim.tv_sec), int_of(s.st_ctim.tv_sec),
                                      seconds(s.st_atim), seconds(s.st_mtim), seconds(s.st_ctim)});
}

static Value os_stat(const Value *args) {
    return status_by(stat, args[0]);
}

static Value os_lstat(const Value *args) {
    return status_by(lstat, args[0]);
}

static Value os_getpid(const Value *args) {
    return int_of(getpid());
}

static Value os_cpu_count(const Value *args) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? int_of(count) : NONE;
}

static Value os_strerror(const Value *args) {
    int64_t code;
    return to_int64(args[0], &code) ? str_from_system(strerror((int)code)) : NULL_VALUE;
}

static Value os_urandom(const Value *args) {
    int64_t size;
    if (!to_int64(args[0], &size))
        return NULL_VALUE;
    if (size < 0)
        return raise_error(&ValueError, "negative argument not allowed");
    if (!check_room_for(size, 2))
        return NULL_VALUE;
    Buffer bytes = {0};
    vec_reserve(&bytes, (size_t)size);
    while (bytes.count < (size_t)size) {
        ssize_t count = getrandom(bytes.items + bytes.count, size - bytes.count, 0);
        if (count < 0 && errno != EINTR) {
            raise_from_errno(NULL);
            vec_free(&bytes);
            return NULL_VALUE;
        }
        bytes.count += count > 0 ? count : 0;
    }
    return bytes_from_buffer(&bytes);
}

// Each "NAME=value" that the process has.
static Value os_environment(const Value *args) {
    Value settings = list_new(NULL, 0);
    for (char **text = environ; *text; text++) {
        OWNED Value setting = str_from_system(*text);
        list_append(as_object(settings), setting);
    }
    return settings;
}

static const NativeDef functions[] = {
    {"fspath", os_fspath, "path", PURE},
    {"chdir", os_chdir, "path"},
    {"remove", os_remove, "path"},
    {"rmdir", os_rmdir, "path"},
    {"rename", os_rename, "src, dst"},
    {"symlink", os_symlink, "src, dst"},
    {"mkdir", os_mkdir, "path, mode="},
    {"getcwd", os_getcwd, ""},
    {"realpath", os_realpath, "path"},
    {"readlink", os_readlink, "path"},
    {"listdir", os_listdir, "path="},
    {"stat", os_stat, "path"},
    {"lstat", os_lstat, "path"},
    {"getpid", os_getpid, ""},
    {"cpu_count", os_cpu_count, ""},
    {"strerror", os_strerror, "code, /"},
    {"urandom", os_urandom, "size, /"},
    {"environment", os_environment, ""},
    {0},
};

void _os_module_init(Value module) {
    module_add_functions(module, functions);
}
