"""What Dynamo does with each instruction and each call of the library. `steps.h` has the protocol.

The rules run within a dry run of the tracer, which undoes whatever they change. So they may keep
notes in globals, and may stand in for a call: for `x.item()`, say, which Dynamo captures and
Sotto's tracer does not. Each rule has cases in `oracle/dynamo`.
"""

# ruff: noqa: F401
from __future__ import annotations

from torch._api import Any
from torch._dynamo import config
from torch._dynamo.eval_frame import WRAPPER

from _dynamo_rules.calls import call, entered
from _dynamo_rules.instructions import (
    binary,
    delegate,
    enter,
    fail_assertion,
    format_value,
    get_attribute,
    get_item,
    in_place,
    iterate,
    returned,
    set_attribute,
    set_global,
    set_item,
    test,
    throw,
    unary,
)


def settings_of(compiled: Any) -> tuple[bool, bool, bool, bool, bool, int]:
    """As `Settings` in `watch.h` has them."""
    dynamic = getattr(compiled, "_dynamic", None)
    limit = getattr(compiled, "_recompile_limit", None)
    return (
        bool(config.capture_scalar_outputs),
        bool(config.capture_dynamic_output_shape_ops),
        bool(not config.assume_static_by_default if dynamic is None else dynamic),
        bool(config.automatic_dynamic_shapes if dynamic is None else dynamic),
        bool(config.error_on_recompile),
        min(config.recompile_limit if limit is None else limit, config.accumulated_recompile_limit),
    )
