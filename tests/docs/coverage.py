"""Prints docs/coverage.md. Run it with `sotto run`."""

import _names
import _sotto
import paddle
from _names import table

MOST_LISTED = 60
MODULES = """paddle paddle.nn paddle.nn.functional paddle.nn.initializer paddle.nn.utils
paddle.optimizer paddle.optimizer.lr paddle.regularizer paddle.autograd paddle.amp paddle.io
paddle.metric paddle.callbacks paddle.linalg paddle.fft paddle.signal paddle.vision
paddle.vision.ops paddle.vision.transforms paddle.vision.models paddle.vision.datasets
paddle.distributed paddle.jit
paddle.distribution paddle.geometric paddle.device paddle.utils paddle.incubate.nn.functional
paddle.static paddle.static.nn paddle.sparse paddle.quantization paddle.audio paddle.text""".split()
CLASSES = {"paddle:Tensor": paddle.Tensor, "paddle.nn:Layer": paddle.nn.Layer}


def has(module, name):
    found = getattr(_names.load(module), name)
    if isinstance(found, _sotto.ModuleType):
        return _names.is_in_sotto(found.__name__)
    return _names.title_of(found) is None


def rows():
    for module in MODULES:
        names = {*(table.row(module, "all") or ())} & {*table.names(module)}
        yield module, names, {name for name in names if not has(module, name)}
    for heading, cls in CLASSES.items():
        names = {name for name in table.names(heading) if name[0] != "_"}
        instance = paddle.ones([]) if cls is paddle.Tensor else cls()
        held = {*vars(instance), *[name for each in cls.__mro__ for name in vars(each)]}
        yield heading.replace(":", "."), names, names - held


print(f"""# Coverage of Paddle {paddle.__version__}

<!-- Made by: build/sotto run tests/docs/coverage.py > docs/coverage.md -->

A module's names are those of its `__all__`, and a class's are its public members. Using one that
Sotto lacks is [exit code 3](names.md). A name counts even if Sotto refuses some of its options, or
has it only to say what to do instead, as with `paddle.distributed.spawn`.
[The comparison with Paddle](tensors.md#comparison-with-paddle) says how many give its results.

| | Sotto has | Of | It lacks |
|---|---|---|---|""")
for title, names, lacking in rows():
    listed = " ".join(f"`{name}`" for name in sorted(lacking))
    listed = "all" if lacking == names else "the rest" if len(lacking) > MOST_LISTED else listed
    print(f"| `{title}` | {len(names) - len(lacking)} | {len(names)} | {listed} |")
