constmemref_library(ConstMemRefPipelines
  Registration.cpp

  LINK ConstMemRefTransforms
)
