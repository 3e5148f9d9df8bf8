from typing import Any

def judge_strict() -> bool:
    """From now on, `fullgraph=True` raises where Dynamo would, except in a check, and back ends are
    called. Returns False under `--no-dynamo`."""

def count_all() -> bool:
    """From now on, a recompilation can raise. Returns False if some have gone uncounted."""

def set_errors_on_break(errors: bool, /) -> bool:
    """The same for every compiled call. Returns what it was."""

def call_eagerly(function: Any, /) -> Any:
    """The call is one break, and nothing within it counts as another."""

# The rest is for the rules. The first five speak of the user's instruction that is under way.

def breaks(message: str, fix: str, /) -> None: ...
def unknown(what: str, /) -> None: ...
def needs_value() -> None:
    """Python needs the value of an unbacked number."""

def passes() -> None:
    """Sotto's own trace breaks here, and Dynamo does not."""

def unguarded() -> None:
    """The way on depends on an element, so the next call must be judged afresh."""

def captures_scalars() -> bool: ...
def captures_shapes() -> bool: ...
def has_symbols() -> bool:
    """Whether any number or size that the function was given is symbolic."""

def is_new(value: object, /) -> bool:
    """Whether the trace made it."""

def is_programs(value: object, /) -> bool:
    """Whether it is code, a function or a class that the program defines."""

def name_of(value: object, owner: type | None = None, /) -> Any:
    """What programs call a function or class of the library, or a method of `owner`."""

def share_elements(a: object, b: object, /) -> bool: ...
def measured() -> int:
    """How many numbers the trace has taken from tensors' elements."""

def unbacked(scalar: Any, /) -> Any:
    """Takes one more: the element of a tensor that has just been computed."""

def symbol_of(value: object, /) -> int:
    """0, unless it is an unbacked number."""

def is_backed(value: object, /) -> bool:
    """Whether it is a symbolic number whose value Dynamo can guard."""

def plain(value: Any, /) -> Any:
    """What an unbacked number is in this call. Anything else is left as it is."""

def derived(value: Any, source: object, /) -> Any:
    """The same number or bool, unbacked if `source` is."""
