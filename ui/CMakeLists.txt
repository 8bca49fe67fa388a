find_package(Qt6 6.4 REQUIRED COMPONENTS PrintSupport Svg)
find_package(QCustomPlotQt6 REQUIRED)
find_library(WARPGLASS_QSCINTILLA qscintilla2_qt6 REQUIRED)

add_subdirectory(widgets)
add_subdirectory(backend)
add_subdirectory(document)
add_subdirectory(window)

set(panels counters debugger devices editor grading hostcode launch lessons manual pictures
    problems program results setup tune)
foreach(panel IN LISTS panels)
    add_subdirectory(${panel})
    target_link_libraries(warpglass_ui_window PRIVATE warpglass_ui_${panel})
endforeach()
