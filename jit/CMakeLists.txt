sotto_library(jit FOLDERS jit LINKS graph ${CMAKE_DL_LIBS})

# An emitter is a plug-in, so that only the runs that use a compiler pay for loading it. A program
# looks for plug-ins in its own folder, so the test programs' folder gets a link to each.
function(sotto_emitter name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADERS;LIBRARY" "")
  file(GLOB sources CONFIGURE_DEPENDS "emitters/${name}*.c")
  add_library(sotto-${name} MODULE ${sources} "${PROJECT_SOURCE_DIR}/interp/base/memory.c")
  target_include_directories(sotto-${name} PRIVATE $<TARGET_PROPERTY:jit,INCLUDE_DIRECTORIES>)
  target_include_directories(sotto-${name} SYSTEM PRIVATE ${arg_HEADERS})
  target_link_libraries(sotto-${name} PRIVATE ${arg_LIBRARY})
  set_target_properties(sotto-${name} PROPERTIES
    C_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  add_dependencies(jit sotto-${name})
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  file(CREATE_LINK "../libsotto-${name}.so" "${PROJECT_BINARY_DIR}/tests/libsotto-${name}.so" SYMBOLIC)
endfunction()

find_path(LLVM_HEADERS llvm-c/LLJIT.h HINTS /usr/lib/llvm-19/include REQUIRED)
find_library(LLVM_LIBRARY LLVM-19 HINTS /usr/lib/llvm-19/lib REQUIRED)
sotto_emitter(orc HEADERS "${LLVM_HEADERS}" LIBRARY "${LLVM_LIBRARY}")

# libgccjit.h lies among GCC's private headers. A link keeps those from any other tool's path.
file(GLOB gcc_folders "/usr/lib/gcc/*/*")
find_file(GCCJIT_HEADER libgccjit.h HINTS ${gcc_folders} PATH_SUFFIXES include REQUIRED)
find_library(GCCJIT_LIBRARY gccjit HINTS ${gcc_folders} REQUIRED)
set(gccjit_headers "${PROJECT_BINARY_DIR}/include/libgccjit")
file(MAKE_DIRECTORY "${gccjit_headers}")
file(CREATE_LINK "${GCCJIT_HEADER}" "${gccjit_headers}/libgccjit.h" SYMBOLIC)
sotto_emitter(gccjit HEADERS "${gccjit_headers}" LIBRARY "${GCCJIT_LIBRARY}")
