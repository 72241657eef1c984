# libMLIR does not hold MLIR's C API. Its archive is named by path, because its
# target would bring the static components too.
if(CONSTMEMREF_LINK_MLIR_DYLIB)
  set(mlir_c_api $<TARGET_FILE:MLIRCAPIIR>)
endif()

constmemref_library(ConstMemRefCAPI
  ConstMemRef.cpp

  LINK ConstMemRefPipelines ConstMemRefSupport ${mlir_c_api}

  MLIR
  MLIRCAPIIR
)
