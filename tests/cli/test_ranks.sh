#!/usr/bin/env bash
# Jobs of several ranks, from outside: how they start, report and end.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

# program: takes the body from stdin.
program() {
    {
        printf 'import os, sys, time\nimport paddle\nimport paddle.distributed as dist\n'
        printf 'dist.init_parallel_env()\nrank, x = dist.get_rank(), paddle.ones([2])\n'
        cat
    } >job.py
}

# A job that hangs would exit with 124.
job() {
    timeout 120 "$build/sotto" "$1" --ranks "${@:2}" job.py
}

under_mpirun() {
    timeout 120 mpirun --allow-run-as-root --oversubscribe --mca plm isolated --mca pml ob1 \
        --mca btl self,vader --mca btl_vader_single_copy_mechanism none \
        --mca oob_tcp_if_include lo -n 2 "$@"
}

rank_1_breaks() {
    program <<'END'
@paddle.jit.to_static
def step(x, n):
    y = x * n
    dist.all_reduce(y)
    if rank == 1:
        float(y[0])
    return y
for n in (1, "1")[: rank + 1][::-1]:
    len(step(x, 1) if n == 1 else paddle.jit.to_static(lambda x: x + 1)(x))
END
}

test_a_check_gives_one_report_that_names_ranks() {
    rank_1_breaks
    exits 1 job check 2 --no-paddle --report report.json
    matches stdout '^job.py:11:9: error: tensor-value: on rank 1: ' 1
    matches stdout '^failed: .* on each of 2 ranks' 1
    has stdout 'ranks-differ: translations: 1 on rank 0, 3 on rank 1' 'float(y[0])' '<lambda>'
    lacks stdout untraced
    lacks stdout $'\033'
    report_has '[.translations, (.ranks | map(.translations)), .breaks[0].ranks]' '[3, [1, 3], [1]]'
}

test_mpirun_may_be_typed() {
    rank_1_breaks
    exits 1 under_mpirun "$build/sotto" check --no-paddle --format json job.py
    cp ../stdout report.json
    report_has '[.verdict, (.ranks | length), .findings[0].code]' '["failed", 2, "tensor-value"]'
    exits 2 under_mpirun "$build/sotto" check --ranks 3 job.py
    has stderr '--ranks is 3, but mpirun has started 2'
}

test_what_all_ranks_find_is_listed_once() {
    program <<<'paddle.jit.to_static(lambda x: float(x.sum()))(x)'
    exits 1 job check 3 --no-paddle
    matches stdout 'error: tensor-value: Python' 1
    lacks stdout ranks-differ
}

test_a_baseline_covers_every_rank() {
    program <<'END'
def scale(x, how):
    return x * len(how)
step = paddle.jit.to_static(scale)
for how in ["a", "b", *sys.argv[1:]][: 1 + 9 * rank]:
    step(x, how)
END
    exits 0 job check 2 --no-paddle --baseline known.json --baseline-name all --update-baseline
    exits 0 job check 2 --no-paddle --baseline known.json --baseline-name all
    has stdout '1 accepted by the baseline'
    exits 1 sotto check --ranks 2 --no-paddle --baseline known.json --baseline-name all job.py c
    has stdout 'on rank 1: '
}

test_the_sample_trains_as_one_process_would() {
    exits 0 sotto check --no-paddle --ranks 2 "$project/samples/train_gpt_on_ranks.py"
    has stdout 'Captured equals eager' 'passed: 0 errors'
}

test_a_killed_rank_ends_the_job() {
    program <<<'os.kill(os.getpid(), 9) if rank else dist.barrier()'
    exits 2 job check 2
    has stderr 'rank 1' 'signal 9' 'no verdict: a rank died'
    program <<<'os._exit(0) if rank else dist.barrier()'
    exits 2 job run 2
}

