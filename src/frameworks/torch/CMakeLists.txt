sotto_python(commands torch lib)
