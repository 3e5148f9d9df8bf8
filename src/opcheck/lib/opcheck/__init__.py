"""The part of `sotto opcheck` that runs in a worker: it judges one recorded call.

| Module | Job |
|---|---|
| `calls` | a line as data, and the op that it names |
| `inputs` | seeded tensors that are valid for the op |
| `passes` | one run of the call, forward and backward |
| `references` | what the results should be, by other means |
| `verdicts` | all the runs of a line, and what they come to |
| `reproducer` | a short program that shows a failure |
"""

from opcheck.reproducer import reproduce

__all__ = ["reproduce"]
