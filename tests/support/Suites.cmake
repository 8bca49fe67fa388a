# warpglass_add_test_library(<name> SOURCES <file>.. USES <target>..) makes warpglass_test_<name>, of what several
# test programs share. Optimising test code only costs build time.
function(warpglass_add_test_library name)
    warpglass_add_library(test_${name} ${ARGN})
    target_compile_options(warpglass_test_${name} PRIVATE -O0)
endfunction()

# warpglass_add_test_program(<name> [WIDGETS] SUITES <file>.. [GPU_SUITES <file>..] [SOURCES <file>..] [USES <target>..])
#
# Links many Qt Test suites into one program, because compiling and linking cost more than the tests.
# Each file FooTest.cpp holds the class FooTest and ends with WARPGLASS_SUITE(FooTest).
# `<name> FooTest [Qt Test's arguments]` runs one suite; CTest knows each by its name.
# A GPU suite is also registered as FooTest.gpu, which runs it with WARPGLASS_TEST_DEVICE=0.
function(warpglass_add_test_program name)
    cmake_parse_arguments(PARSE_ARGV 1 arg WIDGETS "" "SUITES;GPU_SUITES;SOURCES;USES")
    set(support ${PROJECT_SOURCE_DIR}/tests/support)
    set(environment
        QT_QPA_PLATFORM=offscreen
        XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/tests/cache
        LSAN_OPTIONS=suppressions=${support}/leaks.supp:print_suppressions=0
        TSAN_OPTIONS=suppressions=${support}/races.supp:halt_on_error=1)
    if(WARPGLASS_SANITIZE MATCHES address)
        # Users' programs load our runtime. They need the sanitizer before the C library, but after our `free`.
        list(APPEND environment "NVCC_APPEND_FLAGS=-lcudart -lasan" ASAN_OPTIONS=verify_asan_link_order=0)
    endif()
    set(allSkipped "SKIP +: [A-Za-z:]+initTestCase")

    foreach(file IN LISTS arg_SUITES arg_GPU_SUITES)
        cmake_path(GET file STEM suite)
        string(APPEND declarations "std::unique_ptr<QObject> create${suite}();\n")
        string(APPEND suites "        {\"${suite}\", create${suite}},\n")
        add_test(NAME ${suite} COMMAND ${name} ${suite})
        set_tests_properties(${suite} PROPERTIES ENVIRONMENT "${environment}" SKIP_REGULAR_EXPRESSION ${allSkipped})
        if(file IN_LIST arg_GPU_SUITES)
            add_test(NAME ${suite}.gpu COMMAND ${name} ${suite})
            set_tests_properties(${suite}.gpu PROPERTIES
                ENVIRONMENT "${environment};WARPGLASS_TEST_DEVICE=0"
                SKIP_REGULAR_EXPRESSION ${allSkipped}
                LABELS gpu)
        endif()
    endforeach()

    set(application QCoreApplication)
    if(arg_WIDGETS)
        set(application QApplication)
    endif()
    set(main ${CMAKE_CURRENT_BINARY_DIR}/${name}-main.cpp)
    configure_file(${support}/main.cpp.in ${main} @ONLY)

    add_executable(${name} ${main} ${arg_SUITES} ${arg_GPU_SUITES} ${arg_SOURCES})
    set_target_properties(${name} PROPERTIES AUTOMOC ON)
    warpglass_unify(${name})
    target_link_libraries(${name} PRIVATE rapidcheck warpglass_test_suite ${arg_USES})
    target_compile_options(${name} PRIVATE -O0)
endfunction()
