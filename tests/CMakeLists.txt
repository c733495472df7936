find_package(benchmark REQUIRED)
find_package(Catch2 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/bench/")
add_executable(convscope-tests ${sources})
target_include_directories(convscope-tests PRIVATE .)
target_link_libraries(convscope-tests PRIVATE
    convscope::cli convscope::cpu convscope::views Catch2::Catch2 Eigen3::Eigen onnx_proto
    PkgConfig::stb Qt6::Test SPIRV-Tools-opt)
target_compile_definitions(convscope-tests PRIVATE PROJECT_ROOT="${PROJECT_SOURCE_DIR}")
set_source_files_properties(support/Main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Tests are quick to run and slow to compile.
target_compile_options(convscope-tests PRIVATE $<$<CONFIG:Release>:-O1>)

# Each folder's tests carry its name as their tag.
foreach(folder analysis app cpu debugger io problem reference spirv tensor views)
    add_test(NAME ${folder} COMMAND convscope-tests --warn NoAssertions "[${folder}]")
    set_tests_properties(${folder} PROPERTIES
        ENVIRONMENT VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT)
endforeach()

# These two need a process of their own, on what looks like a machine with no driver or no display.
add_test(NAME no-device COMMAND convscope check example:cat --path lds)
set_tests_properties(no-device PROPERTIES
    ENVIRONMENT "VK_DRIVER_FILES=/none;VK_ICD_FILENAMES=/none"
    PASS_REGULAR_EXPRESSION "lds on the interpreter.*Match.*There is no Vulkan device")
add_test(NAME no-display COMMAND convscope-gui --screenshot window.png)
set_tests_properties(no-display PROPERTIES
    ENVIRONMENT "DISPLAY=;WAYLAND_DISPLAY=;QT_QPA_PLATFORM="
    PASS_REGULAR_EXPRESSION "Match: all 37,632 outputs.*Saved a picture")

file(GLOB benchmarks CONFIGURE_DEPENDS bench/*.cpp)
add_executable(convscope-bench ${benchmarks})
target_link_libraries(convscope-bench PRIVATE convscope::views benchmark::benchmark)
