#include "views/window/SettingsDialog.h"

#include "views/drawing/Theme.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QSpinBox>

namespace convscope {
namespace {

QComboBox* powersOfTwo(const char* name, int chosen)
{
    auto* const box = new QComboBox;
    box->setObjectName(name);
    for (int size = 1; size <= 128; size *= 2)
        box->addItem(QString::number(size));
    box->setCurrentText(QString::number(chosen));
    return box;
}

} // namespace

SettingsDialog::SettingsDialog(const Run& run, const CheckSettings& checks, QWidget* parent)
    : QDialog(parent)
    , m_allUnits(new QCheckBox(tr("Check every workgroup or tile, however long it takes")))
    , m_repeat(new QSpinBox)
    , m_banks(powersOfTwo("bankCount", checks.banks.banks))
    , m_waveSize(powersOfTwo("waveSize", checks.banks.waveSize))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Settings"));
    auto* const form = new QFormLayout(this);

    const auto path = std::ranges::find(builtInPaths(), run.path, &Path::name);
    if (run.program && path != builtInPaths().end()) {
        form->addRow(plainLabel("title", tr("Variant of %1").arg(qt(run.path))));
        form->addRow(plainLabel("muted", tr("An empty field keeps the value shown in it.")));
        for (const auto& [name, value] : run.program->info().variant) {
            if (path->fixed.contains(name))
                continue;
            auto* const field = m_variant[name] =
                new QLineEdit(run.defines.contains(name) ? qt(value) : "");
            field->setObjectName(qt(name));
            field->setPlaceholderText(run.defines.contains(name) ? tr("the default") : qt(value));
            form->addRow(plainLabel("text", qt(name)), field);
        }
    }

    m_allUnits->setObjectName("allUnits");
    m_allUnits->setChecked(checks.allUnits);
    m_repeat->setObjectName("repeat");
    m_repeat->setRange(1, 10'000);
    m_repeat->setValue(int(checks.repeat));
    auto* const buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    form->addRow(plainLabel("title", tr("Checks")));
    form->addRow(m_allUnits);
    form->addRow(tr("Runs to compare"), m_repeat);
    form->addRow(tr("Banks in the LDS model"), m_banks);
    form->addRow(tr("Wave size in the LDS model"), m_waveSize);
    form->addRow(buttons);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

Defines SettingsDialog::defines() const
{
    Defines result;
    for (const auto& [name, field] : m_variant) {
        if (const QString text = field->text().trimmed(); !text.isEmpty())
            result[name] = text.toStdString();
    }
    return result;
}

CheckSettings SettingsDialog::checks() const
{
    return {m_allUnits->isChecked(),
            {m_banks->currentText().toInt(), m_waveSize->currentText().toInt()},
            m_repeat->value()};
}

} // namespace convscope
