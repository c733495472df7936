#pragma once

#include "views/panels/View.h"

class QPushButton;

namespace convscope {

/// The verdict and its cause, what ran where, and the way to the first wrong step.
class Banner final : public View {
    Q_OBJECT

public:
    Banner();

    void addButton(QPushButton* button);

    /// The files behind the run have changed, and do not run as they are now.
    void setStale(bool stale);
    /// It says so only while nothing is open.
    void setLoading(bool loading);

    /// Gives the verdict, and nothing of the cause or the findings.
    void setConcealing(bool concealing);

private:
    void refresh() override;
    void showRun();

    QLabel* m_headline;
    QLabel* m_ran;
    QLabel* m_detail;
    /// The buttons, which show only when something is wrong.
    QWidget* m_remedies;
    QPushButton* m_firstWrong;
    QPushButton* m_details;
    std::shared_ptr<const Run> m_run;
    bool m_stale = false;
    bool m_concealing = false;
};

} // namespace convscope
