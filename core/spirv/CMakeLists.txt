convscope_library(spirv
    PUBLIC convscope::steps SPIRV-Headers::SPIRV-Headers
    PRIVATE convscope::json Eigen3::Eigen PkgConfig::muparser
        glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits SPIRV-Tools-opt)
convscope_vectorise(spirv)
target_compile_definitions(convscope_spirv PRIVATE SPV_ENABLE_UTILITY_CODE)
