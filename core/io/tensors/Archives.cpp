#include "io/tensors/Archives.h"

#include "io/Npy.h"
#include "io/Zip.h"
#include "io/tensors/Elements.h"
#include "tensor/InputError.h"

#include <fmt/ranges.h>

#include <cstring>

namespace convscope {
namespace {

constexpr std::string_view MemberSuffix = ".npy";

std::string someOf(const std::vector<std::string>& names)
{
    constexpr size_t MostListed = 40;
    const size_t listed = std::min(names.size(), MostListed);
    return fmt::format("{}{}", fmt::join(std::span(names).first(listed), ", "),
                       listed < names.size() ? fmt::format(" and {} more", names.size() - listed)
                                             : "");
}

std::string chosenAmong(const std::vector<std::string>& names, const std::string& name)
{
    if (names.empty())
        refuse("it holds no tensors");
    if (name.empty() && names.size() > 1)
        refuse("it holds {} tensors; name one, as FILE:NAME: {}", names.size(), someOf(names));
    if (name.empty() || std::ranges::count(names, name) > 0)
        return name.empty() ? names[0] : name;
    const std::string_view nearest = nearestName(name, {names.begin(), names.end()});
    if (!nearest.empty())
        refuse(R"(it has no tensor "{}"; did you mean "{}"?)", name, nearest);
    refuse(R"(it has no tensor "{}", only {})", name, someOf(names));
}

std::vector<std::string> arraysIn(const ZipReader& archive)
{
    std::vector<std::string> arrays;
    for (const std::string& name : archive.names()) {
        if (name.ends_with("data.pkl"))
            refusePickle();
        if (name.ends_with(MemberSuffix))
            arrays.push_back(name.substr(0, name.size() - MemberSuffix.size()));
    }
    return arrays;
}

} // namespace

void refusePickle()
{
    refuse("it is pickled, and reading it would run code from it. Load it in Python, and save each "
           "tensor with {}",
           SavingAdvice);
}

TensorDraft readNpzTensor(const Bytes& file, const std::string& name)
{
    const ZipReader archive(file);
    return readNpy(archive.read(chosenAmong(arraysIn(archive), name).append(MemberSuffix)));
}

TensorDraft readSafetensor(const Bytes& file, const std::string& name)
{
    std::uint64_t length = 0;
    if (file.size > sizeof length)
        std::memcpy(&length, file.data.get(), sizeof length);
    if (length == 0 || length > file.size - sizeof length)
        refuse("it is truncated, or is not a safetensors file");
    const Json header = Json::parse(file.text().substr(sizeof length, length));
    const std::string_view data = file.text().substr(sizeof length + length);

    std::vector<std::string> names;
    for (const Json::Member& member : header.members()) {
        if (member.first != "__metadata__")
            names.push_back(member.first);
    }
    const Json entry = header[chosenAmong(names, name)];
    const std::string code = entry["dtype"].text();
    const ElementType* const element = findElementType(&ElementType::safetensorsCode, code);
    if (!element)
        refuse("its type is {}, which no convolution here has; save x.float() instead", code);
    const Shape range = entry["data_offsets"].integers();
    if (range.size() != 2 || range[0] < 0 || range[0] > range[1] || range[1] > std::ssize(data))
        refuse("it is truncated: the tensor's bytes are {}, and the data has {}", listText(range),
               countText(std::ssize(data)));

    // One layer's weights should not keep a whole model in memory.
    const std::string_view own = data.substr(size_t(range[0]), size_t(range[1] - range[0]));
    const Bytes bytes = 2 * own.size() < file.size ? Bytes::copyOf(own) : file.part(own);
    return readElements(bytes, 0, *element, Layout(entry["shape"].integers()), false);
}

CaseDraft draftFromNpz(const Bytes& file)
{
    const ZipReader archive(file);
    const std::vector<std::string> arrays = arraysIn(archive);
    if (std::ranges::count(arrays, "input") + std::ranges::count(arrays, "weights") == 0) {
        refuse(R"(a case has arrays named as in np.savez("case.npz", input=x, weights=w, )"
               "actual=y), and these are {}. To use them, give --input FILE:NAME --weights "
               "FILE:NAME in place of the case",
               arrays.empty() ? "none" : someOf(arrays));
    }
    std::map<std::string, Bytes> tensors;
    std::vector<Json::Member> members;
    for (const std::string& key : arrays) {
        const FieldKind kind = rowNamed(caseFields(), "key", key).kind;
        const std::string member = std::string(key).append(MemberSuffix);
        const Bytes bytes = archive.read(member);
        concerning(key, [&] {
            if (isNpyOfNone(bytes))
                return;
            members.emplace_back(key, kind == FieldKind::Tensor ? member : npyAttribute(bytes));
            tensors[member] = bytes;
        });
    }
    CaseDraft draft;
    draft.merge(Json::object(members), [&](const std::string& name) { return tensors.at(name); });
    return draft;
}

} // namespace convscope
