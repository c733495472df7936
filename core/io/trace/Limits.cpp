#include "io/trace/Limits.h"

#include "tensor/InputError.h"

namespace convscope {
namespace {

constexpr size_t MostEntries = 256;
constexpr size_t MostManifestBytes = 8 << 20;
/// Tensors are stored as they are, so only sources, steps and counts may unpack to more.
constexpr double SpareBytes = 96 << 20;
constexpr double MostGrowth = 4;
constexpr Index MostGeneratedValues = Index{1} << 28;
constexpr double MostMultiplyAdds = 0x1p40;

} // namespace

void requireModestEntries(const ZipReader& archive)
{
    const std::vector<ZipReader::Entry> entries = archive.entries();
    if (entries.size() > MostEntries)
        refuse("it is too large: it has {} entries, and the most is {}", entries.size(),
               MostEntries);
    double unpacked = 0;
    for (const ZipReader::Entry& entry : entries) {
        unpacked += double(entry.size);
        if (entry.name.ends_with(".json") && entry.size > MostManifestBytes)
            refuse("it is too large: {} is over {} MiB", entry.name, MostManifestBytes >> 20);
    }
    if (unpacked > MostGrowth * double(archive.size()) + SpareBytes)
        refuse("it is too large: its {} bytes would unpack to {:.0f} MB",
               countText(Index(archive.size())), unpacked / 1e6);
}

void requireModestTensors(const Json& caseFile)
{
    for (const char* const key : {"input_shape", "weights_shape"}) {
        if (caseFile.find(key))
            refuse("case.{} has no place in a trace", key);
    }
    Index generated = 0;
    for (const auto& [name, role] : TensorRoleNames) {
        const std::optional<Json> tensor = caseFile.find(keyOf(role));
        if (tensor && tensor->find("fill")) {
            tensor->allowOnly({"fill", "seed", "dtype", "shape"});
            generated += elementCount((*tensor)["shape"].integers());
        } else if (tensor) {
            tensor->allowOnly({"file", "dtype"});
            if (const std::string own = fmt::format("{}.npy", keyOf(role));
                (*tensor)["file"].text() != own)
                refuse("case.{}.file must be {}, since a trace reads no other file", keyOf(role),
                       own);
        }
    }
    if (generated > MostGeneratedValues)
        refuse("it is too large: its seeds make {} values, and a trace's may make {}",
               countText(generated), countText(MostGeneratedValues));
}

void requireModestWork(const Problem& problem)
{
    if (problem.multiplyAdds() > MostMultiplyAdds)
        refuse("it is too large: its problem takes {:.2g} multiply-adds, and a trace's may take "
               "{:.2g}",
               problem.multiplyAdds(), MostMultiplyAdds);
}

} // namespace convscope
