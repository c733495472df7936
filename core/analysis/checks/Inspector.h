// Runs units of a program under every check, and gathers what they find.
//
// The checks see only steps, so they are the same for CPU kernels and shaders. Units run in
// parallel and are merged in order, and which units are sampled depends on counts and not on time,
// so the same case always gives the same findings.
#pragma once

#include "analysis/Verdict.h"
#include "analysis/checks/Banks.h"
#include "analysis/checks/Owners.h"
#include "analysis/checks/Traffic.h"

namespace convscope {

struct CheckSettings {
    /// Otherwise every unit is checked only where that is quick.
    bool allUnits = false;
    BankModel banks;
    /// How often the path runs, to see whether its output varies.
    Index repeat = 1;
};

struct Inspection {
    std::vector<Finding> findings;
    Index units = 0;
    Index unitsChecked = 0;
    /// For the whole run: an estimate, unless every unit was checked.
    Traffic traffic;
    std::vector<BankSite> bankSites;
    double seconds = 0;

    bool isComplete() const { return unitsChecked == units; }
    bool hasErrors() const { return !findings.empty() && findings.front().isError; }
};

class Inspector {
public:
    /// Checks the sample at once. Both references must outlive the inspector.
    Inspector(const Program& program, const Case& data, const CheckSettings& settings);

    /// A unit cannot finish, so the program should not meet a device.
    bool hasHalted() const;
    void inspect(Index stage, std::vector<Index> units);
    /// Looks for outputs that nothing wrote and, if other code made them, at whether the steps
    /// store the same. `onDevice` says so.
    void checkOutput(const Judgement& judgement, bool onDevice);
    void add(Finding finding) { m_findings.add(std::move(finding)); }

    Inspection result() const;

private:
    struct Watched;

    struct StageState {
        Owners owners;
        std::map<Index, Traffic> traffic;
        /// The units whose mean traffic stands for all, if not all were checked.
        std::vector<Index> typical;
        std::vector<Buffer> buffers;
        SourceLine outputStore;
        /// It stores with atomics, which leave a cell alone if it holds the value already.
        bool swaps = false;
        /// Of its first unit, in accesses.
        Index cost = 0;
    };

    Watched watch(Index stage, Index unit) const;
    void inspectStage(Index stage);
    void findUnwritten(const Judgement& judgement);
    void compareWithDevice(const Judgement& judgement);

    const Program& m_program;
    const Case& m_data;
    CheckSettings m_settings;
    std::vector<StageState> m_stages;
    FindingSet m_findings;
    Banks m_banks;
    double m_seconds = 0;
};

} // namespace convscope
