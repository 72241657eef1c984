# Registering the dialect installs the shield, so whoever links the passes gets it.
target_sources(ConstMemRefTransforms PRIVATE
  ConstContent.cpp
  FactsWatch.cpp
  Hiding/Adapters.cpp
  Hiding/HiddenProgram.cpp
  Hiding/Hide.cpp
  Hiding/KeepPromises.cpp
  Hiding/Recheck.cpp
  Hiding/Records.cpp
  Hiding/RestoreOps.cpp
  Hiding/RestoreTypes.cpp
  PassNeeds.cpp
  PassRun.cpp
  Shield.cpp
  VerifyEach.cpp
  WithoutTypes.cpp
  WrapStockPasses.cpp
)
