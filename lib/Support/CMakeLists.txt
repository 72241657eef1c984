constmemref_library(ConstMemRefSupport
  BytecodeNesting.cpp
  ForeignIR.cpp
  JSONAttribute.cpp
  Limits.cpp
  TextNesting.cpp
  TextScanner.cpp
  Version.cpp

  LINK ConstMemRefIR

  MLIR
  MLIRBytecodeReader
  MLIRIR
)
set_source_files_properties(Version.cpp PROPERTIES
  COMPILE_DEFINITIONS CONSTMEMREF_VERSION="${PROJECT_VERSION}")
