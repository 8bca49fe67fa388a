# The loader finds OddDriver's entry points first, and the others in its copy of the stand-in driver.
add_library(warpglass_plain_driver SHARED ../cuda/FakeDriver.cpp)
add_library(warpglass_odd_driver SHARED OddDriver.cpp)
target_include_directories(warpglass_plain_driver PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(warpglass_plain_driver PUBLIC warpglass_cuda_headers)
target_link_libraries(warpglass_odd_driver PRIVATE warpglass_plain_driver)
target_link_options(warpglass_odd_driver PRIVATE LINKER:--no-as-needed)
set_target_properties(warpglass_odd_driver PROPERTIES
    OUTPUT_NAME cuda
    SOVERSION 1
    CXX_VISIBILITY_PRESET default
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/driver)

warpglass_add_test_program(field-tests WIDGETS
    SUITES
        DoctorTest.cpp
        LinkTest.cpp
        RemotesTest.cpp
        SetUpTest.cpp
        SshTest.cpp
        ToolkitsTest.cpp
        ReplyValidationTest.cpp
    SOURCES StandIns.cpp SshServer.cpp
    USES warpglass_test_jobs warpglass_test_processes warpglass_test_window warpglass_worker)
add_dependencies(field-tests warpglass_odd_driver warpglass-remote-worker)
target_compile_definitions(field-tests PRIVATE
    WARPGLASS_ODD_DRIVER_FOLDER="$<TARGET_FILE_DIR:warpglass_odd_driver>")

if(NOT WARPGLASS_SANITIZE)
    add_test(NAME PackagesTest COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/packages-test ${PROJECT_BINARY_DIR})
    add_test(NAME WheelsTest COMMAND ${PROJECT_SOURCE_DIR}/tests/python/run)
    set_tests_properties(PackagesTest WheelsTest PROPERTIES SKIP_RETURN_CODE 77)
    set_tests_properties(WheelsTest PROPERTIES TIMEOUT 2400 COST 1000)
endif()
