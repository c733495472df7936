convscope_library(lessons
    PUBLIC convscope::debugger convscope::process
    PRIVATE convscope::resources)
