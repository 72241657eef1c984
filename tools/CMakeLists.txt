add_subdirectory(constmemref-opt)
add_subdirectory(plugin)
