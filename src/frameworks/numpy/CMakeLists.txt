sotto_python(commands numpy lib)
sotto_python(commands numpy_bridge bridge)
