# Makes build/python/constmemref, which finds the tools in its own bin/.
set(package ${CMAKE_CURRENT_BINARY_DIR}/constmemref)
foreach(file __init__.py py.typed)
  configure_file(constmemref/${file} ${package}/${file} COPYONLY)
endforeach()
file(CREATE_LINK ../../bin ${package}/bin SYMBOLIC)

if(SKBUILD)
  include(Wheel.cmake)
endif()
