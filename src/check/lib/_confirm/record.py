"""What a framework's tracer did, as its probe tells it, and the promises that were made about it.

A *step* is a code object and an offset in it, or None for the function as a whole. Lists of them
begin with the innermost.
"""

from __future__ import annotations

import contextlib
import json
import os
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from types import CodeType, FrameType
from typing import Any

from . import places
from .places import Place

Step = tuple[CodeType, "int | None"]


@dataclass
class Function:
    name: str
    place: Place | None
    calls: int = 0
    translations: int = 0
    is_whole: bool = True  # in each translation, even if its cache fills
    failures: list[tuple[str, list[Place]]] = field(default_factory=list)


@dataclass
class Event:
    """A place at which the tracer does not capture, for `effect`: see docs/check.md."""

    effect: str
    reason: str
    message: str
    stack: list[Place]
    is_of_function: bool
    order: tuple[int, bool]  # A skip comes first in its call, though it is known only at the end.
    count: int = 0
    is_fatal: bool = False


@dataclass
class Miss:
    subject: str
    was: str
    now: str
    place: Place | None
    calls: list[Function]


def summary_of(error: BaseException) -> str:
    text = "".join(traceback.format_exception_only(type(error), error)).strip()
    return text.removeprefix(f"{type(error).__module__}.").partition("\n")[0]


