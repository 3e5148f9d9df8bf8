"""Lists the constructs of every probe: `sotto run sotto_worker.py RESULTS.json`."""

import json
import os
import sys

import _constructs
import cases
import probes
from paddle.jit.sot.opcode_translator.executor.executor_cache import OpcodeExecutorCache
from variations import SIZE

MOST_ALIKE = 3  # more probes with the same constructs would cost time, and teach little


def constructs_of(case: str) -> tuple[str, ...]:
    OpcodeExecutorCache().clear()
    _constructs.take()
    cases.run(case, captures=True)
    return _constructs.take()


def main() -> None:
    written = cases.read(os.path.join(os.path.dirname(__file__), "probes.txt"))
    found = {}
    alike: dict[tuple[str, ...], int] = {}
    for case in map(probes.with_guard, [*written, *probes.generate()]):
        try:
            constructs = constructs_of(case)
        except Exception as error:
            sys.exit(f"This probe fails under Sotto, with {error!r}:\n{case}")
        alike[constructs] = alike.get(constructs, 0) + 1
        if alike[constructs] <= (1 if SIZE in case else MOST_ALIKE) or case in written:
            found[case] = constructs
    with open(sys.argv[1], "w") as results:
        results.write(json.dumps(found))


if __name__ == "__main__":
    main()
