#include "vulkan/Features.h"

#include "tensor/InputError.h"

#include <spirv/unified1/spirv.hpp11>

#include <algorithm>
#include <utility>

namespace convscope {
namespace {

constexpr std::uint32_t Never = UINT32_MAX;
constexpr std::uint32_t Vulkan11 = VK_API_VERSION_1_1;
constexpr std::uint32_t Vulkan12 = VK_API_VERSION_1_2;
constexpr std::uint32_t Vulkan13 = VK_API_VERSION_1_3;

struct FeatureRow {
    const char* extension;
    std::uint32_t coreSince;
    /// The sType of its feature structure, or 0 if it has none.
    int type = 0;
    /// In the structure's order. One with no name stays off.
    std::array<std::string_view, 12> members{};
    /// The first headers, and so the first validation layer, to know it.
    std::uint32_t knownSince = 0;
};

// clang-format off
#define FEATURES(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name
constexpr auto FeatureRows = std::to_array<FeatureRow>({
    {"VK_KHR_16bit_storage", Vulkan11, FEATURES(16BIT_STORAGE_FEATURES),
     {"storageBuffer16BitAccess", "uniformAndStorageBuffer16BitAccess", "storagePushConstant16"}},
    {"VK_KHR_variable_pointers", Vulkan11, FEATURES(VARIABLE_POINTERS_FEATURES),
     {"variablePointersStorageBuffer", "variablePointers"}},
    {"VK_KHR_8bit_storage", Vulkan12, FEATURES(8BIT_STORAGE_FEATURES),
     {"storageBuffer8BitAccess", "uniformAndStorageBuffer8BitAccess", "storagePushConstant8"}},
    {"VK_KHR_shader_float16_int8", Vulkan12, FEATURES(SHADER_FLOAT16_INT8_FEATURES),
     {"shaderFloat16", "shaderInt8"}},
    {"VK_KHR_shader_atomic_int64", Vulkan12, FEATURES(SHADER_ATOMIC_INT64_FEATURES),
     {"shaderBufferInt64Atomics", "shaderSharedInt64Atomics"}},
    {"VK_KHR_shader_subgroup_extended_types", Vulkan12,
     FEATURES(SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES), {"shaderSubgroupExtendedTypes"}},
    {"VK_EXT_scalar_block_layout", Vulkan12, FEATURES(SCALAR_BLOCK_LAYOUT_FEATURES),
     {"scalarBlockLayout"}},
    {"VK_KHR_uniform_buffer_standard_layout", Vulkan12,
     FEATURES(UNIFORM_BUFFER_STANDARD_LAYOUT_FEATURES), {"uniformBufferStandardLayout"}},
    {"VK_KHR_vulkan_memory_model", Vulkan12, FEATURES(VULKAN_MEMORY_MODEL_FEATURES),
     {"vulkanMemoryModel", "vulkanMemoryModelDeviceScope",
      "vulkanMemoryModelAvailabilityVisibilityChains"}},
    {"VK_KHR_buffer_device_address", Vulkan12, FEATURES(BUFFER_DEVICE_ADDRESS_FEATURES),
     {"bufferDeviceAddress"}},
    {"VK_KHR_shader_float_controls", Vulkan12},
    {"VK_KHR_spirv_1_4", Vulkan12},
    {"VK_EXT_descriptor_indexing", Vulkan12},
    {"VK_EXT_subgroup_size_control", Vulkan13, FEATURES(SUBGROUP_SIZE_CONTROL_FEATURES),
     {"subgroupSizeControl", "computeFullSubgroups"}},
    {"VK_KHR_shader_integer_dot_product", Vulkan13, FEATURES(SHADER_INTEGER_DOT_PRODUCT_FEATURES),
     {"shaderIntegerDotProduct"}},
    {"VK_KHR_zero_initialize_workgroup_memory", Vulkan13,
     FEATURES(ZERO_INITIALIZE_WORKGROUP_MEMORY_FEATURES), {"shaderZeroInitializeWorkgroupMemory"}},
    {"VK_KHR_maintenance4", Vulkan13, FEATURES(MAINTENANCE_4_FEATURES), {"maintenance4"}},
    {"VK_EXT_image_robustness", Vulkan13, FEATURES(IMAGE_ROBUSTNESS_FEATURES),
     {"robustImageAccess"}},
    {"VK_KHR_shader_non_semantic_info", Vulkan13},
    {"VK_KHR_format_feature_flags2", Vulkan13},
    // Without this, a texel outside an image may have 1 for its fourth channel.
    {"VK_EXT_robustness2", Never, FEATURES(ROBUSTNESS_2_FEATURES_EXT), {"", "robustImageAccess2"}},
    {"VK_EXT_shader_atomic_float", Never, FEATURES(SHADER_ATOMIC_FLOAT_FEATURES_EXT),
     {"shaderBufferFloat32Atomics", "shaderBufferFloat32AtomicAdd", "shaderBufferFloat64Atomics",
      "shaderBufferFloat64AtomicAdd", "shaderSharedFloat32Atomics", "shaderSharedFloat32AtomicAdd",
      "shaderSharedFloat64Atomics", "shaderSharedFloat64AtomicAdd", "shaderImageFloat32Atomics",
      "shaderImageFloat32AtomicAdd"}},
    {"VK_EXT_shader_atomic_float2", Never, FEATURES(SHADER_ATOMIC_FLOAT_2_FEATURES_EXT),
     {"shaderBufferFloat16Atomics", "shaderBufferFloat16AtomicAdd",
      "shaderBufferFloat16AtomicMinMax", "shaderBufferFloat32AtomicMinMax",
      "shaderBufferFloat64AtomicMinMax", "shaderSharedFloat16Atomics",
      "shaderSharedFloat16AtomicAdd", "shaderSharedFloat16AtomicMinMax",
      "shaderSharedFloat32AtomicMinMax", "shaderSharedFloat64AtomicMinMax",
      "shaderImageFloat32AtomicMinMax"}},
    {"VK_KHR_workgroup_memory_explicit_layout", Never,
     FEATURES(WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR),
     {"workgroupMemoryExplicitLayout", "workgroupMemoryExplicitLayoutScalarBlockLayout",
      "workgroupMemoryExplicitLayout8BitAccess", "workgroupMemoryExplicitLayout16BitAccess"}},
    {"VK_KHR_shader_subgroup_uniform_control_flow", Never,
     FEATURES(SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_FEATURES_KHR),
     {"shaderSubgroupUniformControlFlow"}},
    {"VK_KHR_shader_clock", Never, FEATURES(SHADER_CLOCK_FEATURES_KHR),
     {"shaderSubgroupClock", "shaderDeviceClock"}},
    {"VK_EXT_shader_subgroup_ballot", Never},
    {"VK_EXT_shader_subgroup_vote", Never},
    {"VK_GOOGLE_decorate_string", Never},
    {"VK_GOOGLE_hlsl_functionality1", Never},
    {"VK_GOOGLE_user_type", Never},
    {"VK_NV_cooperative_matrix", Never, FEATURES(COOPERATIVE_MATRIX_FEATURES_NV),
     {"cooperativeMatrix (NV)", "cooperativeMatrixRobustBufferAccess (NV)"}},
    {"VK_KHR_cooperative_matrix", Never, 1000506000,
     {"cooperativeMatrix", "cooperativeMatrixRobustBufferAccess"},
     VK_MAKE_API_VERSION(0, 1, 3, 255)},
    {"VK_KHR_shader_subgroup_rotate", Never, 1000416000,
     {"shaderSubgroupRotate", "shaderSubgroupRotateClustered"}, VK_MAKE_API_VERSION(0, 1, 3, 276)},
    {"VK_KHR_shader_maximal_reconvergence", Never, 1000434000, {"shaderMaximalReconvergence"},
     VK_MAKE_API_VERSION(0, 1, 3, 276)},
    {"VK_NV_cooperative_matrix2", Never, 1000593000,
     {"cooperativeMatrixWorkgroupScope", "cooperativeMatrixFlexibleDimensions",
      "cooperativeMatrixReductions", "cooperativeMatrixConversions",
      "cooperativeMatrixPerElementOperations", "cooperativeMatrixTensorAddressing",
      "cooperativeMatrixBlockLoads"}, VK_MAKE_API_VERSION(0, 1, 3, 300)},
    {"VK_KHR_shader_bfloat16", Never, 1000141000,
     {"shaderBFloat16Type", "shaderBFloat16DotProduct", "shaderBFloat16CooperativeMatrix"},
     VK_MAKE_API_VERSION(0, 1, 4, 311)},
});
#undef FEATURES
// clang-format on

using Core = VkPhysicalDeviceFeatures;

constexpr auto CoreFeatures = std::to_array<Named<VkBool32 Core::*>>({
    {"robustBufferAccess", &Core::robustBufferAccess},
    {"shaderFloat64", &Core::shaderFloat64},
    {"shaderInt64", &Core::shaderInt64},
    {"shaderInt16", &Core::shaderInt16},
    {"shaderImageGatherExtended", &Core::shaderImageGatherExtended},
    {"shaderStorageImageExtendedFormats", &Core::shaderStorageImageExtendedFormats},
    {"shaderStorageImageReadWithoutFormat", &Core::shaderStorageImageReadWithoutFormat},
    {"shaderStorageImageWriteWithoutFormat", &Core::shaderStorageImageWriteWithoutFormat},
});

/// In the order of their capabilities, from GroupNonUniform, and of their
/// VkSubgroupFeatureFlagBits.
constexpr auto SubgroupOperations = std::to_array<std::string_view>(
    {"basic subgroup operations", "subgroup votes", "subgroup arithmetic", "subgroup ballots",
     "subgroup shuffles", "relative subgroup shuffles", "clustered subgroup operations",
     "subgroup quad operations"});

using spv::Capability;

struct CapabilityRow {
    Capability capability;
    /// Any one of these will do. Every device has a capability that lists none.
    std::array<std::string_view, 3> needs{};
    bool interpreterHasIt = true;
};

// clang-format off
constexpr auto CapabilityRows = std::to_array<CapabilityRow>({
    {Capability::Matrix},
    {Capability::Shader},
    {Capability::Sampled1D},
    {Capability::Image1D},
    {Capability::SampledBuffer},
    {Capability::ImageBuffer},
    {Capability::ImageQuery},
    {Capability::StorageImageExtendedFormats},
    {Capability::DerivativeControl},
    {Capability::DeviceGroup},
    {Capability::Float16, {"shaderFloat16"}},
    {Capability::Float64, {"shaderFloat64"}},
    {Capability::Int8, {"shaderInt8"}},
    {Capability::Int16, {"shaderInt16"}},
    {Capability::Int64, {"shaderInt64"}},
    {Capability::StorageBuffer16BitAccess, {"storageBuffer16BitAccess"}},
    {Capability::UniformAndStorageBuffer16BitAccess, {"uniformAndStorageBuffer16BitAccess"}},
    {Capability::StoragePushConstant16, {"storagePushConstant16"}},
    {Capability::StorageBuffer8BitAccess, {"storageBuffer8BitAccess"}},
    {Capability::UniformAndStorageBuffer8BitAccess, {"uniformAndStorageBuffer8BitAccess"}},
    {Capability::StoragePushConstant8, {"storagePushConstant8"}},
    {Capability::ImageGatherExtended, {"shaderImageGatherExtended"}},
    {Capability::StorageImageReadWithoutFormat,
     {"shaderStorageImageReadWithoutFormat", "VK_KHR_format_feature_flags2"}},
    {Capability::StorageImageWriteWithoutFormat,
     {"shaderStorageImageWriteWithoutFormat", "VK_KHR_format_feature_flags2"}},
    {Capability::GroupNonUniform, {SubgroupOperations[0]}},
    {Capability::GroupNonUniformVote, {SubgroupOperations[1]}},
    {Capability::GroupNonUniformArithmetic, {SubgroupOperations[2]}},
    {Capability::GroupNonUniformBallot, {SubgroupOperations[3]}},
    {Capability::GroupNonUniformShuffle, {SubgroupOperations[4]}},
    {Capability::GroupNonUniformShuffleRelative, {SubgroupOperations[5]}},
    {Capability::GroupNonUniformClustered, {SubgroupOperations[6]}},
    {Capability::GroupNonUniformQuad, {SubgroupOperations[7]}},
    {Capability::GroupNonUniformRotateKHR, {"shaderSubgroupRotate"}},
    {Capability::SubgroupBallotKHR, {"VK_EXT_shader_subgroup_ballot"}},
    {Capability::SubgroupVoteKHR, {"VK_EXT_shader_subgroup_vote"}},
    {Capability::ShaderNonUniform, {"VK_EXT_descriptor_indexing"}},
    {Capability::VariablePointersStorageBuffer, {"variablePointersStorageBuffer"}},
    {Capability::VariablePointers, {"variablePointers"}},
    {Capability::PhysicalStorageBufferAddresses, {"bufferDeviceAddress"}},
    {Capability::VulkanMemoryModel, {"vulkanMemoryModel"}},
    {Capability::VulkanMemoryModelDeviceScope, {"vulkanMemoryModelDeviceScope"}},
    {Capability::WorkgroupMemoryExplicitLayoutKHR, {"workgroupMemoryExplicitLayout"}},
    {Capability::WorkgroupMemoryExplicitLayout8BitAccessKHR,
     {"workgroupMemoryExplicitLayout8BitAccess"}},
    {Capability::WorkgroupMemoryExplicitLayout16BitAccessKHR,
     {"workgroupMemoryExplicitLayout16BitAccess"}},
    {Capability::DenormPreserve, {"VK_KHR_shader_float_controls"}},
    {Capability::DenormFlushToZero, {"VK_KHR_shader_float_controls"}},
    {Capability::SignedZeroInfNanPreserve, {"VK_KHR_shader_float_controls"}},
    {Capability::RoundingModeRTE, {"VK_KHR_shader_float_controls"}},
    {Capability::RoundingModeRTZ, {"VK_KHR_shader_float_controls"}},
    {Capability::DotProduct, {"shaderIntegerDotProduct"}},
    {Capability::DotProductInputAll, {"shaderIntegerDotProduct"}},
    {Capability::DotProductInput4x8Bit, {"shaderIntegerDotProduct"}},
    {Capability::DotProductInput4x8BitPacked, {"shaderIntegerDotProduct"}},
    {Capability::Int64Atomics, {"shaderBufferInt64Atomics", "shaderSharedInt64Atomics"}},
    {Capability::AtomicFloat16AddEXT,
     {"shaderBufferFloat16AtomicAdd", "shaderSharedFloat16AtomicAdd"}},
    {Capability::AtomicFloat32AddEXT,
     {"shaderBufferFloat32AtomicAdd", "shaderSharedFloat32AtomicAdd",
      "shaderImageFloat32AtomicAdd"}},
    {Capability::AtomicFloat64AddEXT,
     {"shaderBufferFloat64AtomicAdd", "shaderSharedFloat64AtomicAdd"}},
    {Capability::AtomicFloat16MinMaxEXT,
     {"shaderBufferFloat16AtomicMinMax", "shaderSharedFloat16AtomicMinMax"}},
    {Capability::AtomicFloat32MinMaxEXT,
     {"shaderBufferFloat32AtomicMinMax", "shaderSharedFloat32AtomicMinMax",
      "shaderImageFloat32AtomicMinMax"}},
    {Capability::AtomicFloat64MinMaxEXT,
     {"shaderBufferFloat64AtomicMinMax", "shaderSharedFloat64AtomicMinMax"}},
    {Capability::ShaderClockKHR, {"VK_KHR_shader_clock"}, false},
    {Capability::CooperativeMatrixNV, {"cooperativeMatrix (NV)"}, false},
    {Capability(6022), {"cooperativeMatrix"}, false},
    {Capability(5430), {"cooperativeMatrixReductions"}, false},
    {Capability(5431), {"cooperativeMatrixConversions"}, false},
    {Capability(5432), {"cooperativeMatrixPerElementOperations"}, false},
    {Capability(5433), {"cooperativeMatrixTensorAddressing"}, false},
    {Capability(5434), {"cooperativeMatrixBlockLoads"}, false},
    {Capability(5439), {"cooperativeMatrixTensorAddressing"}, false},
    {Capability(5116), {"shaderBFloat16Type"}, false},
    {Capability(5117), {"shaderBFloat16DotProduct"}, false},
    {Capability(5118), {"shaderBFloat16CooperativeMatrix"}, false},
});
// clang-format on

/// The SPIR-V extensions that have no capability to stand for them.
constexpr auto ExtensionNeeds = std::to_array<Named<std::string_view>>({
    {"SPV_KHR_non_semantic_info", "VK_KHR_shader_non_semantic_info"},
    {"SPV_KHR_subgroup_uniform_control_flow", "shaderSubgroupUniformControlFlow"},
    {"SPV_KHR_maximal_reconvergence", "shaderMaximalReconvergence"},
});

} // namespace

Features::Features(const Offer& offer)
    : m_structures(FeatureRows.size())
{
    for (size_t i = 0; i < FeatureRows.size(); ++i) {
        const FeatureRow& row = FeatureRows[i];
        const bool isCore = offer.apiVersion >= row.coreSince;
        if (!isCore
            && (!offer.extensions.contains(row.extension) || offer.layerVersion < row.knownSince))
            continue;
        m_names.insert(row.extension);
        if (!isCore)
            m_extensions.push_back(row.extension);
        if (row.type != 0) {
            m_structures[i] = {VkStructureType(row.type), m_core.pNext};
            m_core.pNext = &m_structures[i];
        }
    }
    offer.query(m_core);
    takeCore();
    for (size_t i = 0; i < FeatureRows.size(); ++i) {
        for (size_t member = 0; member < FeatureRows[i].members.size(); ++member) {
            VkBool32& flag = m_structures[i].flags[member];
            if (const std::string_view name = FeatureRows[i].members[member]; name.empty())
                flag = VK_FALSE;
            else if (flag)
                m_names.insert(name);
        }
    }
    m_spirvMinor = offer.apiVersion >= Vulkan13   ? 6
                   : offer.apiVersion >= Vulkan12 ? 5
                   : has("VK_KHR_spirv_1_4")      ? 4
                                                  : 3;
}

void Features::takeCore()
{
    const Core offered = std::exchange(m_core.features, {});
    for (const auto& [name, member] : CoreFeatures) {
        m_core.features.*member = offered.*member;
        if (offered.*member)
            m_names.insert(name);
    }
}

void Features::addSubgroupOperations(VkSubgroupFeatureFlags operations)
{
    for (size_t bit = 0; bit < SubgroupOperations.size(); ++bit) {
        if (operations >> bit & 1)
            m_names.insert(SubgroupOperations[bit]);
    }
}

std::optional<Features::Lack> Features::lackFor(const Declarations& module) const
{
    if (module.minorVersion > m_spirvMinor)
        return Lack{fmt::format("SPIR-V 1.{}", module.minorVersion)};
    for (const std::uint32_t capability : module.capabilities) {
        const auto* const row =
            std::ranges::find(CapabilityRows, Capability(capability), &CapabilityRow::capability);
        if (row == CapabilityRows.end())
            refuse("it needs SPIR-V capability {}, which convscope does not turn on for any device",
                   capability);
        const auto isThere = [this](std::string_view name) { return has(name); };
        if (!row->needs[0].empty() && std::ranges::none_of(row->needs, isThere))
            return Lack{std::string(row->needs[0]), row->interpreterHasIt};
    }
    for (const auto& [extension, need] : ExtensionNeeds) {
        if (std::ranges::count(module.extensions, extension) > 0 && !has(need))
            return Lack{std::string(need)};
    }
    return std::nullopt;
}

} // namespace convscope
