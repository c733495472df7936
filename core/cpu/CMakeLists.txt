convscope_library(cpu PUBLIC convscope::steps PRIVATE convscope::resources hwy::hwy)

# The kernels keep vectors in arrays, which the sizeless vectors of SVE and RVV do not allow.
target_compile_definitions(convscope_cpu PRIVATE
    "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")

# Highway includes each of these again for every instruction set.
set_source_files_properties(Depthwise.cpp Direct.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
