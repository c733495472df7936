convscope_library(debugger
    PUBLIC convscope::diagnosis convscope::io convscope::picture convscope::vulkan
    PRIVATE convscope::cpu convscope::process convscope::resources)
