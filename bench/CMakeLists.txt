add_executable(constmemref-compile-time compile_time.cpp)
constmemref_configure(constmemref-compile-time)
set_target_properties(constmemref-compile-time PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
constmemref_mlir_libraries(mlir MLIRAsyncDialect MLIRTransforms)
target_link_libraries(constmemref-compile-time PRIVATE ConstMemRefPipelines ${mlir})
