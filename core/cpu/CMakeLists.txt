convscope_library(cpu PUBLIC convscope::steps PRIVATE convscope::resources Eigen3::Eigen hwy::hwy)

# Packed parameters and quads of bytes are written as one type and read as another.
target_compile_options(convscope_cpu PRIVATE -fno-strict-aliasing)
convscope_vectorise(cpu)
# There a few registers are returned by value, which GCC takes for a read before they are set.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64 AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    target_compile_options(convscope_cpu PRIVATE -Wno-maybe-uninitialized)
endif()

# Highway includes each of these again for every instruction set.
file(GLOB paths CONFIGURE_DEPENDS paths/*.cpp)
set_source_files_properties(${paths} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
