sotto_python(commands paddle lib)
set(judges ${judges} paddle PARENT_SCOPE)
