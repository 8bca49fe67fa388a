# CPack reads this for each kind of package. `cpack -G TGZ -D WARPGLASS_OFFLINE=ON` adds NVRTC to the archive.

set(components programs data window manual)
if(CPACK_GENERATOR STREQUAL DEB)
    list(APPEND components desktop)
elseif(WARPGLASS_OFFLINE)
    set(CPACK_PACKAGE_FILE_NAME warpglass-${CPACK_PACKAGE_VERSION}-offline)
else()
    set(CPACK_PACKAGE_FILE_NAME warpglass-${CPACK_PACKAGE_VERSION}-portable)
endif()

set(CPACK_INSTALL_CMAKE_PROJECTS "")
foreach(component IN LISTS components)
    list(APPEND CPACK_INSTALL_CMAKE_PROJECTS ${CPACK_WARPGLASS_BUILD} warpglass ${component} /)
endforeach()
