#include "interp/object/path.h"

#include "interp/object/bytes.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"

Value path_of(Value path_like) {
    if (is_str(path_like) || is_bytes(path_like))
        return retain(path_like);
    OWNED Value path = call_special(path_like, NAME("__fspath__"), NO_ARGS);
    if (error_pending())
        return NULL_VALUE;
    if (is_null(path))
        return raise_error(&TypeError, "expected str, bytes or os.PathLike object, not %s",
                           type_name(path_like));
    if (!is_str(path) && !is_bytes(path))
        return raise_error(&TypeError, "expected %s.__fspath__() to return str or bytes, not %s",
                           type_name(path_like), type_name(path));
    return take(&path);
}

Value path_encode(Value path_like) {
    OWNED Value path = path_of(path_like);
    if (is_str(path))
        replace(&path, call_method(value_of(&str_type), NAME("encode"),
                                   ARGS(path, NAME("utf-8"), NAME("surrogateescape"))));
    if (is_null(path))
        return NULL_VALUE;
    size_t size;
    const char *bytes = bytes_contents(path, &size);
    return strlen(bytes) == size ? take(&path) : raise_error(&ValueError, "embedded null byte");
}

const char *path_text(Value encoded) {
    return ((const Bytes *)as_object(encoded))->bytes;
}
