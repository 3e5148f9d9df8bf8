"""Turns what Paddle did with whole probes into a rule for each construct."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from verdicts.measure import Result

FEWEST_TO_GENERALISE = 2
TOGETHER = " and another "  # in those of an op with several open operands
OF_OPS = re.compile(r"given |varying size .* of |(paddle|Tensor)\.\S*( subclass\S*)?\(\.\.\)")

Failure = tuple[str, str]  # an effect and a reason
Probes = dict[str, list[str]]  # the constructs of each, in the order that they ran


@dataclass
class Rules:
    passing: set[str] = field(default_factory=set)
    failing: dict[str, Failure] = field(default_factory=dict)
    doubtful: set[str] = field(default_factory=set)  # these pass, but may leave any size open
    # For whoever improves the probes or the constructs:
    mixed: dict[str, str] = field(default_factory=dict)  # passes too; a probe where it fails
    unclear: list[str] = field(default_factory=list)  # failures with no construct to blame


def learn(probes: Probes, results: dict[str, Result]) -> Rules:
    """A construct passes if any probe with it does. A failure is blamed on the first one left.

    Where none is left, the words are too coarse to tell two things apart. Then the construct that
    has passed least often is taken to fail: a false alarm is better than a false pass.
    """
    passes: Counter[str] = Counter()
    failures: dict[str, Failure] = {}
    for case, constructs in probes.items():
        if results[case].effect == "pass":
            passes.update(constructs)
        elif results[case].effect != "invalid":
            failures[case] = results[case].effect, results[case].reason

    rules = Rules(set(passes))
    votes: dict[str, Counter[Failure]] = defaultdict(Counter)
    suspects = {case: [c for c in probes[case] if c not in rules.passing] for case in failures}
    for case, failure in failures.items():
        if len(suspects[case]) == 1:
            votes[suspects[case][0]][failure] += 1
    for case in sorted(failures, key=lambda case: len(probes[case])):
        constructs = probes[case]
        reached = constructs.index(suspects[case][0]) + 1 if suspects[case] else len(constructs)
        if any(construct in votes for construct in constructs[:reached]):
            continue
        if suspects[case]:
            votes[suspects[case][0]][failures[case]] += 1
        elif any(TOGETHER in construct for construct in constructs):
            # The op wants other axes open with these, which a real call may well have.
            rules.passing -= {construct for construct in constructs if TOGETHER in construct}
        elif not probes[case]:
            rules.unclear.append(case)
        else:
            rarest = min(probes[case], key=passes.__getitem__)
            votes[rarest][failures[case]] += 1
            rules.mixed[rarest] = case
    rules.failing = {construct: each.most_common(1)[0][0] for construct, each in votes.items()}
    rules.passing -= set(rules.failing)
    generalise(rules)
    return rules


def generalise(rules: Rules) -> None:
    """A function that failed whatever it was given gets one rule, and keeps only its exceptions."""
    passing = {construct.partition("(")[0] for construct in rules.passing}
    calls: dict[str, list[str]] = defaultdict(list)
    for construct in sorted(rules.failing):
        name, bracket, _ = construct.partition("(")
        if bracket and name not in passing:
            calls[name].append(construct)
    for name, constructs in calls.items():
        if len(constructs) >= FEWEST_TO_GENERALISE:
            usual = Counter(rules.failing[each] for each in constructs).most_common(1)[0][0]
            for each in constructs:
                if rules.failing[each] == usual:
                    del rules.failing[each]
            rules.failing[f"{name}(*)"] = usual


def leaves_more_open(ours: str, theirs: str) -> bool:
    """Takes axes as Sotto's and Paddle's workers write them."""
    if ours.replace("?", ".") != theirs.replace("?", "."):
        return "?" in theirs
    return (".", "?") in zip(ours, theirs, strict=True)


def learn_doubts(rules: Rules, probes: Probes, is_more_open: dict[str, bool]) -> None:
    """Takes the probes that return a size which Sotto knows, and whether Paddle does not.

    Part of an op's call is in doubt unless it is in a probe on which the two agree. Where they
    disagree on one with nothing else in doubt, so is the construct with the fewest agreements.
    """
    agreed = Counter(
        c for case, differs in is_more_open.items() if not differs for c in probes[case]
    )
    rules.doubtful = {each for each in rules.passing if OF_OPS.match(each) and not agreed[each]}
    for case in sorted(filter(is_more_open.get, is_more_open), key=lambda case: len(probes[case])):
        if all(each in rules.passing and each not in rules.doubtful for each in probes[case]):
            rarest = min(probes[case], key=agreed.__getitem__)
            rules.doubtful.add(rarest)
