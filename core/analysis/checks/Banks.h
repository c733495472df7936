// A model of LDS banks, which no device is asked about.
//
// Each bank is four bytes wide and serves one word at a time, and lanes that ask for the same word
// count once. A wave asks for all its scalars at once. A vector of up to 16 bytes is one request
// too, but then only a half or a quarter of the wave is served at a time. The degree of an access
// is the most words that one bank is asked for at once.
#pragma once

#include "analysis/checks/Scene.h"

namespace convscope {

struct BankModel {
    int banks = 32;
    int waveSize = 32;

    /// Refuses a size that is not a power of two from 1 to 128.
    void validate() const;
    int bankOf(const Buffer& buffer, Index address) const;
    /// For each bank, how many words the step asks of it, at the moment when the most are asked.
    std::vector<int> loadsOf(const Step& step) const;
};

/// The loads, or the stores, of one shared variable on one line.
struct BankSite {
    SourceLine line;
    bool stores = false;
    std::string buffer;
    /// Of whole waves. Each takes as many cycles as its degree.
    Index accesses = 0;
    Index conflicts = 0;
    Index cycles = 0;
    /// The worst, with where it first happened and two lanes that share a bank there.
    int degree = 0;
    Position position;
    std::array<int, 2> lanes{};
    std::array<Index, 2> addresses{};
};

class Banks {
public:
    explicit Banks(const BankModel& model);

    void observe(const Scene& scene, const Step& step);
    /// Call at the unit's end.
    void flush();
    void merge(const Banks& later);

    /// In order of line.
    std::vector<BankSite> sites() const;

    struct Request {
        /// Requests with the same moment are served together.
        int moment;
        int lane;
        Index word;
        Index address;
    };

private:
    /// The steps of one wave's subgroups that are taken to be one access.
    struct Wave {
        Position position;
        std::vector<Request> requests;
    };

    size_t siteOf(const SourceLine& line, bool stores, const std::string& buffer);
    void count(BankSite& site, const Position& position, std::span<const Request> requests);

    BankModel m_model;
    std::vector<BankSite> m_sites;
    std::vector<Request> m_requests;
    std::vector<Index> m_firstWords;
    /// Since the last barrier, where a wave is wider than a step: how often each subgroup has been
    /// at each site, and the waves by site, first lane and turn.
    std::map<std::pair<size_t, int>, Index> m_turns;
    std::map<std::tuple<size_t, int, Index>, Wave> m_waves;
};

Finding conflictFinding(const BankSite& site, const BankModel& model);

} // namespace convscope
