# What scikit-build-core puts into the wheel, beside the Python package: the two tools
# that the package runs. With $CONSTMEMREF_BUILD they are taken from that build folder.
add_custom_target(constmemref-wheel)
foreach(tool constmemref-check constmemref-opt)
  if(TARGET ${tool})
    add_dependencies(constmemref-wheel ${tool})
    install(TARGETS ${tool} DESTINATION constmemref/bin COMPONENT wheel)
  else()
    install(PROGRAMS $ENV{CONSTMEMREF_BUILD}/bin/${tool}
      DESTINATION constmemref/bin COMPONENT wheel)
  endif()
endforeach()
