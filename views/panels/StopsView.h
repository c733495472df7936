#pragma once

#include "views/panels/View.h"

class QListWidget;

namespace convscope {

/// The breakpoints and the watchpoints, each with a way to remove it.
class StopsView final : public View {
    Q_OBJECT

public:
    StopsView();

Q_SIGNALS:
    void lineChosen(const std::string& file, int line);

private:
    void refresh() override;
    void forgetColors() override { m_run.reset(); }
    void addRow(const QString& text, QRgb color, const Move& remove);
    void choose(int row);

    QListWidget* m_list;
    QPushButton* m_clear;
    Stops m_stops;
    std::shared_ptr<const Run> m_run;
};

} // namespace convscope
