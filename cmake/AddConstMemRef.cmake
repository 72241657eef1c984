# The functions that declare this project's targets.

# Gives a target the settings that all code of this project shares.
function(constmemref_configure target)
  target_compile_features(${target} PUBLIC cxx_std_17)
  set_target_properties(${target} PROPERTIES
    CXX_STANDARD 17 CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    PRIVATE ${PROJECT_SOURCE_DIR}/lib)
  target_include_directories(${target} SYSTEM PUBLIC
    $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
    "$<BUILD_INTERFACE:${MLIR_INCLUDE_DIRS}>"
    "$<BUILD_INTERFACE:${LLVM_INCLUDE_DIRS}>")
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wno-unused-parameter
    $<$<BOOL:${CONSTMEMREF_WERROR}>:-Werror>
    $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions>)

  # What decides the ABI has to be as in the build of MLIR.
  if(NOT LLVM_ENABLE_RTTI)
    target_compile_options(${target} PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)
  endif()
  if(LLVM_ENABLE_ASSERTIONS)
    target_compile_options(${target} PUBLIC -UNDEBUG)
  endif()
  string(REGEX MATCHALL "_(GLIBCXX|LIBCPP|FILE_OFFSET)[^ ;]*" abi_definitions
    "${LLVM_DEFINITIONS}")
  list(REMOVE_ITEM abi_definitions _GLIBCXX_USE_CXX11_ABI=1) # The default.
  target_compile_definitions(${target} PUBLIC ${abi_definitions})

  if(CONSTMEMREF_PRECOMPILE_HEADERS)
    # Executables get -fPIE, which a header compiled with -fPIC refuses.
    target_compile_options(${target} PRIVATE ${CMAKE_CXX_COMPILE_OPTIONS_PIC})
    if(NOT target STREQUAL "ConstMemRefPrecompiled")
      target_precompile_headers(${target} REUSE_FROM ConstMemRefPrecompiled)
    endif()
  endif()
  add_dependencies(${target} ConstMemRefIncGen)
endfunction()

# Sets `out` to the given MLIR components, or to the libraries that hold them.
function(constmemref_mlir_libraries out)
  if(CONSTMEMREF_LINK_MLIR_DYLIB)
    set(${out} MLIR LLVM PARENT_SCOPE)
  else()
    set(${out} ${ARGN} PARENT_SCOPE)
  endif()
endfunction()

# Adds a target to the installed package, in which ConstMemRefFoo is called
# ConstMemRef::Foo, and gives it that name in the build tree too.
function(constmemref_export target)
  string(REGEX REPLACE "^ConstMemRef" "" name ${target})
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name}
    INSTALL_RPATH "${LLVM_LIBRARY_DIR}"
    # Otherwise CMake pads the path with an empty entry, which means the working
    # directory.
    BUILD_WITH_INSTALL_RPATH ON
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "EXECUTABLE")
    add_executable(ConstMemRef::${name} ALIAS ${target})
  else()
    add_library(ConstMemRef::${name} ALIAS ${target})
  endif()
  set_property(GLOBAL APPEND PROPERTY CONSTMEMREF_TARGETS ${target})
endfunction()

# constmemref_library(name sources... [LINK ours...] [MLIR components...])
#
# A consumer that sets the property CONSTMEMREF_USE_HOST_MLIR gets the library
# without MLIR. A plugin needs that: a second copy of a static MLIR would have
# its own registries and type IDs.
function(constmemref_library name)
  cmake_parse_arguments(ARG "" "" "LINK;MLIR" ${ARGN})
  add_library(${name} STATIC ${ARG_UNPARSED_ARGUMENTS})
  constmemref_configure(${name})
  constmemref_export(${name})
  constmemref_mlir_libraries(mlir ${ARG_MLIR})
  list(TRANSFORM mlir REPLACE "^.+$"
    "$<$<NOT:$<BOOL:$<TARGET_PROPERTY:CONSTMEMREF_USE_HOST_MLIR>>>:\\0>")
  target_link_libraries(${name} PUBLIC ${ARG_LINK} ${mlir})
endfunction()

# Declares a library with no code of its own, which stands for `target`.
function(constmemref_forward name target)
  add_library(${name} INTERFACE)
  constmemref_export(${name})
  target_link_libraries(${name} INTERFACE ${target})
endfunction()

# constmemref_tool(name sources... [LINK ours...] [MLIR components...])
function(constmemref_tool name)
  cmake_parse_arguments(ARG "" "" "LINK;MLIR" ${ARGN})
  add_executable(${name} ${ARG_UNPARSED_ARGUMENTS})
  constmemref_configure(${name})
  constmemref_export(${name})
  constmemref_mlir_libraries(mlir ${ARG_MLIR})
  target_link_libraries(${name} PRIVATE ${ARG_LINK} ${mlir})
endfunction()

# Runs mlir-tblgen on `source` to make `output`; see add_public_tablegen_target.
macro(constmemref_tablegen source output)
  set(LLVM_TARGET_DEFINITIONS ${source})
  get_filename_component(output_dir ${CMAKE_CURRENT_BINARY_DIR}/${output} DIRECTORY)
  file(MAKE_DIRECTORY ${output_dir})
  tablegen(MLIR ${output} ${ARGN}
    EXTRA_INCLUDES ${PROJECT_SOURCE_DIR}/include ${MLIR_INCLUDE_DIRS})
  list(APPEND TABLEGEN_OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/${output})
endmacro()

if(CONSTMEMREF_PRECOMPILE_HEADERS)
  file(CONFIGURE OUTPUT Precompiled.cpp CONTENT "\n")
  add_library(ConstMemRefPrecompiled OBJECT ${PROJECT_BINARY_DIR}/Precompiled.cpp)
  constmemref_configure(ConstMemRefPrecompiled)
  target_precompile_headers(ConstMemRefPrecompiled PRIVATE
    <mlir/Dialect/Arith/IR/Arith.h>
    <mlir/Dialect/Bufferization/IR/Bufferization.h>
    <mlir/Dialect/Func/IR/FuncOps.h>
    <mlir/Dialect/MemRef/IR/MemRef.h>
    <mlir/Dialect/SCF/IR/SCF.h>
    <mlir/Dialect/Tensor/IR/Tensor.h>
    <mlir/IR/Dominance.h>
    <mlir/Pass/Pass.h>
    <mlir/Pass/PassManager.h>
    <mlir/Transforms/DialectConversion.h>)
endif()
