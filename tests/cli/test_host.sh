#!/usr/bin/env bash
# Choosing the project's Python, doing without one, putting imports off, and what may go wrong.
# shellcheck disable=SC2016 # Backquotes are in the messages.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

unset VIRTUAL_ENV CONDA_PREFIX
hosts=$project/build-environments

# write_checked FILE: a program that takes its first lines from stdin, and then passes a check.
write_checked() {
    { cat && printf '%s\n' 'import paddle' 'paddle.jit.to_static(lambda x: x + 1)(paddle.ones([1]))'; } |
        write "$1"
}

# install NAME: takes a module's text from stdin, and installs it in a new venv, `env`.
install() {
    [[ -d env ]] || "$hosts/venv/bin/python" -m venv --without-pip env
    { echo 'import threading' && cat; } | write "$(echo env/lib/*/site-packages)/$1.py"
}

check() {
    sotto check --backend replay --python env "$@"
}

without_python() {
    PATH=/nowhere "$build/sotto" "$@"
}

test_the_python_is_the_named_then_the_active_then_the_one_on_the_path() {
    local program='import sys, sysconfig; print(sys.prefix)' host
    install nothing </dev/null
    for host in "$hosts"/*; do
        exits 0 env VIRTUAL_ENV="$PWD/env" "$build/sotto" run --python "$host/bin/python" -c "$program"
        is stdout "$host"
        exits 0 env CONDA_PREFIX="$host" "$build/sotto" run -c "$program"
        is stdout "$host"
        exits 0 env CONDA_PREFIX="$host" VIRTUAL_ENV="$PWD/env" "$build/sotto" run -c "$program"
        is stdout "$PWD/env"
    done
    exits 0 env PATH="$PWD/env/bin" "$build/sotto" run -c "$program"
    is stdout "$PWD/env"
}

test_with_no_python_sottos_own_modules_work_and_another_is_no_verdict() {
    exits 0 without_python run -c 'import json, os, re, numpy, paddle.nn; print(hasattr(os, "getuid"))'
    is stdout False
    exits 0 without_python check --backend replay "$project/samples/decoder_fixed.py"
    exits 3 without_python run -c 'import string'
    exits 3 without_python run -c 'import argparse'
    has stderr "No module named 'argparse'" "no Python was found"
    write_checked a.py <<<$'import argparse\ntry: import yaml\nexcept ImportError: print("without")'
    exits 0 without_python check --backend replay a.py
    has stdout without "not installed: argparse"
    lacks stdout warning
}

test_a_program_that_needs_no_host_starts_none() {
    write bin/python3 <<<$'#!/bin/sh\ntouch started'
    chmod +x bin/python3
    write_checked a.py <<<'import collections, dataclasses, numpy, os, typing'
    PATH=$PWD/bin:$PATH exits 0 sotto check --backend replay a.py
    [[ ! -e started ]] || fail "it was started"
}

test_a_bad_python_is_named_and_gives_no_verdict() {
    write_checked a.py </dev/null
    exits 2 sotto check --python nowhere/python a.py
    has stderr "nowhere/python (from --python) cannot be run"
    exits 2 sotto run --python /bin/true a.py
    has stderr "/bin/true (from --python) does not start as a Python does"
    write a.py <<<$'try: import csv\nexcept BaseException: pass'
    VIRTUAL_ENV=$PWD/gone exits 2 sotto run a.py
    has stderr "gone/bin/python (from VIRTUAL_ENV) cannot be run"
}

test_a_broken_package_shows_its_traceback() {
    install broken <<<$'def set_up():\n    raise OSError("libGL.so.1 is missing")\nset_up()'
    write_checked a.py <<<$'import broken\nbroken.use()'
    exits 2 check a.py
    has stderr 'File "a.py", line 2' 'broken.py", line 3, in set_up' 'raise OSError("libGL'
    matches stdout '^a.py:2:1: no verdict: program-failed: OSError: libGL.so.1 is missing'
}

test_a_crash_in_the_host_is_named_even_if_the_program_catches_it() {
    install crash <<<$'import ctypes\ndef now(): ctypes.string_at(0)'
    write_checked a.py <<<$'import crash\ntry: crash.now()\nexcept BaseException: pass'
    exits 2 check --report report.json a.py
    matches stdout 'no verdict: host-failed: .* was killed by SIGSEGV .* in `crash.now`'
    has stderr 'crash.py", line 3 in now'
    report_has '[.findings[].code]' '["host-failed"]'
    exits 2 sotto run --python env a.py
}

test_the_programs_objects_are_refused_to_another_thread() {
    write a.py <<<$'import threading\nthread = threading.Thread(target=lambda: None)\nthread.start()\nthread.join()'
    exits 3 sotto run a.py
    has stderr "from another thread or process is not supported"
}

test_a_fork_is_not_left_to_the_host() {
    exits 3 sotto run -c 'import os; os.fork() or os._exit(0)'
    has stderr "os.fork is not supported"
}

test_ctrl_c_reaches_whichever_side_is_running() {
    install waits <<'END'
import os, signal, time
def interrupt(): os.kill(os.getppid(), signal.SIGINT)
def sleep(): interrupt(); time.sleep(600)
def call(function): function()
END
    write a.py <<'END'
import waits
def spin():
    waits.interrupt()
    while True: pass
for wait in (waits.sleep, lambda: waits.call(spin)):
    try: wait()
    except KeyboardInterrupt: print("caught")
waits.sleep()
END
    exits 130 timeout --foreground --signal=KILL 120 "$build/sotto" run --python env a.py
    matches stdout caught 2
    has stderr 'waits.py", line 4, in sleep' KeyboardInterrupt
}

test_both_sides_print_in_order_and_never_into_a_report() {
    install loud <<<$'import atexit\natexit.register(print, 4)\ndef say(): print(2)'
    write_checked a.py <<<'import loud; print(1); loud.say(); print(3)'
    exits 0 sotto run --python env a.py
    is stdout $'1\n2\n3\n4'
    exits 0 check --format json a.py
    jq --exit-status .translations ../stdout >/dev/null
}

test_packages_that_are_not_installed_fail_at_first_use_and_are_listed_once() {
    install nothing </dev/null
    write parts.py <<<$'import plotter.pyplot as plt\nfrom board import Writer\nclass Mine(Writer): pass'
    write_checked a.py <<'END'
import sys
try:
    import parts, board
except ValueError:
    pass
finally:
    import third
if sys.argv[1:]: parts.plt.show()
END
    exits 0 check a.py
    matches stdout 'note: not-installed: .*: board, plotter, third$' 1
    exits 2 check a.py use
    matches stdout "^a.py:8:.* program-failed: ModuleNotFoundError: No module named 'plotter'"
    exits 1 sotto run --python env a.py
}

test_an_import_under_a_handler_is_decided_at_once() {
    install broken <<<'raise ImportError'
    write inner.py <<<'import absent'
    write_checked a.py <<'END'
import absent, contextlib, importlib.util
ERRORS = ImportError
try: import absent
except ImportError: print(1)
try: import inner
except (KeyError, ERRORS): print(2)
try: import broken
except KeyError: pass
except: print(3)
with contextlib.suppress(ImportError):
    import absent
    print("wrong")
print(importlib.util.find_spec("absent"))
END
    exits 0 check a.py
    has stdout $'1\n2\n3\nNone\n'
    lacks stdout warning
}

test_an_installed_package_is_imported_when_its_name_is_first_read() {
    install slow <<<$'print("imported")\nSCALE = 2'
    write parts.py <<<$'import slow as it\nfrom slow import SCALE\ndef f(x): return x * SCALE * it.SCALE'
    write a.py <<'END'
import sys, paddle, parts
from parts import *
print("started")
print(eval(sys.argv[1]))
paddle.jit.to_static(lambda x: x + 1)(paddle.ones([1]))
END
    exits 0 check a.py 0
    lacks stdout imported
    for use in SCALE parts.SCALE 'vars(parts)["SCALE"]' 'globals()["SCALE"]' \
        '2 * ("it" in dir(parts))' 'paddle.jit.to_static(f)(paddle.ones([1], "int64")).item() // 2'; do
        exits 0 check a.py "$use"
        has stdout $'started\nimported\n2\n'
    done
}

test_imports_that_waited_are_noted_with_what_they_did() {
    install idle <<<'NAME = 1'
    install quiet <<<'NAME = 1'
    install busy <<<$'import os, random, warnings\nos.environ["A"] = NAME = "1"\nrandom.seed(1)'
    write_checked a.py <<<$'import idle, quiet, busy\ndef unused(): idle.NAME\nquiet.NAME, busy.NAME'
    exits 0 check --report report.json a.py
    matches stdout 'note: import-waited: busy was imported late, and changed the environment and seeded.*; never needed, so never run: idle;' 1
    report_has '[.findings[].code]' '["import-waited"]'
    write_checked a.py <<<$'import quiet\nquiet.NAME'
    exits 0 check a.py
    lacks stdout import-waited
}

test_a_late_import_that_patches_the_program_or_moves_it_is_refused() {
    install patcher <<<$'import __main__\n__main__.SCALE = NAME = 2'
    install mover <<<$'import os\nos.chdir("env")\nNAME = 1'
    for package in patcher mover; do
        write_checked a.py <<<"import $package; $package.NAME"
        exits 3 check a.py
        has stdout "putting off the import of $package"
        write_checked a.py <<<"try: import $package"$'\nexcept ImportError: raise'
        exits 0 check a.py
    done
}

# Installs the module on standard input as a plug-in of this name, beside just enough of a pytest.
install_plug_in() {
    local site module=${2:-plug_$1}
    site=$(echo env/lib/*/site-packages)
    write "$site/$module.py"
    write "$site/$1-1.dist-info/entry_points.txt" <<<"[pytest11]"$'\n'"$1 = $module"
    write "$site/_pytest/__init__.py" </dev/null
    write "$site/pytest.py" <<'END'
