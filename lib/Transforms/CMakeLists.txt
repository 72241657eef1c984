constmemref_library(ConstMemRefTransforms
  BufferCopies.cpp
  Erase.cpp
  Extents.cpp
  Facts.cpp
  Infer.cpp
  InferRemarks.cpp
  LegalizeCasts.cpp
  LegalizeClones.cpp
  LegalizeExemptions.cpp
  LegalizeMinimize.cpp
  LegalizeReads.cpp
  LegalizeSignatures.cpp
  LoadEffects.cpp
  Materializations.cpp
  OpErasure.cpp
  Premises.cpp
  PrintAnalysis.cpp
  Registration.cpp
  RuntimeVerification.cpp
  Specialize.cpp
  StockDeallocation.cpp
  TextNesting.cpp
  TypeErasure.cpp
  Verify.cpp
  ViewResults.cpp

  LINK ConstMemRefAnalysis

  MLIR
  MLIRAsmParser
  MLIRParser
  MLIRPass
  MLIRRuntimeVerifiableOpInterface
  MLIRSCFDialect
)
