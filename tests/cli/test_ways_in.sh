#!/usr/bin/env bash
# Naming what to run or check: -m, -c, a model inside a package, and what a registry builds.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

check() {
    sotto check --no-paddle --backend replay --report report.json "$@"
}

introduce='import sys
print(__name__, repr(__package__), globals().get("__file__"), sys.argv, repr(sys.path[0]))'

test_a_module_runs_as_main_after_its_packages() {
    write pkg/__init__.py <<<'import sys; print("pkg", sys.argv); NAME = "relative"'
    write pkg/tool.py <<<"$introduce
from . import NAME
print(NAME, 'pkg.tool' in sys.modules, vars(sys.modules['__main__']) is globals())"
    exits 0 sotto run -m pkg.tool a --help -c
    is stdout "pkg ['-m', 'a', '--help', '-c']
__main__ 'pkg' $PWD/pkg/tool.py ['$PWD/pkg/tool.py', 'a', '--help', '-c'] '$PWD'
relative False True"
}

test_a_package_runs_its_main_file() {
    write space/__main__.py <<<"$introduce"
    write top.py <<<"$introduce"
    exits 0 sotto run -m space
    has stdout "__main__ 'space' $PWD/space/__main__.py"
    exits 0 sotto run -mtop
    has stdout "__main__ '' $PWD/top.py"
}

test_a_module_that_cannot_run_is_named() {
    write pkg/__init__.py <<<''
    exits 1 sotto run -m pkg
    has stderr "No module named 'pkg.__main__'; 'pkg' is a package and cannot be directly executed"
    exits 1 sotto run -m pkg.absent
    has stderr "No module named 'pkg.absent'"
    exits 2 check -m pkg.absent
    has stdout "pkg.absent: no verdict"
    for name in '' .pkg pkg. pkg/tool; do
        exits 2 sotto run -m "$name"
        has stderr "-m takes a module's full name"
    done
    exits 2 sotto run -m
    has stderr "-m needs a value"
    exits 2 sotto test -m pkg
    has stderr "there is no option '-m'"
}

test_code_runs_as_main_and_imports_from_the_working_folder() {
    write near.py <<<'print("near")'
    exits 7 sotto run -c "$introduce
import near
sys.exit(7)" -m x
    is stdout "__main__ None None ['-c', '-m', 'x'] ''
near"
    exits 1 sotto run -c 'pass
1 +'
    has stderr '"<string>", line 2' SyntaxError
}

breaks='import paddle
@paddle.jit.to_static
def f(x):
    return x * float(x.sum())
f(paddle.ones([2]))'

