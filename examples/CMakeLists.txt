# The tests run this through --exec.
add_executable(example-conv conv.cpp)
target_link_libraries(example-conv PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(example-conv PRIVATE -O0)

add_dependencies(convscope-tests convscope example-conv)
target_compile_definitions(convscope-tests PRIVATE PROGRAM_FOLDER="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
