# Writes OUTPUT, a C file that holds every Python file under ROOT as `library_files`.
file(GLOB_RECURSE paths RELATIVE "${ROOT}" "${ROOT}/*.py")
set(text "#include \"interp/modules/modules.h\"\n\n")
set(rows "")
set(index 0)
foreach(path IN LISTS paths)
  file(SIZE "${ROOT}/${path}" size)
  string(APPEND text "extern const char library_${index}[];\n"
         "__asm__(\".pushsection .rodata; library_${index}: .incbin \\\"${ROOT}/${path}\\\";"
         " .byte 0; .popsection\");\n")
  string(APPEND rows "    {\"${path}\", library_${index}, ${size}},\n")
  math(EXPR index "${index} + 1")
endforeach()
file(WRITE "${OUTPUT}" "${text}\nconst LibraryFile library_files[] = {\n${rows}    {0},\n};\n")
