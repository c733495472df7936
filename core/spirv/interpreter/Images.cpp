// Images and texel buffers. Their texels lie in a row in the tensor's memory, so a fetch is an
// address, a load and a conversion.
#include "spirv/interpreter/Memory.h"

namespace convscope::spirv {
namespace {

using spv::Op;

const Texels& texelsOf(Decoder& decoder, Id image)
{
    return decoder.code().setting.placements[size_t(decoder.address(image).region.first)].texels;
}

Scalar channelType(const Texels& texels)
{
    const DTypeTraits& type = traits(texels.type);
    return {isFloat(texels.type) ? Scalar::Float
            : type.lowest < 0    ? Scalar::Signed
                                 : Scalar::Unsigned,
            std::uint8_t(8 * type.bytes)};
}

/// The operation's cases are the sizes along the coordinate's axes.
void runTexelOffset(Subgroup& subgroup, const Operation& operation)
{
    const Rows& coordinate = operation.operands[0];
    const Index elementBytes = operation.resultType.width / 8;
    forLanes(subgroup.active(), [&](int lane) {
        Bits texel = 0;
        bool inside = true;
        for (size_t axis = operation.cases.size(); axis-- > 0;) {
            const auto at =
                Bits(operation.operandType.signExtended(subgroup.bits(coordinate[axis])[lane]));
            inside = inside && at < operation.cases[axis];
            texel = texel * operation.cases[axis] + at;
        }
        subgroup.bits(operation.result[0])[lane] =
            inside ? texel * Bits(operation.parameter) : Bits(Buffer::OutsideImage * elementBytes);
    });
}

/// Of a texel's first channel. `extras` are the instruction's image operands.
Address texelAt(Decoder& decoder, Id image, Id coordinate, std::span<const std::uint32_t> extras)
{
    using Mask = spv::ImageOperandsMask;
    const Texels& texels = texelsOf(decoder, image);
    Address address = decoder.address(image);
    const Scalar type = decoder.scalarOf(coordinate);
    Rows at = decoder.rows(coordinate);
    const auto has = [&](Mask mask) {
        return !extras.empty() && (extras[0] & std::uint32_t(mask)) != 0;
    };
    if (has(Mask::Lod) && decoder.rows(extras[1]) != decoder.constant(0))
        decoder.refuseHere("a level of detail other than a constant 0");
    if (has(Mask::ConstOffset) || has(Mask::Offset)) {
        Rows offset = decoder.rows(extras[has(Mask::Lod) ? 2 : 1]);
        offset.resize(at.size(), decoder.constant(0)[0]);
        at = Elementwise{decoder, type}(Op::OpIAdd, at, offset);
    }
    const int axes = texels.dimensions + (texels.layered ? 1 : 0);
    if (at.size() < size_t(axes))
        decoder.refuseHere("a texel with too few coordinates");
    const Index bytes = Index{texels.channels} * traits(texels.type).bytes;
    address.variableOffset = decoder.allocate(1)[0];
    Operation& operation = decoder.emit(runTexelOffset);
    operation.result = {address.variableOffset};
    operation.operands[0] = at;
    operation.operandType = type;
    operation.resultType = channelType(texels);
    operation.parameter = bytes;
    operation.cases.assign(texels.size.begin(), texels.size.begin() + axes);
    // A texel buffer's addresses mean something past its end.
    if (!decoder.interface().resources[size_t(address.region.first)].isImage())
        operation.cases = {~Bits{0}};
    return address;
}

std::vector<Component> channelsOf(const Texels& texels)
{
    std::vector<Component> channels;
    for (Index i = 0; i < texels.channels; ++i)
        channels.push_back({i * traits(texels.type).bytes, channelType(texels)});
    return channels;
}

Rows converted(Decoder& decoder, const Rows& value, Scalar from, Scalar to)
{
    const Op op = from.kind == Scalar::Float    ? Op::OpFConvert
                  : from.kind == Scalar::Signed ? Op::OpSConvert
                                                : Op::OpUConvert;
    return from.width == to.width ? value : Elementwise{decoder, from}.into(to, op, value);
}

Rows decodeRead(Decoder& decoder, const Instruction& instruction)
{
    const auto& operands = instruction.operands;
    const Texels& texels = texelsOf(decoder, operands[0]);
    const Scalar type = decoder.module().scalarOf(instruction.type);
    const Address address = texelAt(decoder, operands[0], operands[1], operands.subspan(2));
    Rows value = converted(decoder, emitLoad(decoder, address, channelsOf(texels)),
                           channelType(texels), type);
    while (value.size() < 4)
        value.push_back(decoder.constant(value.size() == 3 ? 1 : 0, type)[0]);
    value.resize(size_t(decoder.module().scalarCount(instruction.type)), value[0]);
    return value;
}

Rows decodeWrite(Decoder& decoder, const Instruction& instruction)
{
    const auto& operands = instruction.operands;
    const Texels& texels = texelsOf(decoder, operands[0]);
    Rows value = decoder.rows(operands[2]);
    if (value.size() < size_t(texels.channels))
        refuse("the shader writes {} channels to texels that have {}", value.size(),
               texels.channels);
    value.resize(size_t(texels.channels));
    const Address address = texelAt(decoder, operands[0], operands[1], operands.subspan(3));
    emitStore(decoder, address, channelsOf(texels),
              converted(decoder, value, decoder.scalarOf(operands[2]), channelType(texels)));
    return {};
}

Rows decodeTexelPointer(Decoder& decoder, const Instruction& instruction)
{
    Address address = texelAt(decoder, instruction.operands[0], instruction.operands[1], {});
    address.part = {decoder.module().pointee(instruction.type)};
    decoder.define(instruction.result, address);
    return {};
}

Rows decodeSize(Decoder& decoder, const Instruction& instruction)
{
    Rows sizes;
    for (const Index size : texelsOf(decoder, instruction.operands[0]).size)
        sizes.push_back(decoder.constant(Bits(size))[0]);
    sizes.resize(size_t(decoder.module().scalarCount(instruction.type)), sizes[0]);
    return sizes;
}

Rows decodeSameImage(Decoder& decoder, const Instruction& instruction)
{
    decoder.define(instruction.result, decoder.address(instruction.operands[0]));
    return {};
}

} // namespace

void addImages(Opcodes& table)
{
    table.insert({
        {Op::OpImageFetch, decodeRead},
        {Op::OpImageRead, decodeRead},
        {Op::OpImageWrite, decodeWrite},
        {Op::OpImageTexelPointer, decodeTexelPointer},
        {Op::OpImageQuerySize, decodeSize},
        {Op::OpImageQuerySizeLod, decodeSize},
        {Op::OpImageQueryLevels,
         [](Decoder& decoder, const Instruction&) { return decoder.constant(1); }},
        {Op::OpSampledImage, decodeSameImage},
        {Op::OpImage, decodeSameImage},
    });
}

} // namespace convscope::spirv
