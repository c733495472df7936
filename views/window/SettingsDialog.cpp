#include "views/window/SettingsDialog.h"

#include "debugger/Suiting.h"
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

QComboBox* powersOfTwo(const char* name, int chosen, int least = 1, int most = 128)
{
    auto* const box = new QComboBox;
    box->setObjectName(name);
    for (int size = least; size <= most; size *= 2)
        box->addItem(QString::number(size));
    box->setCurrentText(QString::number(chosen));
    return box;
}

} // namespace

SettingsDialog::SettingsDialog(const Run& run, const PathRequest& path, QWidget* parent)
    : QDialog(parent)
    , m_path(path)
    , m_subgroupSize(powersOfTwo("subgroupSize", path.subgroupSize.value_or(0), 4, 64))
    , m_timeLimit(new QDoubleSpinBox)
    , m_allUnits(new QCheckBox(tr("Check every workgroup or tile, however long it takes")))
    , m_repeat(new QSpinBox)
    , m_banks(powersOfTwo("bankCount", path.checks.banks.banks))
    , m_waveSize(powersOfTwo("waveSize", path.checks.banks.waveSize))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Settings"));
    auto* const form = new QFormLayout(this);

    addVariant(*form, run);

    m_subgroupSize->insertItem(0, tr("the default"));
    if (!path.subgroupSize)
        m_subgroupSize->setCurrentIndex(0);
    m_timeLimit->setObjectName("timeLimit");
    m_timeLimit->setRange(0.01, std::max(86'400.0, path.timeLimit));
    m_timeLimit->setSuffix(tr(" s"));
    m_timeLimit->setValue(path.timeLimit);
    form->addRow(plainLabel("title", tr("Running")));
    form->addRow(tr("A shader's subgroup size"), m_subgroupSize);
    form->addRow(tr("Time for a device or a program"), m_timeLimit);

    m_allUnits->setObjectName("allUnits");
    m_allUnits->setChecked(path.checks.allUnits);
    m_repeat->setObjectName("repeat");
    m_repeat->setRange(1, 10'000);
    m_repeat->setValue(int(path.checks.repeat));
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

void SettingsDialog::addVariant(QFormLayout& form, const Run& run)
{
    const auto addField = [&form](const QString& name, const QString& label,
                                  const std::string& text) {
        auto* const field = new QLineEdit(qt(text));
        field->setObjectName(name);
        field->setAccessibleName(label);
        form.addRow(plainLabel("text", label), field);
        return field;
    };
    if (!m_path.command.empty()) {
        form.addRow(plainLabel("title", tr("Your program")));
        m_command = addField("command", tr("Command"), m_path.command);
        m_command->setMinimumWidth(380);
    }
    const auto builtIn = std::ranges::find(builtInPaths(), m_path.name, &Path::name);
    const bool isBuiltIn = builtIn != builtInPaths().end();
    if (m_path.shader.empty() && !(isBuiltIn && run.program))
        return;
    form.addRow(plainLabel("title", tr("Variant of %1").arg(qt(run.path))));
    form.addRow(plainLabel("muted", tr("An empty field keeps the value shown in it.")));
    Defines variant = m_path.defines;
    variant.merge(run.program ? Defines(run.program->info().variant) : Defines());
    for (const auto& [name, value] : variant) {
        if (isBuiltIn && builtIn->fixed.contains(name))
            continue;
        const bool isSet = m_path.defines.contains(name);
        m_variant[name] = addField(qt(name), qt(name), isSet ? value : "");
        m_variant[name]->setPlaceholderText(isSet ? tr("the default") : qt(value));
    }
    if (!isBuiltIn) {
        m_moreDefines = addField("moreDefines", tr("Other defines"), {});
        m_moreDefines->setPlaceholderText("NAME=VALUE …");
    }
}

PathRequest SettingsDialog::path() const
{
    PathRequest path = m_path;
    if (m_command && !m_command->text().trimmed().isEmpty())
        path.command = m_command->text().trimmed().toStdString();
    path.defines = definesIn(m_moreDefines ? m_moreDefines->text().toStdString() : "");
    for (const auto& [name, field] : m_variant) {
        if (const QString text = field->text().trimmed(); !text.isEmpty())
            path.defines.emplace(name, text.toStdString());
    }
    path.checks = {m_allUnits->isChecked(),
                   {m_banks->currentText().toInt(), m_waveSize->currentText().toInt()},
                   m_repeat->value()};
    path.subgroupSize = m_subgroupSize->currentIndex() == 0
                            ? std::nullopt
                            : std::optional(m_subgroupSize->currentText().toInt());
    path.timeLimit = m_timeLimit->value();
    return path;
}

} // namespace convscope
