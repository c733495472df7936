#pragma once

#include "views/panels/View.h"

class QTableView;

namespace convscope {

class TermsModel;

/// The products that went into the selected output, beside those that should have.
class TermsView final : public View {
    Q_OBJECT

public:
    TermsView();

private:
    void refresh() override;
    void showHighlight() override;

    QLabel* m_value;
    QLabel* m_summary;
    TermsModel* m_model;
    QTableView* m_table;
    QLabel* m_route;
};

} // namespace convscope
