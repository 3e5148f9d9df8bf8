#!/usr/bin/env bash
# LAPACK is loaded on first use, from wherever the system's loader finds it.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

write_program() {
    write main.py <<'END'
import paddle
x = paddle.eye(2)
print(x.norm(1).item(), flush=True)
print(paddle.jit.to_static(lambda x: paddle.linalg.det(x * 2))(x).item())
END
}

test_a_library_that_cannot_load_is_named_and_only_when_needed() {
    write_program
    touch liblapack.so.3
    LD_LIBRARY_PATH=$PWD exits 1 sotto run main.py
    is stdout 2.0
    has stderr 'OSError: cannot load LAPACK' liblapack3
}

test_a_threaded_library_is_kept_to_one_thread() {
    write_program
    write threaded.c <<'END'
static int threads = 8;
void openblas_set_num_threads(int count) { threads = count; }
void sgetrf_(int *m, int *n, float *a, int *step, int *pivots) {
    a[0] = threads, a[3] = pivots[0] = 1, pivots[1] = 2;
}
END
    cc -shared -fPIC threaded.c -o liblapack.so.3
    LD_LIBRARY_PATH=$PWD exits 0 sotto run main.py
    is stdout $'2.0\n1.0'
}

run_tests
