"""Asks which sizes Paddle leaves open in what cases return: `axes_worker.py CASES.json RESULTS`.

It writes as paddle_worker.py does. A translation is dropped at its `return`, which saves most of
the time.
"""

import json
import sys
from typing import Any

import cases
import paddle
import paddle_worker
from paddle.jit.sot.opcode_translator.executor import variables
from paddle.jit.sot.opcode_translator.executor.executor_cache import OpcodeExecutorCache
from paddle.jit.sot.opcode_translator.executor.opcode_executor import OpcodeExecutor


class Returned(BaseException):
    pass


def axes_of(variable: Any) -> str:
    if isinstance(variable, variables.ListVariable | variables.TupleVariable):
        return "".join(map(axes_of, variable.get_wrapped_items()))
    if not isinstance(variable, variables.TensorVariable):
        return ""
    sizes = variable.meta.unwrap_unsafe().shape_with_special_symbol(-1)
    return f"[{''.join('?' if size < 0 else '.' for size in sizes)}]"


def on_return(executor: Any, instruction: Any) -> None:
    raise Returned(axes_of(executor.stack.top))


def measure(case: str, kept: list[Any]) -> dict[str, str]:
    OpcodeExecutorCache().clear()
    try:
        kept.append(cases.run(case, captures=True))
    except (Returned, Exception) as ending:
        kept.append(ending)
        if isinstance(ending, Returned):
            return {"effect": "pass", "detail": ending.args[0]}
    return {"effect": "invalid"}


def main() -> None:
    paddle_worker.instrument()
    paddle_worker.hurry()
    OpcodeExecutor.RETURN_VALUE = on_return
    kept: list[Any] = []  # Paddle remembers code by its address, so none may be freed
    with open(sys.argv[1]) as source, open(sys.argv[2], "a", buffering=1) as results:
        print(json.dumps({"version": paddle.__version__, "rows": []}), file=results)
        for case in json.load(source):
            print(json.dumps({"case": case}), file=results)
            print(json.dumps(measure(case, kept)), file=results)


if __name__ == "__main__":
    main()
