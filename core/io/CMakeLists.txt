convscope_library(io
    PUBLIC convscope::json convscope::spirv convscope::steps
    PRIVATE convscope::process convscope::reference convscope::resources onnx PkgConfig::stb PkgConfig::zip)
target_compile_definitions(convscope_io PRIVATE CONVSCOPE_VERSION="${PROJECT_VERSION}")
