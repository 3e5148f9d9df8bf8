# Finds every library, and stops with one message that names all those that are missing.

set(missing_packages "")

# sotto_find(NAME HEADER LIBRARY PACKAGE [HINT...])
#
# Sets NAME_HEADERS to the folder of HEADER, and NAME_LIBRARY to LIBRARY's file unless LIBRARY is "".
# LIBRARY may be a list, of which the first to be found is taken.
function(sotto_find name header library package)
  find_path(${name}_HEADERS ${header} HINTS ${ARGN} PATH_SUFFIXES include)
  if(library)
    find_library(${name}_LIBRARY NAMES ${library} HINTS ${ARGN} PATH_SUFFIXES lib)
  endif()
  if(NOT ${name}_HEADERS OR (library AND NOT ${name}_LIBRARY))
    set(missing_packages ${missing_packages} ${package} PARENT_SCOPE)
  endif()
endfunction()

set(libraries gmp jansson pcre2 utf8proc)
if(BUILD_TESTING AND SOTTO_WITH_ORC AND SOTTO_WITH_GCCJIT AND SOTTO_WITH_MPI)
  set(builds_tests TRUE)
  list(APPEND libraries cmocka sleef)
endif()
foreach(name IN LISTS libraries)
  set(files ${name})
  if(name STREQUAL pcre2) # The archive comes first, so that start-up has no more to load.
    set(files libpcre2-8.a pcre2-8)
  endif()
  sotto_find(${name} ${name}.h "${files}" lib${name}-dev)
  add_library(${name} UNKNOWN IMPORTED)
  set_target_properties(${name} PROPERTIES
    IMPORTED_LOCATION "${${name}_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${${name}_HEADERS}")
endforeach()

sotto_find(uthash uthash.h "" uthash-dev)
set(SOTTO_JITS "")
if(SOTTO_WITH_ORC)
  sotto_find(LLVM llvm-c/LLJIT.h LLVM-19 llvm-19-dev /usr/lib/llvm-19)
  list(APPEND SOTTO_JITS orc)
endif()
if(SOTTO_WITH_GCCJIT)
  file(GLOB gcc_folders "/usr/lib/gcc/*/*")
  sotto_find(GCCJIT libgccjit.h gccjit libgccjit-12-dev ${gcc_folders})
  list(APPEND SOTTO_JITS gccjit)
endif()

set(SOTTO_PLUGINS ${SOTTO_JITS})
if(SOTTO_WITH_MPI)
  sotto_find(MPI mpi.h mpi libopenmpi-dev /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/openmpi
             /usr/include/openmpi-${CMAKE_SYSTEM_PROCESSOR} /usr/lib64/openmpi)
  list(APPEND SOTTO_PLUGINS mpi)
endif()

if(missing_packages)
  list(JOIN missing_packages " " names)
  message(FATAL_ERROR "Some libraries are missing. On Debian 12, `./dev build` installs them. "
                      "Elsewhere, install the equivalents of these packages:\n  ${names}\n")
endif()
include_directories(SYSTEM "${uthash_HEADERS}")
