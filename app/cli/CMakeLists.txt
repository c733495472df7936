convscope_library(cli PUBLIC convscope::options convscope::report PRIVATE convscope::lessons convscope::process)

add_executable(convscope main.cpp)
target_link_libraries(convscope PRIVATE convscope::cli)
install(TARGETS convscope)
