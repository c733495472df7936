#pragma once

#include "debugger/Run.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QLineEdit;
class QSpinBox;

namespace convscope {

/// The open path's variant, as `-D` sets it, and the settings of the checks. Deletes itself.
class SettingsDialog final : public QDialog {
    Q_OBJECT

public:
    SettingsDialog(const Run& run, const CheckSettings& checks, QWidget* parent);

    /// Those that the user has set, now or earlier.
    Defines defines() const;
    CheckSettings checks() const;

private:
    std::map<std::string, QLineEdit*> m_variant;
    QCheckBox* m_allUnits;
    QSpinBox* m_repeat;
    QComboBox* m_banks;
    QComboBox* m_waveSize;
};

} // namespace convscope
