sotto_python(commands paddle lib)
sotto_python(commands paddle_verdict verdict/lib)
sotto_python(commands paddle_probe confirm/lib)
set(judges ${judges} paddle PARENT_SCOPE)
