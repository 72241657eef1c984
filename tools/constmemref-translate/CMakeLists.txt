constmemref_tool(constmemref-translate
  constmemref-translate.cpp

  LINK
  ConstMemRefPipelines
  ConstMemRefSupport
  ConstMemRefTarget

  MLIR
  MLIRParser
  MLIRRegisterAllDialects
  MLIRRegisterAllExtensions
  MLIRSPIRVSerialization
)
