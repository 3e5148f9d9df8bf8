"""Makes a program of each case, which PyTorch and Sotto then run as it is.

In a file of cases, each begins with a line `# %% NAME`. What precedes the first is part of all.
With that, a case defines `f`, which is a function or a module, and `inputs(n)`, which gives its
arguments for each `n` of `SIZES`. It may define `main()` instead, and compile what it likes, with
`backend="eager", fullgraph=True`. A case's lines keep their numbers in its program.
"""

import json
import os
import re
from pathlib import Path

_CALLS = """
def main():
    compiled = torch.compile(f, backend="eager", fullgraph=True)
    for n in SIZES:
        compiled(*inputs(n))
"""
_START = """
torch.manual_seed(0)
main()
"""
_PARITY_MOCKS = """
import types
_mock_config = types.SimpleNamespace
_mock_layer = lambda *args, **kwargs: torch.nn.ReLU()
"""
_PARITY_CALL = """
def main():
    kind, init_args, forward_args, _ = TESTCASES[{index}]
    args, kwargs = init_args()
    model = kind(*args, **kwargs)
    model.eval()
    with torch.no_grad():
        args, kwargs = forward_args()
        torch.compile(model, backend="eager", fullgraph=True)(*args, **kwargs)
"""
_OTHER_PACKAGES = "matplotlib|pandas|scipy|sklearn|tensorflow|torchaudio|torchtext|torchvision"


def _cases(text: str) -> dict[str, str]:
    common, *rest = re.split(r"(?m)^(?=# %% )", text)
    programs: dict[str, str] = {}
    skipped = 0
    for case in rest:
        name = case.split()[2]
        if name in programs:
            raise ValueError(f"two cases are called {name}")
        calls = "" if re.search(r"(?m)^def main\(", case) else _CALLS
        programs[name] = common + "\n" * skipped + case + calls + _START
        skipped += case.count("\n")
    return programs


def _parity_case(file: str, index: int) -> str:
    """Leaves out the file's preamble of mocks, its other packages, and its own test class."""
    path = Path(os.environ["REFS"], "pytorch-jit-paritybench/generated", file)
    text = path.read_text().split("wraps = functools.wraps\n", 1)[1]
    text = text[: text.rindex("\nclass Test_")]
    text = re.sub(rf"(?m)^(import|from) (_paritybench_helpers|{_OTHER_PACKAGES})\b.*$", "", text)
    return f"import torch{_PARITY_MOCKS}{text}{_PARITY_CALL.format(index=index)}{_START}"


def read(file: Path) -> dict[str, str]:
    """The programs, by name."""
    if file.suffix != ".jsonl":
        return _cases(file.read_text())
    rows = map(json.loads, file.read_text().splitlines())
    return {
        f"{it['file'][5:-3]}_{it['index']}": _parity_case(it["file"], it["index"]) for it in rows
    }
