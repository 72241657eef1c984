add_library(ConstMemRefPluginCode MODULE Plugin.cpp)
constmemref_configure(ConstMemRefPluginCode)
constmemref_export(ConstMemRefPluginCode)
set_target_properties(ConstMemRefPluginCode PROPERTIES
  PREFIX "" CONSTMEMREF_USE_HOST_MLIR ON)
target_link_libraries(ConstMemRefPluginCode PRIVATE ConstMemRefPipelines)
target_link_options(ConstMemRefPluginCode PRIVATE
  $<$<PLATFORM_ID:Darwin>:LINKER:-undefined,dynamic_lookup>)

add_library(ConstMemRefPlugin MODULE Loader.cpp)
constmemref_configure(ConstMemRefPlugin)
constmemref_export(ConstMemRefPlugin)
# MLIR's common headers define variables that need the host's symbols.
set_target_properties(ConstMemRefPlugin PROPERTIES
  PREFIX "" DISABLE_PRECOMPILE_HEADERS ON)
target_compile_definitions(ConstMemRefPlugin PRIVATE
  LLVM_DISABLE_ABI_BREAKING_CHECKS_ENFORCING=1
  CONSTMEMREF_PLUGIN_CODE="$<TARGET_FILE_NAME:ConstMemRefPluginCode>")
target_link_libraries(ConstMemRefPlugin PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(ConstMemRefPlugin ConstMemRefPluginCode)
