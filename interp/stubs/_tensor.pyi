from typing import Any

# The functions come from the op table, and `paddle` adds the methods of Tensor as it loads.
def __getattr__(name: str) -> Any: ...
