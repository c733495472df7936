#include "analysis/checks/Banks.h"

#include "tensor/InputError.h"

namespace convscope {
namespace {

using Request = Banks::Request;
constexpr int WidestRequest = 128; // bits

/// Appends the words that the lanes from `firstLane` to `endLane` ask for.
void addRequests(std::vector<Request>& requests, const Step& step, const BankModel& model,
                 int firstLane, int endLane)
{
    // A step lists every lane's first component, then every lane's second, and so on.
    const auto lanes = size_t(std::popcount(step.mask));
    const int components = int(step.accesses.size() / lanes);
    const int perTurn = WidestRequest / step.bits;
    const int words =
        int(std::bit_ceil(size_t(ceilDivide(std::min(components, perTurn) * step.bits, 32))));
    const int together = std::countr_zero(unsigned(std::max(model.waveSize / words, 1)));
    for (int component = 0; component < components; ++component) {
        for (const Access& access :
             std::span(step.accesses).subspan(size_t(component) * lanes, lanes)) {
            if (access.lane < firstLane || access.lane >= endLane)
                continue;
            const int moment =
                component / perTurn * words + ((access.lane & (model.waveSize - 1)) >> together);
            for (int word = 0; 32 * word < step.bits; ++word)
                requests.push_back({moment, access.lane, (access.address * step.bits >> 5) + word,
                                    access.address});
        }
    }
}

/// The different words of each bank at each moment.
std::map<std::pair<int, int>, std::vector<Request>>
byMomentAndBank(std::span<const Request> requests, int banks)
{
    std::map<std::pair<int, int>, std::vector<Request>> groups;
    for (const Request& request : requests) {
        std::vector<Request>& group = groups[{request.moment, int(request.word & (banks - 1))}];
        if (std::ranges::count(group, request.word, &Request::word) == 0)
            group.push_back(request);
    }
    return groups;
}

auto busiest(const std::map<std::pair<int, int>, std::vector<Request>>& groups)
{
    return std::ranges::max_element(groups, {},
                                    [](const auto& entry) { return entry.second.size(); });
}

} // namespace

void BankModel::validate() const
{
    for (const auto& [name, size] :
         {Named<int>{"the bank count", banks}, {"the wave size", waveSize}}) {
        if (size < 1 || size > 128 || !std::has_single_bit(unsigned(size)))
            refuse("{} is {}, but must be a power of two from 1 to 128", name, size);
    }
}

int BankModel::bankOf(const Buffer& buffer, Index address) const
{
    return int(address * traits(buffer.type).bytes >> 2 & (banks - 1));
}

std::vector<int> BankModel::loadsOf(const Step& step) const
{
    std::vector<int> worst(static_cast<size_t>(banks));
    for (int first = step.firstLane; first < step.firstLane + step.laneCount; first += waveSize) {
        std::vector<Request> requests;
        addRequests(requests, step, *this, first, first + waveSize);
        const auto groups = byMomentAndBank(requests, banks);
        if (groups.empty() || std::ssize(busiest(groups)->second) <= std::ranges::max(worst))
            continue;
        const int moment = busiest(groups)->first.first;
        for (int bank = 0; bank < banks; ++bank)
            worst[size_t(bank)] =
                groups.contains({moment, bank}) ? int(groups.at({moment, bank}).size()) : 0;
    }
    return worst;
}

Banks::Banks(const BankModel& model)
    : m_model(model)
{
}

size_t Banks::siteOf(const SourceLine& line, bool stores, const std::string& buffer)
{
    for (size_t i = 0; i < m_sites.size(); ++i) {
        if (m_sites[i].line == line && m_sites[i].stores == stores && m_sites[i].buffer == buffer)
            return i;
    }
    m_sites.push_back({line, stores, buffer});
    return m_sites.size() - 1;
}

void Banks::observe(const Scene& scene, const Step& step)
{
    if (step.kind == StepKind::Barrier)
        flush();
    if (!step.isAccess() || scene.buffers[size_t(step.buffer)].role != Role::Shared)
        return;
    const size_t site =
        siteOf(step.line, step.kind == StepKind::Store, scene.buffers[size_t(step.buffer)].name);
    const int endLane = step.firstLane + step.laneCount;
    const int waveStart = step.firstLane & -m_model.waveSize;
    const int waveEnd = std::min(waveStart + m_model.waveSize,
                                 scene.program.info().stages[size_t(scene.position.stage)].lanes);
    if (waveStart < step.firstLane || waveEnd > endLane) {
        const Index turn = m_turns[{site, step.firstLane}]++;
        Wave& wave =
            m_waves.try_emplace({site, waveStart, turn}, Wave{scene.position}).first->second;
        return addRequests(wave.requests, step, m_model, step.firstLane, endLane);
    }
    for (int first = step.firstLane; first < endLane; first += m_model.waveSize) {
        m_requests.clear();
        addRequests(m_requests, step, m_model, first, first + m_model.waveSize);
        count(m_sites[site], scene.position, m_requests);
    }
}

void Banks::flush()
{
    for (const auto& [key, wave] : m_waves)
        count(m_sites[std::get<0>(key)], wave.position, wave.requests);
    m_waves.clear();
    m_turns.clear();
}

void Banks::count(BankSite& site, const Position& position, std::span<const Request> requests)
{
    if (requests.empty())
        return;
    // Nearly every access has no conflict, which one look at each bank shows.
    constexpr Index Idle = INT64_MIN;
    m_firstWords.assign((size_t(std::ranges::max(requests, {}, &Request::moment).moment) + 1)
                            * size_t(m_model.banks),
                        Idle);
    const bool clean = std::ranges::all_of(requests, [this](const Request& request) {
        Index& first = m_firstWords[size_t(request.moment * m_model.banks
                                           + (request.word & (m_model.banks - 1)))];
        first = first == Idle ? request.word : first;
        return first == request.word;
    });
    const std::vector<Request> clash =
        clean ? std::vector<Request>() : busiest(byMomentAndBank(requests, m_model.banks))->second;
    const int degree = std::max(int(clash.size()), 1);
    ++site.accesses;
    site.conflicts += clean ? 0 : 1;
    site.cycles += degree;
    if (degree <= site.degree)
        return;
    site.degree = degree;
    site.position = position;
    for (size_t i = 0; !clean && i < 2; ++i) {
        site.lanes[i] = clash[i].lane;
        site.addresses[i] = clash[i].address;
    }
}

void Banks::merge(const Banks& later)
{
    for (const BankSite& added : later.m_sites) {
        BankSite& site = m_sites[siteOf(added.line, added.stores, added.buffer)];
        BankSite sum = added.degree > site.degree ? added : site;
        sum.accesses = site.accesses + added.accesses;
        sum.conflicts = site.conflicts + added.conflicts;
        sum.cycles = site.cycles + added.cycles;
        site = sum;
    }
}

std::vector<BankSite> Banks::sites() const
{
    std::vector<BankSite> result = m_sites;
    std::ranges::stable_sort(result, {}, &BankSite::line);
    return result;
}

Finding conflictFinding(const BankSite& site, const BankModel& model)
{
    const std::string text =
        fmt::format("A {}-way conflict in a model of {} banks and waves of {}: threads {} and {} "
                    "{} {}[{}] and {}[{}], which share a bank.",
                    site.degree, model.banks, model.waveSize, site.lanes[0], site.lanes[1],
                    site.stores ? "store to" : "load", site.buffer, site.addresses[0], site.buffer,
                    site.addresses[1]);
    return {FindingKind::BankConflict,
            false,
            site.line,
            text,
            site.conflicts,
            site.position,
            {site.lanes[0], site.lanes[1]},
            site.buffer,
            site.addresses[0]};
}

} // namespace convscope