from types import SimpleNamespace as Bag
def fixture(**options): return lambda function: Bag(_fixture_function_marker=Bag(**options))
Parser = PytestPluginManager = Bag
if __name__ == "__main__": print("@pytest.mark.timeout(seconds): gives up")
END
}

test_a_pytest_plug_in_that_could_change_an_outcome_is_no_verdict() {
    install nothing </dev/null
    write test_a.py <<<'def test_it(): pass'
    write test_old.py <<<$'import unittest\nclass T(unittest.TestCase):\n    def test_it(self): pass'
    install_plug_in idle <<'END'
import pytest
asked_for = pytest.fixture(autouse=False)(print)
def pytest_addoption(parser): parser.addini("idle-x", "")
def pytest_configure(config): config.addinivalue_line("markers", "idle")
def pytest_report_header(): pass
END
    install_plug_in timeout pytest_timeout <<<'def pytest_runtest_call(): pass'
    exits 0 sotto test --python env test_a.py
    PYTEST_TIMEOUT=1 exits 3 sotto test --python env test_a.py
    write pytest.ini <<<$'[pytest]\nidle-x = 1'
    exits 3 sotto test --python env test_a.py
    has stderr 'plug-in `idle` (the project has its setting `idle-x`; with `-p no:idle`'
    rm pytest.ini

    local -A sources=(
        ['the autouse fixture `reset`']='import pytest; reset = pytest.fixture(autouse=True)(print)'
        ['the hook `pytest_runtest_call`']='def pytest_runtest_call(): pass'
        ['the hook `pytest_configure`']='def pytest_configure(config): config.patch()'
        ['has the hook `pytest_runtest_call`']='pytest_plugins = ["pytest_timeout"]'
        ['raises ZeroDivisionError']='1 / 0'
    )
    for reason in "${!sources[@]}"; do
        install_plug_in busy <<<"${sources[$reason]}"
        exits 3 sotto test --python env test_a.py
        has stderr "$reason"
    done
    exits 0 sotto test --python env test_old.py
    PYTEST_ADDOPTS='-p no:busy' exits 0 sotto test --python env test_a.py
    PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 exits 0 sotto test --python env test_a.py
    write pytest.ini <<<$'[pytest]\naddopts = -p no:busy'
    exits 0 sotto test --python env test_a.py
    PYTEST_PLUGINS=plug_busy exits 3 sotto test --python env test_a.py
}