test_different_collectives_end_the_job() {
    program <<<'dist.all_reduce(x) if rank else dist.broadcast(x, 0)'
    exits 2 job check 2
    has stdout 'rank 0 has reached broadcast from rank 0 of float32[2], but rank 1 has reached all_reduce (sum) of float32[2]'
    program <<<'paddle.jit.to_static(lambda x: dist.all_reduce(x))(paddle.ones([rank + 1, 2 - rank]))'
    exits 1 job run 2
    has stderr 'float32[1, 2], but rank 1 has reached all_reduce (sum) of float32[2, 1]' 'job.py", line 6'
}

test_a_failure_that_is_caught_still_counts() {
    program <<'END'
paddle.jit.to_static(lambda x: x + 1)(x)
try:
    rank or dist.barrier()
except RuntimeError:
    pass
END
    exits 2 job run 2
    has stderr 'rank 0 has reached barrier' 'the program of rank 1 has ended'
    exits 2 job check 2 --no-paddle
    has stdout 'on rank 0: the program went on after a collective failed'
}

test_ranks_that_wait_in_a_ring() {
    program <<<'dist.send(x, (rank + 1) % 3)'
    exits 1 job run 3
    has stderr 'the ranks wait for each other in a ring'
}

test_a_slow_rank_is_waited_for() {
    program <<'END'
if rank == 2:
    time.sleep(2.5)
if rank:
    dist.recv(x, 2) if rank == 1 else dist.send(x * 3, 1)
if rank < 2:
    dist.recv(x, 1) if rank == 0 else dist.send(x, 0)
print(rank or x.tolist())
END
    exits 0 job run 3
    has stdout '[3.0, 3.0]'
}

test_a_rank_that_fails_is_not_left_waiting() {
    program <<<'sys.exit(7) if rank else time.sleep(1000)'
    exits 7 job run 2
    has stderr 'rank 1 has failed and others go on'
}

test_the_gravest_code_is_the_jobs() {
    program <<<'paddle.enable_static() if rank else dist.barrier()'
    exits 3 job run 2
    exits 3 job check 2
    has stdout 'unsupported: on rank 1: '
}

test_a_wrong_element_that_is_only_sent_is_a_mismatch() {
    program <<<'paddle.jit.to_static(lambda x: dist.recv(x, 1) if rank == 0 else dist.send(-x, 0))(x)'
    export SOTTO_WRONG_OP=neg
    exits 4 under_mpirun "$build/tests/sotto-wrong" check --no-paddle job.py
    has stdout 'on rank 1: what this rank gives to a send from rank 1 to 0 differs'
}

test_shapes_alone_need_no_exchange() {
    program <<'END'
model = paddle.DataParallel(paddle.nn.Linear(1 << 16, 1 << 16))
paddle.jit.to_static(lambda x: model(x).sum().backward())(paddle.randn([2, 1 << 16]))
END
    exits 0 job check 2 --no-paddle --shapes-only
}

test_a_program_that_a_rank_starts_is_no_rank() {
    program <<END
alone = "import paddle; print(paddle.distributed.get_world_size())"
os.environ.pop("PADDLE_TRAINERS_NUM")
sys.exit(os.system(f"'$build/sotto' run -c '{alone}'"))
END
    exits 0 job run 2
    is stdout $'1\n1'
}

test_ctrl_c_ends_every_rank() {
    program <<<'open(f"pid{rank}", "w").write(str(os.getpid())); dist.barrier(); rank or open("ready", "w"); time.sleep(1000)'
    set -m
    "$build/sotto" run --ranks 2 job.py 2>../stderr &
    for _ in {1..1200}; do [[ -e ready ]] || sleep 0.1; done
    kill -INT $!
    exits 130 wait $!
    ! grep -qs '^State:.[RS]' "/proc/$(<pid0)/status" "/proc/$(<pid1)/status" || fail "a rank lives"
}

test_what_does_not_go_with_ranks_is_refused() {
    program </dev/null
    exits 2 job trace 2
    has stderr 'only run and check work with several ranks'
    exits 2 job check 2 --confirm
    has stderr '--confirm works with one rank only'
    exits 2 job run 1000
    exits 2 env PATH=/nowhere "$build/sotto" run --ranks 2 job.py
    has stderr 'cannot run mpirun'
    exits 3 env PADDLE_TRAINERS_NUM=2 "$build/sotto" run job.py
}

run_tests
