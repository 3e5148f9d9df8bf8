sotto_library(jit FOLDERS jit LINKS graph)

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
  sotto_plugin(orc jit "emitters/orc*.c" HEADERS "${LLVM_HEADERS}" LIBRARIES ${llvm_libraries})
endif()

if(SOTTO_WITH_GCCJIT)
  # libgccjit.h lies among GCC's private headers. A link keeps those from any other tool's path.
  set(gccjit_headers "${PROJECT_BINARY_DIR}/include/libgccjit")
  file(MAKE_DIRECTORY "${gccjit_headers}")
  file(CREATE_LINK "${GCCJIT_HEADERS}/libgccjit.h" "${gccjit_headers}/libgccjit.h" SYMBOLIC)
  sotto_plugin(gccjit jit "emitters/gccjit*.c" HEADERS "${gccjit_headers}"
               LIBRARIES "${GCCJIT_LIBRARY}")
endif()
