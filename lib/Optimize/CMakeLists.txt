# These passes are part of ConstMemRef::Core.
target_sources(ConstMemRefTransforms PRIVATE
  Extents.cpp
  Infer.cpp
  Reorder/AffineNests.cpp
  Reorder/LinalgOps.cpp
  Reorder/ReorderLoops.cpp
  Reorder/Strides.cpp
  Specialize.cpp
)
