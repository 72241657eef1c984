add_library(ConstMemRefPlugin MODULE Plugin.cpp)
constmemref_configure(ConstMemRefPlugin)
constmemref_export(ConstMemRefPlugin)
set_target_properties(ConstMemRefPlugin PROPERTIES
  PREFIX "" CONSTMEMREF_USE_HOST_MLIR ON)
target_link_libraries(ConstMemRefPlugin PRIVATE ConstMemRefPipelines)
target_link_options(ConstMemRefPlugin PRIVATE
  $<$<PLATFORM_ID:Darwin>:LINKER:-undefined,dynamic_lookup>)
