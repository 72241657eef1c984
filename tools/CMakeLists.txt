add_subdirectory(constmemref-check)
# Before 22, the protocol's classes are not part of LLVM.
if(LLVM_VERSION_MAJOR GREATER_EQUAL 22)
  add_subdirectory(constmemref-lsp-server)
endif()
add_subdirectory(constmemref-opt)
add_subdirectory(constmemref-translate)
add_subdirectory(plugin)
