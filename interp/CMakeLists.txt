sotto_library(base FOLDERS interp/base LINKS utf8proc m)
sotto_library(compiler FOLDERS interp/syntax interp/compile LINKS base)
add_subdirectory(tensor)

# The modules written in Python are part of the program.
file(GLOB_RECURSE library_files CONFIGURE_DEPENDS lib/*.py)
add_custom_command(
  OUTPUT library_files.c
  COMMAND ${CMAKE_COMMAND} -D ROOT=${CMAKE_CURRENT_SOURCE_DIR}/lib -D OUTPUT=library_files.c
          -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${library_files} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)

sotto_library(interp
  FOLDERS interp/object interp/object/text interp/object/numbers interp/object/containers
          interp/vm interp/modules interp/modules/tensor
  LINKS compiler tensor gmp)
target_sources(interp PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/library_files.c)
# A Value is written as two words. Tuned for newer processors, GCC copies it with one wide load,
# which stalls until both stores have landed.
target_compile_options(interp PRIVATE -mtune=k8)
