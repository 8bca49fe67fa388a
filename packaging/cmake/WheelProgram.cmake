# The command line once more, for the wheel, which must start on Ubuntu 22.04 since Colab runs that. Of all that it
# needs, only Debian's libarchive asks for a newer glibc, for arc4random_buf(). So here that is linked in, with
# getentropy() in the function's place. It makes only the salt of an encrypted archive, which we never write.

if(WARPGLASS_SANITIZE OR SKBUILD OR NOT libarchive_STATIC_LIBRARIES)
    return()
endif()
find_library(WARPGLASS_STATIC_ARCHIVE libarchive.a)
list(REMOVE_ITEM libarchive_STATIC_LIBRARIES archive)
foreach(name IN LISTS libarchive_STATIC_LIBRARIES)
    find_library(WARPGLASS_ARCHIVE_NEEDS_${name} ${name})
    if(NOT WARPGLASS_STATIC_ARCHIVE OR NOT WARPGLASS_ARCHIVE_NEEDS_${name})
        return()
    endif()
endforeach()

set(archive ${PROJECT_BINARY_DIR}/wheel/libarchive.a)
add_custom_command(OUTPUT ${archive} DEPENDS ${WARPGLASS_STATIC_ARCHIVE}
    COMMAND ${CMAKE_OBJCOPY} --redefine-sym arc4random_buf=getentropy ${WARPGLASS_STATIC_ARCHIVE} ${archive})

add_executable(warpglass-for-wheel app/cli/main.cpp ${archive})
target_link_libraries(warpglass-for-wheel PRIVATE
    $<LINK_LIBRARY:WHOLE_ARCHIVE,${archive}> warpglass_cli ${libarchive_STATIC_LIBRARIES})
target_link_options(warpglass-for-wheel PRIVATE LINKER:--as-needed)
set_target_properties(warpglass-for-wheel PROPERTIES OUTPUT_NAME warpglass RUNTIME_OUTPUT_DIRECTORY wheel)
add_dependencies(programs warpglass-for-wheel)

install(TARGETS warpglass-for-wheel COMPONENT wheel EXCLUDE_FROM_ALL)
install(FILES /usr/share/doc/libarchive-dev/copyright DESTINATION share/licenses-programs RENAME libarchive
    COMPONENT wheel EXCLUDE_FROM_ALL OPTIONAL)
install(FILES /usr/share/doc/libxbyak-dev/copyright DESTINATION share/licenses-programs RENAME xbyak
    COMPONENT wheel EXCLUDE_FROM_ALL OPTIONAL)
