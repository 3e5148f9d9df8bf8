sotto_library(graph FOLDERS capture/graph LINKS tensor)
