"""Lists the constructs of every probe: `sotto run sotto_worker.py RESULTS.json`.

With them go the axes of the tensors that it returns, as `_constructs.take_axes` writes them.
On several ranks, the probes are those of ranks.txt.
"""

import json
import os
import sys

import _constructs
import cases
import paddle
import probes
from paddle.jit.sot.opcode_translator.executor.executor_cache import OpcodeExecutorCache
from variations import SIZE

MOST_ALIKE = 3  # more probes with the same constructs would cost time, and teach little


def trace(case: str) -> tuple[tuple[str, ...], str]:
    OpcodeExecutorCache().clear()
    _constructs.take()
    _constructs.take_axes()
    cases.run(case, captures=True)
    return _constructs.take(), _constructs.take_axes()


def main() -> None:
    is_alone = paddle.distributed.get_world_size() == 1
    if not is_alone:
        paddle.distributed.init_parallel_env()
    name = "probes.txt" if is_alone else "ranks.txt"
    written = cases.read(os.path.join(os.path.dirname(__file__), name))
    generated = probes.generate() if is_alone else ()
    found = {}
    alike: dict[tuple[str, ...], int] = {}
    seen: set[tuple[str, bool]] = set()  # and whether with a size that could turn out to be open
    for probe, must_be_new in [*((each, False) for each in written), *generated]:
        case = probes.with_guard(probe)
        try:
            constructs, axes = trace(case)
        except Exception as error:
            if probe in written:
                sys.exit(f"This probe fails under Sotto, with {error!r}:\n{case}")
            print(f"Left out, for capturing it raises {error!r}: {case!r}", file=sys.stderr)
            continue
        alike[constructs] = alike.get(constructs, 0) + 1
        shown = {(each, tells) for each in constructs for tells in (False, "." in axes)}
        is_wanted = alike[constructs] <= (1 if SIZE in case else MOST_ALIKE) and not must_be_new
        if is_wanted or case in written or not shown <= seen:
            found[case] = constructs, axes
            seen |= shown
    with open(os.devnull if paddle.distributed.get_rank() else sys.argv[1], "w") as results:
        results.write(json.dumps(found))


if __name__ == "__main__":
    main()
