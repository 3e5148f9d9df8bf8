"""The names that `from __future__ import ...` binds. The compiler gives them their effect."""


class _Feature:
    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return f"<future feature {self.name}>"


absolute_import = _Feature("absolute_import")
annotations = _Feature("annotations")
division = _Feature("division")
generator_stop = _Feature("generator_stop")
generators = _Feature("generators")
nested_scopes = _Feature("nested_scopes")
print_function = _Feature("print_function")
unicode_literals = _Feature("unicode_literals")
with_statement = _Feature("with_statement")
