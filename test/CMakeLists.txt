configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

add_subdirectory(lib)

add_executable(constmemref-capi-test CAPI/Inputs/client.c)
target_compile_options(constmemref-capi-test PRIVATE
  -Wall -Wextra -Wno-unused-parameter $<$<BOOL:${CONSTMEMREF_WERROR}>:-Werror>)
if(CONSTMEMREF_LINK_MLIR_DYLIB)
  target_link_libraries(constmemref-capi-test PRIVATE $<TARGET_FILE:MLIRCAPIFunc>)
else()
  target_link_libraries(constmemref-capi-test PRIVATE MLIRCAPIFunc)
endif()
target_link_libraries(constmemref-capi-test PRIVATE ConstMemRef::CAPI)

find_program(CONSTMEMREF_LIT NAMES lit llvm-lit
  HINTS ${LLVM_TOOLS_BINARY_DIR} DOC "LLVM's test runner")
if(CONSTMEMREF_LIT)
  add_custom_target(check-constmemref
    COMMAND ${CONSTMEMREF_LIT} -sv ${CMAKE_CURRENT_BINARY_DIR} USES_TERMINAL)
  get_property(targets GLOBAL PROPERTY CONSTMEMREF_TARGETS)
  add_dependencies(check-constmemref ${targets} constmemref-capi-test
    constmemref-test-opt constmemref-compile-time AcmePlugin)
else()
  message(STATUS "No check-constmemref target: set CONSTMEMREF_LIT to LLVM's lit")
endif()
