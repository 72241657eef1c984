constmemref_tool(constmemref-translate
  constmemref-translate.cpp

  LINK
  ConstMemRefForeign
  ConstMemRefPipelines
  ConstMemRefSupport

  MLIR
  MLIRParser
  MLIRRegisterAllDialects
  MLIRRegisterAllExtensions
  MLIRSPIRVSerialization
)
