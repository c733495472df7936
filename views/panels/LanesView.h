#pragma once

#include "views/panels/View.h"

class QLineEdit;
class QTableView;

namespace convscope {

class LanesModel;

/// Every variable in every lane. The session makes the table only while this shows.
class LanesView final : public View {
    Q_OBJECT

public:
    LanesView();

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void refresh() override;
    void showHighlight() override;
    void showTable();
    void requestTable(bool wanted);

    LanesModel* m_model;
    QTableView* m_table;
    QLineEdit* m_filter;
    QLabel* m_message;
};

} // namespace convscope
