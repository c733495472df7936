#pragma once

#include "views/panels/View.h"

class QPlainTextEdit;
class QSpinBox;

namespace convscope {

/// The kernel's source at the present step's line, and the selected lane's variables.
class SourceView final : public View {
    Q_OBJECT

public:
    SourceView();

private:
    void refresh() override;
    void showSource(const std::string& source);
    void showLine(int line);

    QPlainTextEdit* m_text;
    QPlainTextEdit* m_variables;
    QSpinBox* m_lane;
    std::string m_source;
    int m_line = -1;
};

} // namespace convscope
