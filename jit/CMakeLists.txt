sotto_library(jit FOLDERS jit LINKS graph ${CMAKE_DL_LIBS})
