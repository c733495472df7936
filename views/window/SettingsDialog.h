#pragma once

#include "debugger/Run.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QFormLayout;
class QLineEdit;
class QSpinBox;

namespace convscope {

/// The open path's variant, as `-D` sets it, and the settings of the checks. Deletes itself.
class SettingsDialog final : public QDialog {
    Q_OBJECT

public:
    SettingsDialog(const Run& run, const PathRequest& path, QWidget* parent);

    PathRequest path() const;

private:
    void addVariant(QFormLayout& form, const Run& run);

    PathRequest m_path;
    std::map<std::string, QLineEdit*> m_variant;
    /// Each is null unless the path is of its kind.
    QLineEdit* m_moreDefines = nullptr;
    QLineEdit* m_command = nullptr;
    QComboBox* m_subgroupSize;
    QDoubleSpinBox* m_timeLimit;
    QCheckBox* m_allUnits;
    QSpinBox* m_repeat;
    QComboBox* m_banks;
    QComboBox* m_waveSize;
};

} // namespace convscope
