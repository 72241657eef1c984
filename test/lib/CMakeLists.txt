constmemref_tablegen(TestDialect.td TestDialect.h.inc -gen-dialect-decls -dialect=acme)
constmemref_tablegen(TestDialect.td TestDialect.cpp.inc -gen-dialect-defs -dialect=acme)
constmemref_tablegen(TestDialect.td TestOps.h.inc -gen-op-decls)
constmemref_tablegen(TestDialect.td TestOps.cpp.inc -gen-op-defs)

add_executable(constmemref-test-opt
  constmemref-test-opt.cpp HostModels.cpp HostPasses.cpp ShieldPasses.cpp
  TestDialect.cpp ${TABLEGEN_OUTPUT})
constmemref_configure(constmemref-test-opt)
set_target_properties(constmemref-test-opt PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_include_directories(constmemref-test-opt SYSTEM PRIVATE
  ${CMAKE_CURRENT_BINARY_DIR})
constmemref_mlir_libraries(mlir
  MLIROptLib MLIRRegisterAllDialects MLIRRegisterAllExtensions MLIRRegisterAllPasses)
target_link_libraries(constmemref-test-opt PRIVATE ConstMemRefPipelines ${mlir})

add_library(AcmePlugin MODULE TestDialect.cpp TestPlugin.cpp)
constmemref_configure(AcmePlugin)
set_target_properties(AcmePlugin PROPERTIES PREFIX "")
target_include_directories(AcmePlugin SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(AcmePlugin constmemref-test-opt) # It generates the ops.
