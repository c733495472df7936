#pragma once

#include "views/panels/View.h"

class QPushButton;

namespace convscope {

/// The verdict and its cause, what ran where, and the way to the first wrong step.
class Banner final : public View {
    Q_OBJECT

public:
    Banner();

private:
    void refresh() override;

    QLabel* m_headline;
    QLabel* m_ran;
    QLabel* m_detail;
    QPushButton* m_firstWrong;
    QPushButton* m_details;
    std::shared_ptr<const Run> m_run;
};

} // namespace convscope
