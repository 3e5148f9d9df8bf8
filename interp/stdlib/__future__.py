"""The names that `from __future__ import ...` binds. The compiler gives them their effect."""


class _Feature:
    def __init__(self, name: str, compiler_flag: int) -> None:
        self.name, self.compiler_flag = name, compiler_flag

    def __repr__(self) -> str:
        return f"<future feature {self.name}>"


absolute_import = _Feature("absolute_import", 0x40000)
annotations = _Feature("annotations", 0x1000000)
division = _Feature("division", 0x20000)
generator_stop = _Feature("generator_stop", 0x800000)
generators = _Feature("generators", 0x0)
nested_scopes = _Feature("nested_scopes", 0x10)
print_function = _Feature("print_function", 0x100000)
unicode_literals = _Feature("unicode_literals", 0x200000)
with_statement = _Feature("with_statement", 0x80000)
