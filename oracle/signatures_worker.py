"""Sotto's side of signatures.py, whose description of Paddle lies in the working folder."""

import importlib
import json
from collections.abc import Iterator
from typing import Any

import _names
import _sotto
import paddle
import paddle._aliases as _aliases

TAKES_MORE, TAKES_ANY = 4, 8
# Parameters that are an error in Sotto, by keyword or by place.
KNOWN = {
    "backward": "dump_backward_graph_path",
    "grad": "dump_backward_graph_path",
    "create_parameter": "device",
    "register_forward_hook": "always_call",
    "register_forward_post_hook": "always_call",
    "forward": "var",
    "swapaxes": "name perm",
}


def find(title: str) -> tuple[Any, Any]:
    """The owner and the function, or None if that is not written in Sotto's Python."""
    found: Any
    owner = found = importlib.import_module("paddle")
    for name in title.split(".")[1:]:
        owner, found = found, getattr(found, name, None)
        if _names.title_of(found):
            return None, None
    return owner, found if type(found) is _sotto.FunctionType else None


def refusal(owner: Any, function: Any, keyword: str, is_first: bool) -> str | None:
    """The call lacks most arguments, so only a complaint about the keyword counts."""
    x, given = paddle.ones([1]), {keyword: None}
    if isinstance(owner, type) and owner is not paddle.Tensor:
        first = [owner.__new__(owner)]  # type: ignore[call-overload]
    else:
        first = [x] if function.__code__.co_flags & TAKES_ANY and not is_first else []
    try:
        function(*first, **given)
    except Exception as error:
        if f"keyword argument '{keyword}'" in str(error) or f"`{keyword}` option" in str(error):
            return str(error)
    return None


def differences(owner: Any, function: Any, real: dict[str, Any]) -> Iterator[str]:
    code = function.__code__
    own = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    skipped = 1 if isinstance(owner, type) else 0
    ours, theirs = list(own[skipped : code.co_argcount]), real["positional"][skipped:]
    spelled = list(_aliases.respelled(function, own, dict.fromkeys(theirs)))
    if not code.co_flags & TAKES_MORE and ours[: len(theirs)] not in (theirs, spelled):
        yield f"takes {ours} by place, not {theirs}"
    backwards = own[: code.co_argcount][::-1], (function.__defaults__ or ())[::-1]
    defaults = dict(zip(*backwards, strict=False))
    defaults |= function.__kwdefaults__ or {}
    for name, default in real["defaults"].items():
        if name == "data_format" and defaults.get(name, "") is None:
            continue  # a layer of any rank chooses its own
        if name in own and defaults.get(name, "none") != default:
            yield f"has {name}={defaults.get(name, 'none')!r}, not {default!r}"
    spellings = {name: name for name in real["named"]} | real["aliases"]
    for keyword, name in spellings.items():
        is_first = [name] == real["named"][:1]
        if keyword in own or (is_first and skipped):
            continue
        if complaint := refusal(owner, function, keyword, is_first):
            yield f"refuses {keyword}, for {name}: {complaint}"
        elif keyword != name and name in own:
            if list(_aliases.respelled(function, own, {keyword: None}))[0] != name:
                yield f"does not take {keyword} for {name}"


def main() -> None:
    with open("signatures.json") as file:
        rows = json.load(file)
    functions = aliases = count = 0
    for title, real in rows.items():
        owner, function = find(title)
        if function:
            functions, aliases = functions + 1, aliases + len(real["aliases"])
            for difference in differences(owner, function, real):
                lacking = KNOWN.get(title.rpartition(".")[2], "").split()
                is_known = any([name in difference for name in lacking])
                print("known:" if is_known else "differs:", title, difference)
                count += not is_known
    print(f"{functions} functions with {aliases} aliases: {count} unknown differences")


main()