test_a_test_that_a_hosted_decorator_returns_is_run() {
    install wrapping <<<$'import ctypes\ndef given(test): return lambda: test(1)'
    write test_a.py <<<$'from wrapping import given\n@given\ndef test_it(n): assert n == 2\ndef test_b(): pass'
    exits 1 sotto test --python env test_a.py
}

test_the_mark_of_an_installed_pytest_plug_in_is_no_verdict() {
    install nothing </dev/null
    write test_a.py <<<$'import pytest\n@pytest.mark.timeout(1)\ndef test_it(): pass'
    write test_b.py <<<$'import pytest\n@pytest.mark.slow\ndef test_it(): pass'
    exits 0 sotto test --python env test_a.py
    install_plug_in timeout </dev/null
    exits 3 sotto test --python env test_a.py
    has stdout 'the mark `timeout`'
    exits 0 sotto test --python env test_b.py
    write pytest.ini <<<$'[pytest]\naddopts = --strict-markers'
    exits 1 sotto test --python env test_b.py
    echo 'markers = slow: takes long' >>pytest.ini
    exits 0 sotto test --python env test_b.py
}

test_a_plug_in_whose_name_is_never_read_takes_effect() {
    install registry <<<'names = []'
    printf 'import registry; registry.names.append("mine") #%2000000s\n' large | install plugin
    write_checked a.py <<<'import plugin, registry, xml.dom.minidom; print(registry.names)'
    write_checked b.py <<<'import a, xml; print(xml.dom.minidom.__name__)'
    exits 0 check b.py
    has stdout "['mine']" xml.dom.minidom
}

