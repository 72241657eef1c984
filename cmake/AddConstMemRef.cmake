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
  if(NOT LLVM_ENABLE_RTTI)
    target_compile_options(${target} PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)
  endif()
  add_dependencies(${target} ConstMemRefIncGen)
endfunction()

# Links the given MLIR components, or the one shared library that holds them.
function(constmemref_link_mlir target visibility)
  if(TARGET MLIR AND TARGET LLVM)
    target_link_libraries(${target} ${visibility} MLIR LLVM)
  else()
    target_link_libraries(${target} ${visibility} ${ARGN})
  endif()
endfunction()

# constmemref_library(name sources... [LINK ours...] [MLIR components...])
function(constmemref_library name)
  cmake_parse_arguments(ARG "" "" "LINK;MLIR" ${ARGN})
  add_library(${name} STATIC ${ARG_UNPARSED_ARGUMENTS})
  constmemref_configure(${name})
  set_target_properties(${name} PROPERTIES
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  target_link_libraries(${name} PUBLIC ${ARG_LINK})
  constmemref_link_mlir(${name} PUBLIC ${ARG_MLIR})
endfunction()

# constmemref_tool(name sources... [LINK ours...] [MLIR components...])
function(constmemref_tool name)
  cmake_parse_arguments(ARG "" "" "LINK;MLIR" ${ARGN})
  add_executable(${name} ${ARG_UNPARSED_ARGUMENTS})
  constmemref_configure(${name})
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  target_link_libraries(${name} PRIVATE ${ARG_LINK})
  constmemref_link_mlir(${name} PRIVATE ${ARG_MLIR})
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
