#include "spirv/launch/Values.h"

#include <cstring>

namespace convscope::spirv {
namespace {

constexpr Index MostBlockBytes = 1 << 16;

/// One for each component, or none if the launch file does not set the member.
std::vector<Bits> bitsFor(const Sizes& sizes, const Launch::Pass& pass, const Member& member)
{
    const auto given = entryFor(pass.values, member.names);
    if (given == pass.values.end())
        return {};
    const auto& [name, texts] = *given;
    if (texts.size() != member.components.size())
        refuse("values.{} has {} expressions, and the shader's has {} numbers", name, texts.size(),
               member.components.size());
    std::vector<Bits> result;
    for (size_t i = 0; i < texts.size(); ++i) {
        const Scalar type = member.components[i].type;
        const bool floats = type.kind == Scalar::Float;
        const double value = concerning("values." + name, [&] {
            const Expression expression(texts[i], sizes.data.problem, sizes.defines);
            return floats ? expression.value() : double(expression.integer());
        });
        result.push_back(bitsOf(value, type));
        if (!floats && valueOf(result.back(), type) != value)
            refuse("values.{} is {}, which does not fit in its {} {} bits", name, value, type.width,
                   type.kind == Scalar::Signed ? "signed" : "unsigned");
    }
    return result;
}

} // namespace

std::map<Id, Bits> specialisationOf(const Sizes& sizes, const Launch::Pass& pass,
                                    std::span<const SpecConstant> constants)
{
    std::map<Id, Bits> values;
    for (const SpecConstant& constant : constants) {
        for (const Bits bits : bitsFor(sizes, pass, constant))
            values[constant.id] = bits;
    }
    return values;
}

std::vector<std::byte> bytesOf(const Sizes& sizes, const Launch::Pass& pass,
                               std::span<const Member> members)
{
    std::vector<std::byte> bytes(4);
    for (const Member& member : members) {
        const std::vector<Bits> values = bitsFor(sizes, pass, member);
        for (size_t i = 0; i < member.components.size(); ++i) {
            const auto& [offset, type] = member.components[i];
            if (offset >= MostBlockBytes)
                refuse("{} lies over 64 KiB into its block", member.names[0]);
            bytes.resize(
                std::max(bytes.size(), size_t(ceilDivide(offset + type.width / 8, 4) * 4)));
            if (!values.empty())
                std::memcpy(&bytes[size_t(offset)], &values[i], type.width / 8);
        }
    }
    return bytes;
}

} // namespace convscope::spirv
