constmemref_library(ConstMemRefTransforms
  BufferCopies.cpp
  Erase.cpp
  Facts.cpp
  Infer.cpp
  LegalizeCasts.cpp
  LegalizeClones.cpp
  LegalizeMinimize.cpp
  LegalizeSignatures.cpp
  LoadEffects.cpp
  Materializations.cpp
  PrintAnalysis.cpp
  Registration.cpp
  StockDeallocation.cpp
  TextNesting.cpp
  TypeErasure.cpp
  Verify.cpp
  VerifyEach.cpp

  LINK ConstMemRefAnalysis

  MLIR
  MLIRAsmParser
  MLIRParser
  MLIRPass
)
