constmemref_tool(constmemref-check
  Baseline.cpp
  CheckFile.cpp
  Inputs.cpp
  Link.cpp
  Sarif.cpp
  Text.cpp
  constmemref-check.cpp

  LINK ConstMemRefCore ConstMemRefSupport

  MLIR
  MLIRParser
  MLIRPluginsLib
  MLIRRegisterAllDialects
  MLIRRegisterAllExtensions
)
# A plugin takes MLIR, and our traits and interfaces, from the tool.
set_target_properties(constmemref-check PROPERTIES ENABLE_EXPORTS ON)
target_include_directories(constmemref-check PRIVATE ${PROJECT_SOURCE_DIR}/tools)
