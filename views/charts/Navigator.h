#pragma once

#include "debugger/exploring/Marks.h"
#include "debugger/exploring/Navigation.h"
#include "views/panels/View.h"
#include "views/window/Jobs.h"

class QSpinBox;

namespace convscope {

class Command;

/// One line that moves the selection through images, groups, channels, depth and mismatches.
class Navigator final : public View {
    Q_OBJECT

public:
    explicit Navigator(Jobs& jobs);

private:
    struct Field {
        Dimension dimension;
        QSpinBox* box;
        std::array<Command*, 2> commands;
    };

    /// The previous and the next.
    std::array<Command*, 2> addPair(const QString& name, const QString& noun, Qt::Key key,
                                    const std::function<void(Session&, int)>& step);
    void askForOutput();
    void refresh() override;
    void showMismatches();

    Task m_counting;
    std::vector<Field> m_fields;
    std::vector<Command*> m_mismatchCommands;
    Command* m_goTo = nullptr;
    QLabel* m_mismatches;
    std::shared_ptr<const Run> m_run;
    /// Null until the run's have been counted.
    std::shared_ptr<const MarkCounts> m_wrong;
};

} // namespace convscope
