#include "src/frameworks/common/storing.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "interp/object/bytes.h"
#include "interp/object/int.h"
#include "interp/object/module.h"
#include "interp/object/path.h"
#include "interp/object/protocol.h"
#include "interp/object/tuple.h"
#include "interp/tensor/bindings/bindings.h"

// The descriptor of a new file in `folder`, with the owner and permissions of `target` if that
// exists. Where the file system allows, it has no name, and so ends with the process. Elsewhere it
// is called `spare`.
static Value open_draft(const Value *args) {
    OWNED Value folder = path_encode(args[0]);
    OWNED Value spare = is_null(folder) ? NULL_VALUE : path_encode(args[1]);
    OWNED Value target = is_null(spare) ? NULL_VALUE : path_encode(args[2]);
    if (is_null(target))
        return NULL_VALUE;
    struct stat old;
    bool replaces = stat(path_text(target), &old) == 0;
    if (replaces ? access(path_text(target), W_OK) != 0 : errno != ENOENT)
        return raise_from_errno(path_text(target));
    int flags = O_WRONLY | O_CLOEXEC, draft = -1;
    mode_t mode = replaces ? S_IRUSR | S_IWUSR : DEFFILEMODE;
    if (access("/proc/self/fd", F_OK) == 0)
        draft = open(path_text(folder), flags | O_TMPFILE, mode);
    if (draft < 0)
        draft = open(path_text(spare), flags | O_CREAT | O_EXCL, mode);
    if (draft < 0)
        return raise_from_errno(path_text(target));
    if (replaces) { // Only root may give a file away, and some file systems have no modes.
        bool keeps_group =
            fchown(draft, old.st_uid, old.st_gid) == 0 || fchown(draft, (uid_t)-1, old.st_gid) == 0;
        fchmod(draft, old.st_mode & (keeps_group ? ACCESSPERMS : S_IRWXU | S_IRWXO));
    }
    return int_of(draft);
}

// Puts the draft on the disk, and then in the place of `target`. Only a name can be renamed.
static Value publish_draft(const Value *args) {
    int64_t draft;
    OWNED Value spare = to_int64(args[0], &draft) ? path_encode(args[1]) : NULL_VALUE;
    OWNED Value target = is_null(spare) ? NULL_VALUE : path_encode(args[2]);
    if (is_null(target))
        return NULL_VALUE;
    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", (int)draft);
    bool ok = (fsync((int)draft) == 0 || errno == EINVAL) &&
              (access(path_text(spare), F_OK) == 0 ||
               linkat(AT_FDCWD, link, AT_FDCWD, path_text(spare), AT_SYMLINK_FOLLOW) == 0) &&
              rename(path_text(spare), path_text(target)) == 0;
    return ok ? NONE : raise_from_errno(path_text(target));
}

// Zip's checksum. Row k has what a byte adds once k more have followed it, so a step takes eight.
static Value checksum(const Value *args) {
    static uint32_t rows[8][256];
    for (uint32_t byte = rows[7][255] ? 256 : 0; byte < 256; byte++)
        for (uint32_t bit = 0, sum = byte; bit < 64; bit++)
            rows[bit / 8][byte] = sum = sum >> 1 ^ (sum & 1 ? 0xEDB88320 : 0);
    int64_t before;
    if (!is_bytes_like(args[0]))
        return raise_error(&TypeError, "crc32: expected bytes, not %s", type_name(args[0]));
    if (!to_int64(args[1], &before))
        return NULL_VALUE;
    size_t size, at = 0;
    const char *bytes = bytes_contents(args[0], &size);
    uint32_t sum = ~(uint32_t)before;
    for (uint64_t word; at + sizeof word <= size; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        word ^= sum;
        sum = 0;
        for (int k = 0; k < 8; k++)
            sum ^= rows[7 - k][word >> 8 * k & 0xFF];
    }
    for (; at < size; at++)
        sum = sum >> 8 ^ rows[0][(sum ^ (uint8_t)bytes[at]) & 0xFF];
    return int_of((uint32_t)~sum);
}

// Protocol 2 of pickle writes each byte as a character, in UTF-8. Which take two is as good as
// random in a tensor, so these loops have no branch, and are several times as fast as the codecs.
static Value widened(const Value *args) {
    if (!is_bytes(args[0]))
        return raise_error(&TypeError, "widened: expected bytes, not %s", type_name(args[0]));
    size_t size, count = 0;
    const uint8_t *bytes = (const uint8_t *)bytes_contents(args[0], &size);
    uint8_t *text = xcalloc(2 * size + 1, 1);
    for (size_t at = 0; at < size; at++) {
        unsigned byte = bytes[at], is_wide = byte >> 7;
        text[count] = 0xC0 | byte >> 6;
        text[count + is_wide] = byte & ~(is_wide << 6);
        count += 1 + is_wide;
    }
    Value result = bytes_new((const char *)text, count);
    free(text);
    return result;
}

static Value narrowed(const Value *args) {
    if (!is_bytes(args[0]))
        return raise_error(&TypeError, "narrowed: expected bytes, not %s", type_name(args[0]));
    size_t size, count = 0;
    const uint8_t *text = (const uint8_t *)bytes_contents(args[0], &size);
    uint8_t *bytes = xcalloc(size + 1, 1);
    unsigned lead = 0, is_wrong = 0; // `lead` is the last byte, if that began a pair
    for (size_t at = 0; at < size; at++) {
        unsigned byte = text[at], is_lead = byte >> 1 == 0xC2 >> 1;
        is_wrong |= (byte >> 7 & ~is_lead) ^ lead >> 7;
        is_wrong |= byte >> 6 & lead >> 7;
        bytes[count] = byte | lead << 6;
        count += 1 - is_lead;
        lead = byte & -is_lead;
    }
    Value result = is_wrong || lead ? raise_error(&ValueError, "its text does not spell bytes")
                                    : bytes_new((const char *)bytes, count);
    free(bytes);
    return result;
}

// A trace breaks here once, and so does not follow the function through the bytes of a file.
static Value access_file(const Value *args) {
    const Tuple *given = as_tuple(args[1]);
    return call(args[0], (Args){given->items, given->length});
}

// All of a tensor's storage, as one axis.
static Value whole_of(const Value *args) {
    const Tensor *tensor = to_tensor_argument("saving", args[0]);
    return tensor ? tensor_result(tensor_whole(tensor->storage, tensor->dtype)) : NULL_VALUE;
}

static const NativeDef functions[] = {
    {"access_file", access_file, "function, /, *args"},
    {"whole_of", whole_of, "x, /"},
    {"open_draft", open_draft, "folder, spare, target, /"},
    {"publish_draft", publish_draft, "draft, spare, target, /"},
    {"widened", widened, "data, /"},
    {"narrowed", narrowed, "text, /"},
    {"crc32", checksum, "data, before, /"},
    {0},
};

void storing_module_init(Value module) {
    module_add_functions(module, functions);
}
