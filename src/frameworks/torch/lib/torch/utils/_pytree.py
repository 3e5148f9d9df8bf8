"""Nests of containers, taken apart into their leaves and put together again."""

from __future__ import annotations

from collections import OrderedDict, defaultdict, deque

from torch._api import Any, Callable

# For each kind of container: what gives its children and a context, and what takes those back.
SUPPORTED_NODES: dict[Any, tuple[Any, Any]] = {}


def register_pytree_node(cls: type, flatten_fn: Any, unflatten_fn: Any, **serialising: Any) -> None:
    if cls in SUPPORTED_NODES:
        raise ValueError(f"{cls} is registered as a node already")
    SUPPORTED_NODES[cls] = flatten_fn, unflatten_fn


def _items(mapping: Any) -> tuple[list[Any], list[Any]]:
    return list(mapping.values()), list(mapping)


def _register_sequence(kind: Any) -> None:
    register_pytree_node(kind, lambda it: (list(it), None), lambda parts, _: kind(parts))


def _register_mapping(kind: Any) -> None:
    register_pytree_node(kind, _items, lambda parts, keys: kind(zip(keys, parts, strict=True)))


_register_sequence(tuple)
_register_sequence(list)
_register_mapping(dict)
_register_mapping(OrderedDict)
register_pytree_node(deque, lambda it: (list(it), it.maxlen), deque)
register_pytree_node(
    defaultdict,
    lambda it: (list(it.values()), [it.default_factory, list(it)]),
    lambda parts, context: defaultdict(context[0], zip(context[1], parts, strict=True)),
)
_NAMED = (lambda it: (list(it), type(it))), lambda parts, kind: tuple.__new__(kind, parts)


class TreeSpec:
    """The form of a nest. That of a leaf has no type."""

    def __init__(self, type: Any, context: Any, children_specs: list[TreeSpec]) -> None:
        self.type, self.context, self.children_specs = type, context, children_specs
        self.num_leaves: int = 1 if type is None else sum([c.num_leaves for c in children_specs])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TreeSpec) and vars(self) == vars(other)

    def is_leaf(self) -> bool:
        return self.type is None


def _flatten(tree: Any, is_leaf: Any, leaves: list[Any]) -> TreeSpec:
    is_named = isinstance(tree, tuple) and hasattr(tree, "_fields")
    node = SUPPORTED_NODES.get(type(tree), _NAMED if is_named else None)
    if node is None or (is_leaf is not None and is_leaf(tree)):
        leaves.append(tree)
        return TreeSpec(None, None, [])
    parts, context = node[0](tree)
    return TreeSpec(type(tree), context, [_flatten(part, is_leaf, leaves) for part in parts])


def _unflatten(spec: TreeSpec, leaves: Any) -> Any:
    if spec.type is None:
        return next(leaves)
    parts = [_unflatten(child, leaves) for child in spec.children_specs]
    return SUPPORTED_NODES.get(spec.type, _NAMED)[1](parts, spec.context)


def tree_flatten(tree: Any, is_leaf: Any = None) -> tuple[list[Any], TreeSpec]:
    leaves: list[Any] = []
    return leaves, _flatten(tree, is_leaf, leaves)


def tree_leaves(tree: Any, is_leaf: Any = None) -> list[Any]:
    return tree_flatten(tree, is_leaf)[0]


def tree_unflatten(leaves: Any, treespec: TreeSpec) -> Any:
    leaves = list(leaves)
    if len(leaves) != treespec.num_leaves:
        raise ValueError(f"tree_unflatten: {len(leaves)} leaves, for {treespec.num_leaves} places")
    return _unflatten(treespec, iter(leaves))


def tree_map(func: Callable[..., Any], tree: Any, *rests: Any, is_leaf: Any = None) -> Any:
    leaves, spec = tree_flatten(tree, is_leaf)
    others = [_flatten_up_to(spec, rest) for rest in rests]
    return tree_unflatten([func(*row) for row in zip(leaves, *others, strict=True)], spec)


def _flatten_up_to(spec: TreeSpec, tree: Any) -> list[Any]:
    """The parts of `tree` that stand where `spec` has leaves."""
    if spec.type is None:
        return [tree]
    if (
        isinstance(tree, dict)
        and spec.type in (dict, OrderedDict)
        and set(tree) == set(spec.context)
    ):
        tree = spec.type([(key, tree[key]) for key in spec.context])
    parts, own = tree_flatten(tree, lambda part: part is not tree)
    if (own.type, own.context, len(parts)) != (spec.type, spec.context, len(spec.children_specs)):
        raise ValueError("tree_map: the nests differ in form")
    pairs = zip(spec.children_specs, parts, strict=True)
    return [leaf for child, part in pairs for leaf in _flatten_up_to(child, part)]


def tree_map_only(kinds: Any, /, func: Callable[..., Any], tree: Any, is_leaf: Any = None) -> Any:
    chooses = kinds if not isinstance(kinds, (type, tuple)) else lambda it: isinstance(it, kinds)
    return tree_map(lambda leaf: func(leaf) if chooses(leaf) else leaf, tree, is_leaf=is_leaf)
