sotto_library(graph FOLDERS capture/graph LINKS tensor)
sotto_library(capture FOLDERS capture capture/tracer capture/agreement LINKS graph interp)
target_compile_options(capture PRIVATE -mtune=k8)
