sotto_library(jit FOLDERS jit LINKS graph ${CMAKE_DL_LIBS})

# An emitter is a plug-in, so that only the runs that use a compiler pay for loading it. A program
# looks for plug-ins in its own folder, so the test programs' folder gets a link to each.
function(sotto_emitter name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADERS" "LIBRARIES")
  file(GLOB sources CONFIGURE_DEPENDS "emitters/${name}*.c")
  add_library(sotto-${name} MODULE ${sources} "${PROJECT_SOURCE_DIR}/interp/base/memory.c")
  target_include_directories(sotto-${name} PRIVATE $<TARGET_PROPERTY:jit,INCLUDE_DIRECTORIES>)
  target_include_directories(sotto-${name} SYSTEM PRIVATE ${arg_HEADERS})
  target_link_libraries(sotto-${name} PRIVATE ${arg_LIBRARIES})
  set_target_properties(sotto-${name} PROPERTIES
    C_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  add_dependencies(jit sotto-${name})
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  file(CREATE_LINK "../libsotto-${name}.so" "${PROJECT_BINARY_DIR}/tests/libsotto-${name}.so" SYMBOLIC)
endfunction()

if(SOTTO_WITH_ORC)
  # The shared LLVM holds every target, and brings Z3, ICU and libxml2 with it. Linking only what
  # the emitter calls halves the time and the memory that loading takes. It needs LLVM's archives.
  set(llvm_libraries "${LLVM_LIBRARY}")
  find_program(LLVM_CONFIG llvm-config PATHS "${LLVM_HEADERS}/../bin" NO_DEFAULT_PATH)
  find_library(ZLIB_LIBRARY NAMES z libz.so.1)
  find_library(ZSTD_LIBRARY NAMES zstd libzstd.so.1)
  if(LLVM_CONFIG AND ZLIB_LIBRARY AND ZSTD_LIBRARY AND NOT SOTTO_SANITIZE)
    execute_process(COMMAND "${LLVM_CONFIG}" --link-static --libfiles orcjit x86codegen passes
                    OUTPUT_VARIABLE archives RESULT_VARIABLE has_failed ERROR_QUIET)
    if(NOT has_failed)
      separate_arguments(archives UNIX_COMMAND "${archives}")
      set(llvm_libraries ${archives} "${ZLIB_LIBRARY}" "${ZSTD_LIBRARY}" stdc++ m
                         -Wl,--gc-sections,--exclude-libs,ALL,-z,pack-relative-relocs)
    endif()
  endif()
  sotto_emitter(orc HEADERS "${LLVM_HEADERS}" LIBRARIES ${llvm_libraries})
endif()

if(SOTTO_WITH_GCCJIT)
  # libgccjit.h lies among GCC's private headers. A link keeps those from any other tool's path.
  set(gccjit_headers "${PROJECT_BINARY_DIR}/include/libgccjit")
  file(MAKE_DIRECTORY "${gccjit_headers}")
  file(CREATE_LINK "${GCCJIT_HEADERS}/libgccjit.h" "${gccjit_headers}/libgccjit.h" SYMBOLIC)
  sotto_emitter(gccjit HEADERS "${gccjit_headers}" LIBRARIES "${GCCJIT_LIBRARY}")
endif()
