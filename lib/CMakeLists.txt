add_subdirectory(IR)
add_subdirectory(Support)
add_subdirectory(Analysis)
add_subdirectory(Transforms)
add_subdirectory(Shield)
add_subdirectory(Optimize)
target_sources(ConstMemRefTransforms PRIVATE Registration.cpp)
# The dialect, the analysis and the passes that need no back end.
constmemref_forward(ConstMemRefCore ConstMemRefTransforms)

add_subdirectory(Bufferization)
add_subdirectory(Backends)
add_subdirectory(Pipelines)
add_subdirectory(CAPI)

# The names that release 0.1 gave to what is now in lib/Backends.
constmemref_forward(ConstMemRefLowering ConstMemRefBackends)
constmemref_forward(ConstMemRefTarget ConstMemRefForeign)
