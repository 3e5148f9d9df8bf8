"""A pipeline of generators, comprehensions and iterator builtins."""

from collections.abc import Iterator

ITEMS = 1000000
CHUNK = 16


def numbers(count: int) -> Iterator[int]:
    state = 1
    for _ in range(count):
        state = state * 48271 % 2147483647
        yield state % 1000


def chunks(items: Iterator[int], size: int) -> Iterator[list]:
    chunk = []
    for item in items:
        chunk.append(item)
        if len(chunk) == size:
            yield chunk
            chunk = []


def score(chunk: list) -> int:
    gaps = [abs(a - b) for a, b in zip(chunk, chunk[1:], strict=False)]
    digits = {gap % 10 for gap in gaps}
    return sum(i * gap for i, gap in enumerate(gaps)) + len(digits)


def main() -> None:
    kept = (n for n in numbers(ITEMS) if n % 3)
    print(sum(map(score, chunks(kept, CHUNK))))


main()
