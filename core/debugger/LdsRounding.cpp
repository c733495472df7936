#include "debugger/LdsRounding.h"

#include <cmath>

namespace convscope {
namespace {

/// Vulkan's least precise functions, the sine and the cosine, may be this far out.
constexpr double ApproximationError = 0x1p-11;

bool isSameNumber(double first, double second)
{
    return first == second || (std::isnan(first) && std::isnan(second));
}

} // namespace

LdsRounding::LdsRounding(const Origins& origins, const Case& data)
    : m_origins(origins)
    , m_data(data)
{
}

double typicalSize(std::span<const Cell> cells)
{
    std::vector<double> sizes;
    for (const Cell& cell : cells) {
        if (cell.tag != UnwrittenTag && std::isnormal(cell.value))
            sizes.push_back(std::abs(cell.value));
    }
    std::ranges::sort(sizes);
    return sizes.empty() ? 0 : sizes[sizes.size() / 2];
}

bool LdsRounding::explains(const Cell& interpreter, const SharedCell& device, double typical)
{
    using spirv::Scalar;
    if (isSameNumber(interpreter.value, device.value))
        return true;
    const int width = device.type.width;
    if (device.type.kind == Scalar::Float)
        return isNear(interpreter.tag, interpreter.value, device.value,
                      width == 16   ? DType::F16
                      : width == 32 ? DType::F32
                                    : DType::F64,
                      typical);

    // An integer is exact, unless it was made from floats: as their bits, or by rounding one.
    Tag tag = interpreter.tag;
    while (m_origins.lineage()[tag].kind == NodeKind::Copy)
        tag = m_origins.lineage()[tag].first;
    const NodeKind kind = m_origins.lineage()[tag].kind;
    if (m_data.problem.isInteger() || kind < NodeKind::Element || (width != 16 && width != 32))
        return false;
    const bool halves = width == 16 || kind == NodeKind::Packed;
    const Scalar field{Scalar::Float, std::uint8_t(halves ? 16 : 32)};
    const auto fieldOf = [&](double word, int shift) {
        return spirv::valueOf(spirv::bitsOf(word, device.type) >> shift & field.mask(), field);
    };
    // Small integers are not the bits of any normal float.
    const auto isFloatsBits = [&](double word) {
        const double size = std::abs(fieldOf(word, 0));
        return std::isfinite(size) && size >= (halves ? 0x1p-14 : 0x1p-126);
    };
    if (kind > NodeKind::Packed && !isFloatsBits(interpreter.value) && !isFloatsBits(device.value))
        return std::abs(interpreter.value - device.value) <= 1;
    for (int shift = 0; shift < width; shift += field.width) {
        if (!isNear(tag, fieldOf(interpreter.value, shift), fieldOf(device.value, shift),
                    halves ? DType::F16 : DType::F32, 0))
            return false;
    }
    return true;
}

bool LdsRounding::isNear(Tag tag, double interpreter, double device, DType type, double typical)
{
    const double error = std::abs(interpreter - device);
    if (!std::isfinite(error))
        return isSameNumber(interpreter, device);
    const double size = std::abs(interpreter);
    const double lastPlace = std::max(2 * unitRoundoff(type) * size, traits(type).smallestStep);
    const Origin origin = m_origins.of(tag);
    if (origin.kind == Origin::Padding || origin.kind == Origin::Unwritten)
        return error == 0;
    if (origin.kind == Origin::Element) {
        const bool narrowed =
            origin.role < Role::Output
            && traits(m_data.operand(origin.role).type()).precision > traits(type).precision;
        return error <= (narrowed ? lastPlace : 0);
    }

    // The lineage does not keep the type of each operation. A value that a narrower type holds
    // exactly was most likely worked out in it.
    const Types& types = m_data.problem.types;
    double unit = unitRoundoff(type);
    for (const DType narrower : {DType::F32, types.input, types.accumulator}) {
        if (isFloat(narrower)
            && (narrower == types.accumulator || roundedTo(narrower, interpreter) == interpreter))
            unit = std::max(unit, unitRoundoff(narrower));
    }
    const auto [magnitude, roundings, isApproximate] = workBehind(tag);
    // Twice an output's bound, since both numbers were rounded.
    double bound = unit * (4 * std::sqrt(roundings) * magnitude + roundings * size) + lastPlace;
    if (isApproximate)
        bound += ApproximationError * std::max(size, typical);
    return error <= bound || std::isnan(bound); // a long chain can overflow its measures
}

const LdsRounding::Work& LdsRounding::workBehind(Tag tag)
{
    // A node's operands come before it.
    while (m_work.size() <= tag)
        m_work.push_back(workOf(Tag(m_work.size())));
    return m_work[tag];
}

LdsRounding::Work LdsRounding::workOf(Tag tag) const
{
    if (tag <= UnwrittenTag)
        return {};
    const Node& node = m_origins.lineage()[tag];
    if (node.kind == NodeKind::Constant) {
        const double value = node.constant();
        return {float(std::abs(value)), 0, value != std::round(value)};
    }
    if (node.kind == NodeKind::Element) {
        const Origin origin = m_origins.of(tag);
        if (origin.kind != Origin::Element || origin.role >= Role::Output || origin.element < 0)
            return {.isApproximate = origin.kind != Origin::Padding};
        return {float(std::abs(m_data.operand(origin.role).at(origin.element)))};
    }
    if (!node.hasFirst())
        return {};
    const Work first = m_work.at(node.first);
    const Work second = node.hasSecond() ? m_work.at(node.second) : Work();
    Work work{std::max(first.magnitude, second.magnitude), first.roundings + second.roundings,
              first.isApproximate || second.isApproximate || node.kind >= NodeKind::Function};
    if (node.kind == NodeKind::Product)
        work.magnitude = first.magnitude * second.magnitude;
    if (node.kind == NodeKind::Sum)
        work.magnitude = first.magnitude + second.magnitude;
    work.roundings += node.kind >= NodeKind::Product ? 1 : 0;
    return work;
}

} // namespace convscope
