constmemref_library(ConstMemRefTransforms
  Erase/Erase.cpp
  Erase/Facts.cpp
  Erase/OpErasure.cpp
  Erase/Premises.cpp
  Erase/TypeErasure.cpp
  Erase/ViewResults.cpp
  Legalize/Clones.cpp
  Legalize/Exemptions.cpp
  Legalize/LegalizeCasts.cpp
  Legalize/Minimize.cpp
  Legalize/Reads.cpp
  Legalize/Signatures.cpp
  Legalize/TypeTrial.cpp
  LoadEffects.cpp
  Materializations.cpp
  PrintAnalysis.cpp
  RuntimeVerification.cpp
  StockDeallocation.cpp
  Utils/BufferCopies.cpp
  Verify.cpp

  LINK ConstMemRefAnalysis ConstMemRefSupport

  MLIR
  MLIRAsmParser
  MLIRParser
  MLIRPass
  MLIRRuntimeVerifiableOpInterface
  MLIRSCFDialect
)
