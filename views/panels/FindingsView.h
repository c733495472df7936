#pragma once

#include "views/panels/View.h"

class QListWidget;

namespace convscope {

/// What the checks found, one row for each site. Choosing one goes to its step.
class FindingsView final : public View {
    Q_OBJECT

public:
    FindingsView();

private:
    void refresh() override;
    void forgetColors() override { m_run.reset(); }

    QListWidget* m_list;
    QLabel* m_coverage;
    std::shared_ptr<const Run> m_run;
};

} // namespace convscope
