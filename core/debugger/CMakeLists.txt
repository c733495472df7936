convscope_library(debugger
    PUBLIC convscope::analysis convscope::io convscope::vulkan
    PRIVATE convscope::cpu convscope::resources)
