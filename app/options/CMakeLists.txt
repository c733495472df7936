convscope_library(options PUBLIC convscope::debugger PRIVATE CLI11::CLI11)
target_compile_definitions(convscope_options PRIVATE CONVSCOPE_VERSION="${PROJECT_VERSION}")
