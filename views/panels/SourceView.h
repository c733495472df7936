#pragma once

#include "views/panels/View.h"

class QComboBox;
class QPlainTextEdit;
class QSpinBox;

namespace convscope {

class CodePane;

/// The kernel's source at the present step's line, with its breakpoints, and the selected lane's
/// variables.
class SourceView final : public View {
    Q_OBJECT

public:
    SourceView();

    /// Until the next move. It does nothing if the run has no such file.
    void reveal(const std::string& file, int line);

private:
    void refresh() override;
    void forgetColors() override;
    void showHighlight() override;
    void showFiles();
    void showFile(int file);
    void showVariables();
    void toggleBreakpoint(int line);

    CodePane* m_code;
    QPlainTextEdit* m_variables;
    QComboBox* m_file;
    QSpinBox* m_lane;
    std::shared_ptr<const Run> m_run;
    std::optional<Position> m_position;
};

} // namespace convscope
