# These passes are part of ConstMemRef::Core.
target_sources(ConstMemRefTransforms PRIVATE
  Extents.cpp
  Infer.cpp
  Specialize.cpp
)
