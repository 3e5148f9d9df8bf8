sotto_library(base FOLDERS interp/base LINKS utf8proc m)
sotto_library(compiler FOLDERS interp/syntax interp/compile LINKS base)
add_subdirectory(tensor)

# The modules written in Python are part of the program, compiled so that importing them is quick.
add_executable(sotto-embed compile/main.c)
target_link_libraries(sotto-embed compiler)
set(library "${CMAKE_CURRENT_SOURCE_DIR}/lib")
file(GLOB_RECURSE library_names CONFIGURE_DEPENDS RELATIVE "${library}" lib/*.py lib/*.txt)
list(TRANSFORM library_names PREPEND "${library}/" OUTPUT_VARIABLE library_paths)
add_custom_command(
  OUTPUT library_files.c library_files.bin
  COMMAND sotto-embed "${CMAKE_CURRENT_BINARY_DIR}/library_files" "${library}" ${library_names}
  DEPENDS sotto-embed ${library_paths}
  VERBATIM)

sotto_library(interp
  FOLDERS interp/object interp/object/text interp/object/numbers interp/object/containers
          interp/vm interp/host interp/modules interp/modules/tensor
  LINKS compiler tensor gmp)
target_sources(interp PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/library_files.c)
