add_subdirectory(constmemref-lsp-server)
add_subdirectory(constmemref-opt)
add_subdirectory(constmemref-translate)
add_subdirectory(plugin)
