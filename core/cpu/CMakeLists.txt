convscope_library(cpu PUBLIC convscope::steps PRIVATE convscope::resources Eigen3::Eigen hwy::hwy)

# Packed parameters and quads of bytes are written as one type and read as another.
target_compile_options(convscope_cpu PRIVATE -fno-strict-aliasing)
convscope_vectorise(cpu)

# Highway includes each of these again for every instruction set.
file(GLOB paths CONFIGURE_DEPENDS paths/*.cpp)
set_source_files_properties(${paths} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
