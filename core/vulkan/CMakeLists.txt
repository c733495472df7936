# The loader is opened at run time, so the programs start on a machine without one.
convscope_library(vulkan PUBLIC convscope::spirv
    PRIVATE convscope::process SPIRV-Headers::SPIRV-Headers Vulkan::Headers ${CMAKE_DL_LIBS})
target_compile_definitions(convscope_vulkan PRIVATE
    VULKAN_HPP_NO_STRUCT_CONSTRUCTORS VULKAN_HPP_NO_SETTERS
    VULKAN_HPP_NO_SPACESHIP_OPERATOR VK_NO_PROTOTYPES)
