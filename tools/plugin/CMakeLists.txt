# Declares a library with the dialect and the passes, and without MLIR.
function(add_plugin_code name)
  add_library(${name} MODULE Plugin.cpp)
  constmemref_configure(${name})
  set_target_properties(${name} PROPERTIES PREFIX "" CONSTMEMREF_USE_HOST_MLIR ON)
  target_link_libraries(${name} PRIVATE ConstMemRefPipelines)
  target_link_options(${name} PRIVATE
    $<$<PLATFORM_ID:Darwin>:LINKER:-undefined,dynamic_lookup>)
endfunction()

# Only on Linux can a library be loaded from memory, as Loader.cpp does.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_plugin_code(ConstMemRefPlugin)
  constmemref_export(ConstMemRefPlugin)
  return()
endif()

add_plugin_code(ConstMemRefPluginCode)
# OBJECT_DEPENDS takes no generator expression, so the file needs a fixed name.
set(code ${CMAKE_CURRENT_BINARY_DIR}/code.bin)
add_custom_command(OUTPUT ${code} DEPENDS ConstMemRefPluginCode VERBATIM
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:ConstMemRefPluginCode> ${code})
set_source_files_properties(Loader.cpp PROPERTIES OBJECT_DEPENDS ${code})

add_library(ConstMemRefPlugin MODULE Loader.cpp)
constmemref_configure(ConstMemRefPlugin)
constmemref_export(ConstMemRefPlugin)
# MLIR's common headers define variables that need the host's symbols.
set_target_properties(ConstMemRefPlugin PROPERTIES
  PREFIX "" DISABLE_PRECOMPILE_HEADERS ON)
target_compile_definitions(ConstMemRefPlugin PRIVATE
  LLVM_DISABLE_ABI_BREAKING_CHECKS_ENFORCING=1 CONSTMEMREF_PLUGIN_CODE="${code}")
target_link_libraries(ConstMemRefPlugin PRIVATE ${CMAKE_DL_LIBS})
