constmemref_library(ConstMemRefSupport
  BytecodeNesting.cpp
  ForeignIR.cpp
  Limits.cpp
  Version.cpp

  LINK ConstMemRefCore

  MLIR
  MLIRBytecodeReader
  MLIRIR
)
target_include_directories(ConstMemRefSupport PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/tools>)
set_source_files_properties(Version.cpp PROPERTIES
  COMPILE_DEFINITIONS CONSTMEMREF_VERSION="${PROJECT_VERSION}")