test_every_command_and_format_takes_a_module_or_code() {
    write pkg/train.py <<<"$breaks"
    local format file program
    for file in pkg/train.py '<string>'; do
        [[ $file == pkg/* ]] && program=(-m pkg.train) || program=(-c "$breaks")
        exits 1 check "${program[@]}"
        has stdout "$file:4:16: error: tensor-value" 'return x * float(x.sum())'
        report_has '.findings[0] | [.file, .line]' "[\"$file\", 4]"
        for format in json junit sarif github; do
            exits 1 check --format $format "${program[@]}"
            matches stdout 'pkg/train.py|string'
            lacks stdout "$PWD/pkg/train.py:"
        done
        exits 0 sotto trace --backend replay --brief "${program[@]}"
        has stdout tensor-value
        exits 0 sotto trace --backend replay --html page.html "${program[@]}"
        exits 0 sotto dump --backend replay --stage graph "${program[@]}"
        has stdout "$file:"
        exits 0 sotto dump --stage bytecode "${program[@]}"
        has stdout LOAD_FAST
    done
}

test_a_module_and_code_are_checks_of_their_own_in_a_baseline() {
    write pkg/train.py <<<"$breaks"
    exits 0 check --baseline b.json --update-baseline -m pkg.train
    grep -q '"file": "pkg/train.py"' b.json
    exits 0 check --baseline b.json --baseline-name '--no-paddle -m pkg.train' -c 'import pkg.train'
    exits 2 check --baseline b.json -c "$breaks"
    exits 0 check --baseline b.json --update-baseline -c "$breaks"
    exits 0 check --baseline b.json -c "$breaks"
    exits 0 check --baseline b.json -m pkg.train
}

layer='import paddle
class Net(paddle.nn.Layer):
    def __init__(self, size=2):
        super().__init__()
    def forward(self, x):
        return x * SCALE'

# write_package FOLDER: a model that needs its package, and that must be defined only once.
write_package() {
    write "$1/__init__.py" <<<'SCALE = 2; seen = []'
    write "$1/models/__init__.py" <<<'from .net import Net'
    write "$1/models/net.py" <<<"from .. import SCALE, seen
assert not seen and __name__ == 'pkg.models.net'
seen.append(1)
$layer"
}

# model_passes EXPR [FILE]
model_passes() {
    exits 0 check --input 'float32[2]' --model "$@"
    matches stdout '^Net.forward +1 '
}

test_a_model_may_lie_inside_a_package() {
    write_package src/pkg
    model_passes 'Net()' src/pkg/models/net.py
    model_passes 'Net()' src/pkg/models/__init__.py
    ln -s src/pkg/models/net.py link.py
    model_passes 'Net()' link.py
    (cd src/pkg/models && sotto check --model 'Net()' --input 'float32[2]' net.py >/dev/null)
}

test_a_package_needs_no_init_file_below_the_working_folder() {
    write space/common.py <<<'SCALE = 2'
    write space/models/relative.py <<<"from ..common import SCALE
$layer"
    write space/models/absolute.py <<<"from space.common import SCALE
$layer"
    model_passes 'Net()' space/models/relative.py
    model_passes 'Net()' space/models/absolute.py
    write_package pkg
    rm pkg/models/__init__.py
    model_passes 'Net()' pkg/models/net.py
}

test_the_top_of_a_project_is_no_package() {
    write_package project/pkg
    write project/__init__.py <<<'raise SystemExit("only for installing")'
    touch project/setup.py
    model_passes 'Net()' project/pkg/models/net.py
}

test_a_file_that_imports_its_neighbours_by_name_is_a_script() {
    write net/__init__.py <<<'raise SystemExit("not needed")'
    write net/common.py <<<'SCALE = 2'
    write net/net.py <<<"from common import SCALE
$layer"
    model_passes 'Net()' net/net.py
}

test_a_model_may_have_a_dotted_name() {
    write_package pkg
    write pkg/extra.py <<<'from .models import Net'
    model_passes 'Net()' pkg.models.net
    model_passes 'pkg.models.Net(SCALE)' pkg
    model_passes 'Net()' -m pkg.models
    model_passes 'Net()' -c 'from pkg.models import Net'
    model_passes 'pkg.models.Net(10)'
    model_passes '(lambda size: pkg.extra.Net(size.real))(len("a.b"))'
    exits 0 check --input 'float32[2]' --model 'paddle.nn.Linear(2, 3)'
    exits 2 check --model 'pkg.models.Absent()'
    has stdout "has no attribute 'Absent'"
    exits 2 check --model 'Net()' absent.py
    has stderr "cannot read absent.py"
}

write_zoo() {
    write zoo/registry.py <<'END'
import inspect
TABLE = {}
def register(component):
    assert inspect.isclass(component) or inspect.isfunction(component)
    assert component.__name__ not in TABLE
    TABLE[component.__name__] = component
    return component
def create(config):
    return TABLE[config.pop("name")](**config)
END
    write zoo/modeling/impl.py <<'END'
import paddle
from ..registry import register
class Base(paddle.nn.Layer):
    def forward(self, x):
        return self.predict(x) + 1
@register
class Detector(Base):
    def predict(self, x):
        return x * 2
class Family(paddle.nn.Layer):
    def __init__(self, depth):
        super().__init__()
        print("building")
        self.fc = paddle.nn.Linear(2, depth)
    def forward(self, x):
        return self.fc(x)
def _build(depth):
    return Family(depth)
@register
def Family18(depth=18):
    return _build(depth)
def activate(x):
    return paddle.nn.ReLU()(x)
def count():
    return len(Family(1).parameters())
END
    write zoo/modeling/__init__.py <<<'from .impl import *
from .impl import Detector as Yolo'
    write zoo/other.py <<<'from .modeling import Detector, activate'
    write zoo/lazy.py <<<'import paddle
class Detector(paddle.nn.Layer):
    def forward(self, x):
        return x * float(x[0])
def build(name):
    from .late import Head
    return eval(name)()'
    write zoo/late.py <<<'from .modeling.impl import Base
class Head(Base):
    predict = staticmethod(abs)'
    write a.py <<'END'
import paddle, zoo.other
from zoo import lazy, registry
x = paddle.ones([2])
for name in "Detector", "Family18":
    registry.create({"name": name})(x)
lazy.build("Head")(x), lazy.build("Detector")(x), zoo.other.activate(x), zoo.modeling.count()
END
}

# captures NAME FUNCTION
captures() {
    exits 0 check --capture "$1" a.py
    report_has '[.functions[] | [.name, .calls]]' "[[\"$2\", 1]]"
    lacks stdout note
}

test_capture_finds_what_a_registry_builds() {
    write_zoo
    captures impl.Detector Base.forward
    captures Head Base.forward
    exits 1 check --capture Detector a.py
    has stdout "zoo/lazy.py:4:20: error: tensor-value"
}

test_capture_follows_exports() {
    write_zoo
    for name in zoo.modeling.Detector other.Detector Yolo modeling.Yolo.forward; do
        captures $name Base.forward
    done
    captures zoo.other.Detector.predict Detector.predict
    captures zoo.other.activate activate
    exits 2 check --capture zoo.Yolo a.py
}

test_capture_of_a_factory_means_the_layers_that_it_returns() {
    write_zoo
    captures Family18 Family.forward
    captures zoo.modeling.Family18 Family.forward
    captures activate activate
    exits 2 check --capture count a.py
    has stdout "seemed to build a layer, and so ran uncaptured"
}

run_tests
