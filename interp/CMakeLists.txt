sotto_library(base FOLDERS interp/base LINKS utf8proc m)
sotto_library(compiler FOLDERS interp/syntax interp/compile LINKS base)
add_subdirectory(tensor)
