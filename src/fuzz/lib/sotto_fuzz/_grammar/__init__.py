"""What programs are made of, as templates.

| Hole | Is filled with |
|---|---|
| `$int` | an expression of that kind |
| `$int_var` | a variable or attribute of that kind, which can be assigned |
| `$list_held` | any variable of that kind, so that a change to its contents can be seen |
| `$new_int` | the name of a new variable |
| `$INT`, `$BLOCK`, `$LOOP` | an expression or some statements, which can use the new variables |
| `$int1` | the same text wherever the template repeats it |

A template that begins with `!` may break the graph. Lists hold ints and are never empty, and dicts
hold ints. No template lets a value grow faster than by a constant factor, or shows an address.
"""
