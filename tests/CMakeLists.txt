find_package(benchmark REQUIRED)
find_package(Catch2 REQUIRED)

set(folders analysis app cpu debugger diagnosis families io lessons picture problem reference report spirv tensor vulkan)
if(CONVSCOPE_WINDOW)
    list(APPEND folders views)
endif()
list(TRANSFORM folders APPEND /*.cpp OUTPUT_VARIABLE patterns)
file(GLOB sources CONFIGURE_DEPENDS support/*.cpp ${patterns})

add_executable(convscope-tests ${sources})
target_include_directories(convscope-tests PRIVATE .)
target_link_libraries(convscope-tests PRIVATE
    convscope::cli convscope::cpu convscope::lessons convscope::process
    Catch2::Catch2 Eigen3::Eigen onnx_proto PkgConfig::stb SPIRV-Tools-opt Vulkan::Headers)
target_compile_definitions(convscope-tests PRIVATE PROJECT_ROOT="${PROJECT_SOURCE_DIR}")
set_source_files_properties(support/Main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Tests are quick to run and slow to compile.
target_compile_options(convscope-tests PRIVATE $<$<CONFIG:Release>:-O1>)

# Each folder's tests carry its name as their tag.
foreach(folder IN LISTS folders)
    add_test(NAME ${folder} COMMAND convscope-tests --warn NoAssertions "[${folder}]")
    set_tests_properties(${folder} PROPERTIES ENVIRONMENT
        VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT)
endforeach()

# This and no-display need a process of their own, on what looks like a machine with no driver or
# no display.
add_test(NAME no-device COMMAND convscope check example:cat --path lds)
set_tests_properties(no-device PROPERTIES
    ENVIRONMENT "VK_DRIVER_FILES=/none;VK_ICD_FILENAMES=/none"
    PASS_REGULAR_EXPRESSION "lds on the interpreter.*Match.*There is no Vulkan device")

if(CONVSCOPE_WINDOW)
    target_link_libraries(convscope-tests PRIVATE convscope::views Qt6::Test)
    target_compile_definitions(convscope-tests PRIVATE CONVSCOPE_WINDOW)

    add_test(NAME no-display COMMAND convscope-gui --screenshot window.png)
    set_tests_properties(no-display PROPERTIES
        ENVIRONMENT "DISPLAY=;WAYLAND_DISPLAY=;QT_QPA_PLATFORM="
        PASS_REGULAR_EXPRESSION "Match: all 37,632 outputs.*Saved a picture")

    file(GLOB benchmarks CONFIGURE_DEPENDS bench/*.cpp)
    add_executable(convscope-bench ${benchmarks})
    target_link_libraries(convscope-bench PRIVATE convscope::process convscope::views benchmark::benchmark Qt6::Test)
endif()
