// Raising exceptions, and the builtin exception types.
//
// At most one exception is pending, from the moment it is raised until a handler takes it.
// Abandoning a trace looks like a pending exception that matches nothing and cannot be cleared, so
// it unwinds C and Python frames alike without running a handler.
#pragma once

#include "interp/base/limits.h"
#include "interp/object/interrupt.h"
#include "interp/object/type.h"

// X(name, base)
#define EXCEPTION_TYPES(X)                     \
    X(GeneratorExit, BaseException)            \
    X(KeyboardInterrupt, BaseException)        \
    X(SystemExit, BaseException)               \
    X(Exception, BaseException)                \
    X(ArithmeticError, Exception)              \
    X(FloatingPointError, ArithmeticError)     \
    X(OverflowError, ArithmeticError)          \
    X(ZeroDivisionError, ArithmeticError)      \
    X(AssertionError, Exception)               \
    X(AttributeError, Exception)               \
    X(BufferError, Exception)                  \
    X(EOFError, Exception)                     \
    X(ImportError, Exception)                  \
    X(ModuleNotFoundError, ImportError)        \
    X(LookupError, Exception)                  \
    X(IndexError, LookupError)                 \
    X(KeyError, LookupError)                   \
    X(MemoryError, Exception)                  \
    X(NameError, Exception)                    \
    X(UnboundLocalError, NameError)            \
    X(OSError, Exception)                      \
    X(BlockingIOError, OSError)                \
    X(ChildProcessError, OSError)              \
    X(ConnectionError, OSError)                \
    X(BrokenPipeError, ConnectionError)        \
    X(ConnectionAbortedError, ConnectionError) \
    X(ConnectionRefusedError, ConnectionError) \
    X(ConnectionResetError, ConnectionError)   \
    X(InterruptedError, OSError)               \
    X(ProcessLookupError, OSError)             \
    X(FileExistsError, OSError)                \
    X(FileNotFoundError, OSError)              \
    X(IsADirectoryError, OSError)              \
    X(NotADirectoryError, OSError)             \
    X(PermissionError, OSError)                \
    X(TimeoutError, OSError)                   \
    X(ReferenceError, Exception)               \
    X(RuntimeError, Exception)                 \
    X(NotImplementedError, RuntimeError)       \
    X(RecursionError, RuntimeError)            \
    X(StopAsyncIteration, Exception)           \
    X(StopIteration, Exception)                \
    X(SyntaxError, Exception)                  \
    X(IndentationError, SyntaxError)           \
    X(TabError, IndentationError)              \
    X(SystemError, Exception)                  \
    X(TypeError, Exception)                    \
    X(ValueError, Exception)                   \
    X(UnicodeError, ValueError)                \
    X(UnicodeDecodeError, UnicodeError)        \
    X(UnicodeEncodeError, UnicodeError)        \
    X(UnicodeTranslateError, UnicodeError)     \
    X(Warning, Exception)                      \
    X(EncodingWarning, Warning)                \
    X(BytesWarning, Warning)                   \
    X(DeprecationWarning, Warning)             \
    X(FutureWarning, Warning)                  \
    X(ImportWarning, Warning)                  \
    X(PendingDeprecationWarning, Warning)      \
    X(ResourceWarning, Warning)                \
    X(RuntimeWarning, Warning)                 \
    X(SyntaxWarning, Warning)                  \
    X(UnicodeWarning, Warning)                 \
    X(UserWarning, Warning)

extern Type BaseException;
#define X(name, base) extern Type name;
EXCEPTION_TYPES(X)
#undef X

// These raise, and return the failure for the caller to pass on.
Value raise_error(Type *type, const char *format, ...) PRINTF_LIKE(2, 3);
bool fail(Type *type, const char *format, ...) PRINTF_LIKE(2, 3);
Value raise_with(Type *type, Value argument); // a null argument means none
Value raise_exception(Value exception);
Value raise_from_errno(const char *path); // `path` may be NULL

// For something that Python or Paddle has and Sotto lacks. A program may catch it as a `type`; if
// it does not, there is no verdict (exit code 3). The message names what is missing.
Value raise_unsupported(Type *type, const char *format, ...) PRINTF_LIKE(2, 3);

// Raises MemoryError unless `count` is within LIMIT_SEQUENCE_ITEMS.
static inline bool check_sequence_size(uint64_t count) {
    return LIKELY(count <= LIMIT_SEQUENCE_ITEMS) ||
           fail(&MemoryError, "a sequence may have at most %d items", LIMIT_SEQUENCE_ITEMS);
}

bool has_memory_for(size_t bytes);

// The same, for a sequence that is about to be made at once, and so must also fit in memory.
static inline bool check_room_for(uint64_t count, size_t bytes_each) {
    return LIKELY(count <= RESERVE_BYTES / 4 / bytes_each) ||
           (check_sequence_size(count) && has_memory_for(count * bytes_each));
}

extern struct ErrorState {
    Value pending;
    bool aborting;
} private_error;

static inline bool error_pending(void) {
    return UNLIKELY(private_error.aborting || !is_null(private_error.pending));
}

bool error_matches(const Type *type);

// If the pending exception is a `type`, drops it and returns true.
bool error_catch(const Type *type);

// Removes the pending exception and returns it; `error_restore` consumes it and puts it back.
Value error_take(void);
void error_restore(Value exception);

// For the tracer.
void error_begin_abort(void);
void error_end_abort(void);

static inline bool error_is_abort(void) {
    return private_error.aborting;
}
