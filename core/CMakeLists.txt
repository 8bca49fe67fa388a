find_package(PkgConfig REQUIRED)
pkg_check_modules(libdw REQUIRED IMPORTED_TARGET GLOBAL libdw libelf)

foreach(folder base platform model hardware formula ptx compile cuda sim api)
    add_subdirectory(${folder})
endforeach()

if(WARPGLASS_PROGRAMS)
    find_package(nlohmann_json 3.10 REQUIRED GLOBAL)
    find_package(tomlplusplus REQUIRED)
    foreach(folder analysis estimate debug measure protocol program nvcc runtime worker client data pictures experiment report
            tools/doctor tools/export tools/grading tools/lessons tools/tuning cli)
        add_subdirectory(${folder})
    endforeach()
endif()
