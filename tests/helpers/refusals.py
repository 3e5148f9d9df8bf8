"""For the tests of what Sotto lacks."""

import _sotto


def refusal(function, *args):
    """The message with which the call is refused by name, or else an empty string."""
    try:
        function(*args)
    except NotImplementedError as error:
        return str(error) if _sotto.is_unsupported(error) else ""
    return ""
