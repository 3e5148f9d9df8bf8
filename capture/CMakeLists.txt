sotto_library(graph FOLDERS capture/graph LINKS tensor)
sotto_library(capture FOLDERS capture capture/tracer capture/agreement capture/driver
              LINKS graph interp)
