#!/usr/bin/env bash
# Saving replaces a file whole or not at all, and needs no Python.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

save() {
    sotto run -c "import paddle; paddle.save({'w': paddle.ones([$2])}, '$1')"
}

holds() {
    exits 0 sotto run -c "import paddle; print(paddle.load('$1')['w'].size)"
    is stdout "$2"
}

test_a_kill_leaves_the_old_file_and_no_litter() {
    save out/model.pdparams 3
    write slow.py <<'END'
import time, paddle
class Slow:
    def __reduce__(self):
        print("halfway", flush=True)
        time.sleep(60)
paddle.save([paddle.ones([100000]), Slow()], "out/model.pdparams")
END
    mkfifo progress
    "$build/sotto" run slow.py >progress &
    read -r _ <progress
    kill -KILL $!
    wait $! 2>/dev/null || true
    holds out/model.pdparams 3
    exits 0 ls out
    is stdout model.pdparams
}

save_with_no_room() (
    trap '' XFSZ
    ulimit -f 8
    save "$@"
)

test_a_failed_write_leaves_the_old_file_and_no_litter() {
    save model.pdparams 3
    exits 1 save_with_no_room model.pdparams 100000
    has stderr "File too large"
    holds model.pdparams 3
    exits 0 ls -A
    is stdout model.pdparams
}

test_links_are_followed_and_permissions_kept() {
    umask 022
    mkdir kept
    ln -s kept/model latest
    save latest 1
    exits 0 stat -c %a kept/model
    is stdout 644
    chmod 660 kept/model
    save latest 2
    holds kept/model 2
    exits 0 stat -c '%a %F' kept/model latest
    is stdout $'660 regular file\n777 symbolic link'
}

test_a_pipe_is_written_to_and_not_replaced() {
    mkfifo pipe
    cat pipe >copy &
    save pipe 4
    wait
    holds copy 4
}

test_it_needs_no_python() {
    exits 0 env -u VIRTUAL_ENV -u CONDA_PREFIX PATH=/nowhere "$build/sotto" run -c "
import numpy, paddle
paddle.save([paddle.ones([1]), {2}], 'a'), numpy.savez('b', x=3)
paddle.save({'x': paddle.ones([4])}, 'c', safetensors=True)
print(paddle.load('a')[1], numpy.load('b.npz')['x'], paddle.load('c', safetensors=True)['x'].size)"
    is stdout "{2} 3 4"
}

test_a_path_object_will_do_and_a_bad_file_is_named() {
    exits 1 sotto run -c "
import pathlib, paddle
path = pathlib.Path('new/model')
paddle.save(paddle.ones([2]), path)
print(paddle.load(path).tolist())
path.write_bytes(path.read_bytes()[:-9])
paddle.load(path)"
    is stdout "[1.0, 1.0]"
    has stderr "ValueError: cannot read new/model as a checkpoint: it ends too soon"
}

run_tests
