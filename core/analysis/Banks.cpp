#include "analysis/Banks.h"

#include <set>

namespace convscope {
namespace {

std::uint64_t wordOf(const Buffer& buffer, Index address)
{
    return std::uint64_t(address) * std::uint64_t(traits(buffer.type).bytes) / 4;
}

} // namespace

int bankOf(const Buffer& buffer, Index address)
{
    return int(wordOf(buffer, address) % BankCount);
}

std::array<int, BankCount> bankLoads(const Step& step, const Buffer& buffer)
{
    std::map<int, int> accessesByLane;
    std::set<std::pair<int, std::uint64_t>> words;
    std::map<std::pair<int, int>, int> counts;
    std::array<int, BankCount> loads{};
    for (const Access& access : step.accesses) {
        const int turn = accessesByLane[access.lane]++;
        const int bank = bankOf(buffer, access.address);
        if (words.emplace(turn, wordOf(buffer, access.address)).second)
            loads[size_t(bank)] = std::max(loads[size_t(bank)], ++counts[{turn, bank}]);
    }
    return loads;
}

} // namespace convscope
