# What is installed besides the library, and how CPack makes the .deb and the portable archive of it.
#
#   programs   the command line, the worker, and the two helpers for whole CUDA programs
#   data       what they look for beside themselves
#   window     the window, and its server for browsers
#   manual     the docs
#   desktop    what only a system-wide installation has a use for

# The programs find these two folders from their own, so they do not follow GNUInstallDirs.
set(helpers libexec/warpglass)
set(shared share/warpglass)
set(desktop ${PROJECT_SOURCE_DIR}/packaging/desktop)

# The programs in the build folder find these where installed ones do.
configure_file(packaging/fetch-cuda ${helpers}/fetch-cuda COPYONLY)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${shared})
foreach(folder lessons gradescope)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/resources/${folder} ${PROJECT_BINARY_DIR}/${shared}/${folder} SYMBOLIC)
endforeach()
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/app/web ${PROJECT_BINARY_DIR}/${shared}/web SYMBOLIC)

install(TARGETS warpglass warpglass-worker COMPONENT programs)
install(TARGETS warpglass-nvcc warpglass-runtime DESTINATION ${helpers} COMPONENT programs)

include(packaging/cmake/WheelProgram.cmake)

install(PROGRAMS packaging/fetch-cuda DESTINATION ${helpers} COMPONENT data)
install(PROGRAMS ${PROJECT_BINARY_DIR}/${helpers}/warpglass-remote-worker DESTINATION ${helpers} COMPONENT data OPTIONAL)
install(DIRECTORY resources/examples resources/lessons DESTINATION ${shared} COMPONENT data)
install(DIRECTORY resources/gradescope DESTINATION ${shared} USE_SOURCE_PERMISSIONS COMPONENT data)
install(FILES resources/icons/warpglass.svg DESTINATION ${shared} COMPONENT data)
install(DIRECTORY docs TYPE DOC COMPONENT manual)
install(FILES README.md ${desktop}/copyright TYPE DOC COMPONENT manual)
# Xbyak is compiled in, so no package of its own brings its notice.
install(FILES /usr/share/doc/libxbyak-dev/copyright TYPE DOC RENAME copyright.xbyak COMPONENT manual OPTIONAL)

if(WARPGLASS_WINDOW)
    install(TARGETS warpglass-gui COMPONENT window)
    install(DIRECTORY app/web DESTINATION ${shared} COMPONENT window PATTERN __pycache__ EXCLUDE)
endif()

install(FILES ${desktop}/org.warpglass.Warpglass.desktop DESTINATION share/applications COMPONENT desktop)
install(FILES ${desktop}/org.warpglass.Warpglass.metainfo.xml DESTINATION share/metainfo COMPONENT desktop)
install(FILES resources/icons/warpglass.svg DESTINATION share/icons/hicolor/scalable/apps COMPONENT desktop)
install(FILES ${desktop}/warpglass-types.xml DESTINATION share/mime/packages RENAME warpglass.xml COMPONENT desktop)
install(FILES ${desktop}/completion.bash DESTINATION share/bash-completion/completions RENAME warpglass COMPONENT desktop)
install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND
    [[${PROJECT_SOURCE_DIR}/packaging/make-manual]] [[$<TARGET_FILE:warpglass>]] [[${PROJECT_BINARY_DIR}/man1]])"
    COMPONENT desktop)
install(DIRECTORY ${PROJECT_BINARY_DIR}/man1 TYPE MAN COMPONENT desktop)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_MONOLITHIC_INSTALL ON)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_SOURCE_DIR}/dist)
set(CPACK_PACKAGE_CONTACT "Warpglass contributors <maintainers@warpglass.invalid>" CACHE STRING "The .deb's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "desktop explorer and simulator for CUDA kernels")
set(CPACK_PACKAGE_DESCRIPTION [[
Write a kernel, fill its buffers and run it, with no host code, on an NVIDIA
GPU or on a built-in simulator. The simulator finds races and overruns, shows
why a kernel is slow, and steps through it forwards and backwards. Lessons
and a grader for workshops are included.

Compiling needs NVIDIA's NVRTC, and whole programs need its nvcc.
"warpglass doctor" offers to fetch both.]])
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++, python3-pip, ca-certificates, openssh-client, bubblewrap")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clangd, clang-format, tigervnc-standalone-server, openbox, novnc, python3-tornado")
set(CPACK_WARPGLASS_SOURCE ${PROJECT_SOURCE_DIR})
set(CPACK_WARPGLASS_BUILD ${PROJECT_BINARY_DIR})
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/PackageChoices.cmake)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/PackageFinish.cmake)
if(PROJECT_IS_TOP_LEVEL)
    include(CPack)
endif()
