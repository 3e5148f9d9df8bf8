sotto_library(base FOLDERS interp/base LINKS utf8proc m ${CMAKE_DL_LIBS})
sotto_library(compiler FOLDERS interp/syntax interp/compile LINKS base)
sotto_library(tensor FOLDERS interp/tensor interp/tensor/base interp/tensor/kernels
              LINKS base pthread)

add_executable(sotto-embed compile/main.c)
target_link_libraries(sotto-embed compiler)

sotto_library(interp
  FOLDERS interp/object interp/object/text interp/object/numbers interp/object/containers
          interp/vm interp/host interp/modules interp/tensor/bindings
  LINKS compiler tensor gmp pcre2 ${CMAKE_DL_LIBS})
target_link_options(interp INTERFACE LINKER:--export-dynamic-symbol=xerbla_) # for LAPACK to find
sotto_python(interp standard stdlib)
sotto_python(interp bridge host/lib)
