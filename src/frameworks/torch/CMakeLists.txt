sotto_python(commands torch lib)
sotto_python(commands torch_probe confirm/lib)
sotto_python(commands torch_verdict verdict/lib)
set(judges ${judges} dynamo PARENT_SCOPE)