class Record:
    def __init__(self, descriptor: int) -> None:
        self._descriptor, self._process = descriptor, os.getpid()
        self.judge = self.version = ""
        self.translations = self.hits = 0
        self.functions: dict[tuple[CodeType, str], Function] = {}
        self.calls: list[Function] = []  # that are under way
        self.events: list[Event] = []
        self.misses: list[Miss] = []
        self.verdicts: list[dict[str, Any]] = []  # that are no events
        self.doubts: list[dict[str, Any]] = []  # where something may be captured unseen
        self.on_call: Callable[[], None] = lambda: None
        self.traced: dict[int, tuple[CodeType, set[int]]] = {}
        # A probe replaces this if its tracer runs code of its own making in place of the user's.
        self.origin_of: Callable[[CodeType, int], Step | None] = lambda code, at: (code, at)
        # What a probe leaves until after `attach` goes under this, which refuses if that raises.
        self.attaching: Callable[[], Any] = contextlib.nullcontext

        self.whole_codes: list[CodeType] = []
        self.budgets: dict[CodeType, list[int]] = {}  # what is allowed, and what is spent
        self.promise_error: type[BaseException] = AssertionError
        self._broken_promise: str | None = None

    is_users = staticmethod(places.is_users)

    @staticmethod
    def rehearsal(examples: CodeType) -> Record:
        """A record that is never saved, for a probe to try itself on that module."""
        places.adopt(examples)
        record = Record(-1)
        record._process = -1
        return record

    def running_steps(self) -> list[Step]:
        frame: FrameType | None = sys._getframe()
        steps = []
        while frame is not None:
            steps.append(self.origin_of(frame.f_code, frame.f_lasti))
            frame = frame.f_back
        return [step for step in steps if step]

    def raising_steps(self, error: BaseException) -> list[Step]:
        steps, link = [], error.__traceback__
        while link is not None:
            steps.append(self.origin_of(link.tb_frame.f_code, link.tb_lasti))
            link = link.tb_next
        return [step for step in reversed(steps) if step]

    def users_places(self, steps: list[Step]) -> list[Place]:
        return [
            places.definition_of(code) if offset is None else places.place_of(code, offset)
            for code, offset in steps
            if places.is_users(code)
        ]

    def _innermost_place(self, code: CodeType) -> Place | None:
        steps = [step for step in [(code, None), *self.running_steps()] if places.is_users(step[0])]
        return next(iter(self.users_places(steps[:1])), None)

    def begin_call(self, code: CodeType, name: str) -> None:
        self.on_call()
        if (code, name) not in self.functions:
            self.functions[code, name] = Function(name, self._innermost_place(code))
        self.calls.append(self.functions[code, name])
        self.calls[-1].calls += 1

    def end_call(self, error: BaseException | None) -> None:
        """A promise that the call broke raises here, for the tracer would swallow the error."""
        function = self.calls.pop()
        if isinstance(error, Exception) and not isinstance(error, self.promise_error):
            stack = [] if function.failures else self.users_places(self.raising_steps(error))
            function.failures.append((summary_of(error), stack))
        if self._broken_promise and not self.calls:
            complaint, self._broken_promise = self._broken_promise, None
            raise self.promise_error(complaint)

    def add_traced(self, traced: list[Step]) -> None:
        for code, offset in traced:
            self.traced.setdefault(id(code), (code, set()))[1].add(offset or 0)

    def add_translation(self, traced: list[Step]) -> None:
        self.translations += 1
        if self.calls:
            self.calls[-1].translations += 1
        self.add_traced(traced)
        for code in self.budgets.keys() & {code for code, _ in [*traced, *self.running_steps()]}:
            allowed, spent = self.budgets[code]
            self.budgets[code][1] += 1
            if spent >= allowed:
                noun = "translation" if allowed == 1 else "translations"
                self._broken_promise = f"{code.co_name} should not take more than {allowed} {noun}"

    def add_miss(self, code: CodeType, subject: str, was: str, now: str) -> None:
        self.misses.append(Miss(subject, was, now, self._innermost_place(code), self.calls[:]))

    def add_event(self, effect: str, reason: str, message: str, steps: list[Step]) -> Event:
        """What follows from a break happens at that place again, or at the call of it."""
        is_harmless = effect == "relay"
        for function in self.calls:
            function.is_whole &= is_harmless or effect == "cache-full"
        for code, _ in steps:
            if code in self.whole_codes and not is_harmless:
                self._broken_promise = f"{code.co_name} should not break graph, but does: {message}"
        steps = [step for step in steps if places.is_users(step[0])]
        here = self.users_places(steps[:1])
        is_of_function = not steps or steps[0][1] is None
        for event in self.events:
            is_apart = effect != event.effect and (is_of_function or effect == "error")
            is_its_call = bool(here and event.stack) and places.is_call_of(here[0], event.stack[0])
            if (event.stack[:1] == here or is_its_call) and not is_apart:
                break
        else:
            order = (sum(it.calls for it in self.functions.values()), effect != "skip")
            event = Event(effect, reason, message, self.users_places(steps), is_of_function, order)
            self.events.append(event)
            self.save()
        event.count += not is_harmless
        return event

    def add_verdict(self, code: str, message: str, stack: list[Place]) -> None:
        self.verdicts.append({"code": code, "message": message, "stack": stack[:1]})

    def add_doubt(self, message: str, stack: list[Place]) -> None:
        if all(it["stack"] != stack[:1] for it in self.doubts):
            self.doubts.append({"message": message, "stack": stack[:1]})

    def _traced_lines(self) -> dict[str, list[int]]:
        lines: dict[str, set[int]] = {}
        for code, offsets in self.traced.values():
            if places.is_users(code):
                known = lines.setdefault(code.co_filename, set())
                known.update(places.line_of(code, offset) for offset in offsets)
        for event in self.events:
            if event.effect != "break" and event.stack:  # The tracer gave up partway through it.
                lines.get(event.stack[0].file, set()).discard(event.stack[0].line)
        return {file: sorted(each) for file, each in lines.items()}

    def _causes(self) -> list[dict[str, Any]]:
        groups: dict[tuple[str, Place | None], list[Miss]] = {}
        for miss in self.misses:
            if all(it.is_whole for it in miss.calls):  # The others mostly follow from a break.
                groups.setdefault((miss.subject, miss.place), []).append(miss)
        return [
            {
                "subject": subject,
                "values": [misses[0].was, *(miss.now for miss in misses)] if misses[0].was else [],
                "count": len(misses),
                "stack": [place] if place else [],
            }
            for (subject, place), misses in groups.items()
        ]

    def save(self, **ending: object) -> None:
        """Without an `ending`, this keeps what is known in case the process dies."""
        if os.getpid() != self._process:
            return
        functions = [
            {"name": it.name, "stack": [it.place] if it.place else []}
            | {"calls": it.calls, "translations": it.translations, "is_whole": it.is_whole}
            for it in self.functions.values()
        ]
        document = {
            "judge": self.judge,
            "version": self.version,
            "translations": self.translations,
            "functions": functions,
            "events": [vars(it) for it in sorted(self.events, key=lambda it: it.order)],
            "causes": self._causes(),
            "verdicts": self.verdicts,
            "doubts": self.doubts,
            "traced": self._traced_lines() if ending else {},
            **ending,
        }
        text = json.dumps(document, ensure_ascii=False).encode(errors="replace")
        os.ftruncate(self._descriptor, 0)
        os.pwrite(self._descriptor, text, 0)
