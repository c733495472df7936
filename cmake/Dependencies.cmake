find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

find_package(CLI11 REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
# Our kernels keep vectors in arrays, which the sizeless vectors of SVE and RVV do not allow.
target_compile_definitions(hwy::hwy INTERFACE
    "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
# GCC compiles implicit constructors outside Highway's NEON target, which includes this extension.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64 AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    target_compile_options(hwy::hwy INTERFACE -march=armv8-a+crypto)
endif()
find_package(nlohmann_json REQUIRED)
if(CONVSCOPE_WINDOW)
    find_package(GIF 5.1 REQUIRED)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets DBus Test)
endif()
find_package(TBB REQUIRED)
pkg_check_modules(muparser REQUIRED IMPORTED_TARGET muparser)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(zip REQUIRED IMPORTED_TARGET libzip)

# ONNX's package uses Protobuf's targets without finding them.
find_package(Protobuf REQUIRED)
find_package(ONNX REQUIRED)

# LunarG's SDK, where installed, comes before the distribution's packages.
if(DEFINED ENV{VULKAN_SDK})
    list(PREPEND CMAKE_PREFIX_PATH $ENV{VULKAN_SDK})
endif()
find_package(Vulkan REQUIRED)
find_package(SPIRV-Headers REQUIRED)
# glslang's package uses these two, and Threads, without finding them.
find_package(SPIRV-Tools REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)
find_package(glslang REQUIRED)
