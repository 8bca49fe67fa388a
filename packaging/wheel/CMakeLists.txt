# What packaging/build-wheels gives scikit-build-core in place of the project: it compiles nothing, takes one
# wheel's components from the finished BUILD, and adds the libraries that they need.

cmake_minimum_required(VERSION 3.25)
project(warpglass-wheel LANGUAGES NONE)

add_custom_target(programs)
add_custom_target(warpglass-gui)

# pip asks for the component `ours`, and gets the build's component `theirs`.
function(take ours theirs)
    install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND \"${CMAKE_COMMAND}\" -E env CMAKE_INSTALL_ALWAYS=1
        \"${CMAKE_COMMAND}\" --install [[${BUILD}]] --strip --component ${theirs} --prefix \"\${CMAKE_INSTALL_PREFIX}\")"
        COMPONENT ${ours})
endfunction()

take(programs programs)
take(programs wheel)
take(data data)
take(window window)

foreach(component programs window)
    install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND
        [[${PROJECT_SOURCE_DIR}/../bundle-libraries]] \"\${CMAKE_INSTALL_PREFIX}\" -${component})"
        COMPONENT ${component})
endforeach()
