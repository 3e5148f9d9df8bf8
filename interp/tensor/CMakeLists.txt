sotto_library(tensor FOLDERS interp/tensor interp/tensor/kernels LINKS base pthread)
