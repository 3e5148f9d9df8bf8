"""What the interpreter offers to its own library."""

from types import BuiltinFunctionType as BuiltinFunctionType
from types import CellType as CellType
from types import CodeType as CodeType
from types import FunctionType as FunctionType
from types import GeneratorType as GeneratorType
from types import MappingProxyType as MappingProxyType
from types import MethodType as MethodType
from types import ModuleType as ModuleType
from types import TracebackType as TracebackType
from typing import Any

def caller(depth: int, /) -> tuple[dict[str, Any], str, int]: ...
def format_exception(exception: BaseException, /) -> str: ...
def is_unsupported(exception: BaseException, /) -> bool: ...
def signature_of(native: object, /) -> str: ...
def unsupported(what: str, /) -> NotImplementedError: ...
