#pragma once

#include "views/beside/SecondPath.h"

class QCheckBox;
class QTableView;

namespace convscope {

class Command;
class PairedOutputs;
class PairedTermsModel;
class SecondPathBar;

/// The main path and a second one on the same data, with one selected output.
class BesideView final : public View {
    Q_OBJECT

public:
    explicit BesideView(Controller& controller);

Q_SIGNALS:
    /// The user asked to compare, so this view should be in front and large.
    void roomWanted();

private:
    void addCommands();
    QWidget* makeResults();
    void refresh() override;
    void forgetColors() override;
    void showHighlight() override;
    /// The pairing may be null.
    void showPairing(const PairingPointer& pairing);
    void goToDifference(int direction);

    SecondPath* m_second;
    SecondPathBar* m_bar;
    QLabel* m_message;
    QWidget* m_results = nullptr;
    PairedOutputs* m_outputs;
    PairedTermsModel* m_model;
    QTableView* m_table;
    QLabel* m_termsSummary;
    QCheckBox* m_differing;
    std::vector<Command*> m_differenceCommands;
    Command* m_swap = nullptr;
    PairingPointer m_pairing;
};

} // namespace convscope
