sotto_python(commands torch lib)
sotto_python(commands torch_probe confirm/lib)
