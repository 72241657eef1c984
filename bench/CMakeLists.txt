add_executable(constmemref-compile-time compile_time.cpp)
constmemref_configure(constmemref-compile-time)
set_target_properties(constmemref-compile-time PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
constmemref_mlir_libraries(mlir MLIRAsyncDialect MLIRTransforms)
target_link_libraries(constmemref-compile-time PRIVATE ConstMemRefPipelines ${mlir})

add_executable(constmemref-shield-time shield.cpp)
constmemref_configure(constmemref-shield-time)
set_target_properties(constmemref-shield-time PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
constmemref_mlir_libraries(mlir
  MLIRRegisterAllDialects MLIRRegisterAllExtensions MLIRRegisterAllPasses)
target_link_libraries(constmemref-shield-time PRIVATE ConstMemRefPipelines ${mlir})
