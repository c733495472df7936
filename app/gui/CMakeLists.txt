add_executable(convscope-gui main.cpp)
target_link_libraries(convscope-gui PRIVATE convscope::options convscope::views)
install(TARGETS convscope-gui)
