configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

find_program(CONSTMEMREF_LIT NAMES lit llvm-lit
  HINTS ${LLVM_TOOLS_BINARY_DIR} DOC "LLVM's test runner")
if(CONSTMEMREF_LIT)
  add_custom_target(check-constmemref
    COMMAND ${CONSTMEMREF_LIT} -sv ${CMAKE_CURRENT_BINARY_DIR} USES_TERMINAL)
  get_property(targets GLOBAL PROPERTY CONSTMEMREF_TARGETS)
  add_dependencies(check-constmemref ${targets})
else()
  message(STATUS "No check-constmemref target: set CONSTMEMREF_LIT to LLVM's lit")
endif()
