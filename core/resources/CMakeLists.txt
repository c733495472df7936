convscope_library(resources)

file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
    ${PROJECT_SOURCE_DIR}/shaders/*
    ${PROJECT_SOURCE_DIR}/lessons/*.lesson
    ${PROJECT_SOURCE_DIR}/examples/cat*
    ${PROJECT_SOURCE_DIR}/core/cpu/kernels/*
    ${PROJECT_SOURCE_DIR}/core/report/html/page.*
    ${PROJECT_SOURCE_DIR}/core/report/html/*.js
    ${PROJECT_SOURCE_DIR}/core/report/script/*.py)
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE embeddedPaths)
set(table ${CMAKE_CURRENT_BINARY_DIR}/ResourceTable.cpp)
add_custom_command(OUTPUT ${table}
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${embedded}" -DOUTPUT=${table}
        -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS ${embeddedPaths} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    VERBATIM)
target_sources(convscope_resources PRIVATE ${table})
set_source_files_properties(${table} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
