constmemref_library(ConstMemRefTransforms
  Infer.cpp
  LegalizeCasts.cpp
  LegalizeClones.cpp
  LegalizeMinimize.cpp
  LegalizeSignatures.cpp
  LoadEffects.cpp
  Materializations.cpp
  Verify.cpp

  LINK ConstMemRefAnalysis ConstMemRefSupport

  MLIR
  MLIRParser
  MLIRPass
)