test_an_unused_name_from_a_large_package_costs_nothing() {
    printf 'import platform; part = print("imported") #%2000000s\n' large | install library
    write_checked a.py <<<$'from library import part\nimport library as short'
    exits 0 check a.py
    lacks stdout imported
}

test_site_packages_on_the_path_hides_no_module_of_sottos() {
    local program='import numpy, yaml; print(numpy.__file__, yaml.safe_load("[1]"))'
    PYTHONPATH=$(echo "$hosts"/venv/lib/*/site-packages) exits 0 sotto run --python "$hosts/venv" -c "$program"
    is stdout "<sotto>/numpy/__init__.py [1]"
}

test_a_folder_of_the_project_yields_to_an_installed_package_but_a_package_does_not() {
    install yaml <<<'WHO = "installed"'
    mkdir yaml
    write tools/run.py <<<'WHO = "project"'
    exits 0 sotto run --python env -c 'import yaml, tools.run; print(yaml.WHO, tools.run.WHO)'
    is stdout "installed project"
    write yaml/__init__.py <<<'WHO = "project"'
    exits 0 sotto run --python env -c 'import yaml; print(yaml.WHO)'
    is stdout project
}

test_an_installed_model_library_is_traced_and_torch_is_never_loaded() {
    install torch <<<'print("loaded")'
    install models <<<$'import paddle, torch\ndef double(x): return x * 2 if x.sum() else x'
    write a.py <<<'import paddle, models; paddle.jit.to_static(models.double)(paddle.ones([1]))'
    exits 1 check a.py
    matches stdout 'site-packages/models.py:3:.* tensor-branch'
    lacks stdout loaded
    exits 3 sotto run --python env -c 'import paddle, torch; torch.ones(1)'
    has stderr "torch.ones in a program that imported paddle first is not supported"
    exits 0 sotto run --python env -c 'import torch; print(torch.ones(1).shape)'
    is stdout "torch.Size([1])"
}

test_a_hosted_package_that_looks_for_a_framework_does_not_choose_it() {
    install looker <<<$'import socket\ntry: __import__("torch"); FOUND = 1\nexcept ImportError: FOUND = 0'
    exits 0 sotto run --python env -c 'import looker, paddle; print(looker.FOUND, paddle.ones([1]).shape)'
    is stdout "0 paddle.Size([1])"
}

test_a_large_package_with_an_adapter_for_a_framework_stays_in_the_host() {
    local who=$'import socket, sys\nWHO = sys.implementation.name\n' padding
    padding=$(head -c 1100000 /dev/zero | tr '\0' '#')
    install large <<<"$who"$'def adapt():\n    import torch\n'"$padding"
    install small <<<"$who"$'def adapt():\n    import torch\n'
    exits 0 sotto run --python env -c 'import large, small; print(large.WHO, small.WHO)'
    is stdout "cpython sotto"
}

run_tests
