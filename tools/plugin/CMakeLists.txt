add_library(ConstMemRefPlugin MODULE Plugin.cpp)
constmemref_configure(ConstMemRefPlugin)
set_target_properties(ConstMemRefPlugin PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_link_libraries(ConstMemRefPlugin PRIVATE ConstMemRefPipelines)
