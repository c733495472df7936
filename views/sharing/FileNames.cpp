#include "views/sharing/FileNames.h"

#include "debugger/Saving.h"
#include "io/Descriptor.h"
#include "io/Files.h"
#include "views/drawing/Theme.h"

#include <QFileDialog>

namespace convscope {
namespace {

QFileDialog* fileDialogFor(QWidget* parent, const QString& title, std::string_view extension,
                           const TakeFile& take)
{
    auto* const dialog = new QFileDialog(parent, title, {}, '*' + qt(extension));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setDefaultSuffix(qt(extension));
    QObject::connect(dialog, &QFileDialog::fileSelected, parent,
                     [take](const QString& file) { take(file.toStdString()); });
    return dialog;
}

} // namespace

std::string usualTraceName(const Run& run)
{
    return run.saved ? run.saved->file
                     : descriptorOf(run.data.problem) + std::string(TraceExtension);
}

QFileDialog* askForNewFile(QWidget* parent, const QString& title, const std::string& suggested,
                           const TakeFile& take)
{
    QFileDialog* const dialog = fileDialogFor(parent, title, extensionOf(suggested), take);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->selectFile(QFileInfo(qt(suggested)).absoluteFilePath());
    dialog->open();
    return dialog;
}

void askForTrace(QWidget* parent, const QString& title, const TakeFile& take)
{
    QFileDialog* const dialog = fileDialogFor(parent, title, TraceExtension, take);
    dialog->setFileMode(QFileDialog::ExistingFile);
    dialog->open();
}

} // namespace convscope
