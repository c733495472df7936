#include "views/window/WindowCommands.h"

#include "debugger/Suiting.h"
#include "views/commands/CommandPalette.h"
#include "views/commands/KeySheet.h"
#include "views/drawing/Theme.h"
#include "views/window/ComparisonDialog.h"
#include "views/window/EditorDialog.h"
#include "views/window/Opener.h"
#include "views/window/RecentFiles.h"
#include "views/window/SettingsDialog.h"
#include "views/window/ShrinkDialog.h"
#include "views/window/SweepDialog.h"

#include <QMessageBox>

namespace convscope {
namespace {

struct CommandRow {
    const char* name;
    QString text;
    QList<QKeySequence> keys;
    std::function<void()> act;
};

/// They make one section of a menu, and have one owner, which is returned.
QObject* addSection(QWidget& window, Menu menu, std::initializer_list<CommandRow> rows)
{
    auto* const owner = new QObject(&window);
    for (const auto& [name, text, keys, act] : rows)
        QObject::connect(new Command(owner, menu, name, text, keys), &QAction::triggered, act);
    return owner;
}

QMenu* examplesMenu(QWidget& window, Controller& controller)
{
    auto* const menu = new QMenu(&window);
    for (const Path& path : builtInPaths()) {
        if (path.isFaulty() && !(&path - 1)->isFaulty())
            menu->addSeparator();
        menu->addAction(qt(path.name) + '\t' + qt(path.summary), [&controller, &path] {
            PathRequest request = withoutPath(controller.path());
            request.name = path.name;
            controller.open({.source = std::string(path.example), .flags = path.exampleFlags},
                            request);
        });
    }
    return menu;
}

void askForSettings(QWidget& window, Controller& controller)
{
    auto* const dialog = new SettingsDialog(*controller.frame()->run, controller.path(), &window);
    QObject::connect(dialog, &QDialog::accepted, &controller,
                     [&controller, dialog] { controller.runPath(dialog->path()); });
    dialog->open();
}

void showAbout(QWidget& window)
{
    auto* const box = new QMessageBox(
        QMessageBox::NoIcon, QObject::tr("About convscope"),
        QObject::tr("convscope %1, on Qt %2\n\nA debugger for convolution kernels.\n\nThe "
                    "photograph is \"Chelsea\" by Stefan van der Walt, CC0, from scikit-image.")
            .arg(qt(thisMachine().convscope), qVersion()),
        QMessageBox::Close, &window);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

} // namespace

void addOpeningCommands(QWidget& window, Controller& controller, Opener& opener)
{
    QObject* const owner = addSection(window, Menu::File,
                                      {
                                          {"openFile",
                                           QObject::tr("Open a file…"),
                                           {Qt::CTRL | Qt::Key_O},
                                           [&opener] { opener.askForAnything(); }},
                                          {"openFolder",
                                           QObject::tr("Open a folder…"),
                                           {Qt::CTRL | Qt::SHIFT | Qt::Key_O},
                                           [&opener] { opener.askForFolder(); }},
                                          {"paste",
                                           QObject::tr("Open what is on the clipboard"),
                                           {Qt::CTRL | Qt::Key_V},
                                           [&opener] { opener.paste(); }},
                                      });
    auto* const recent = new RecentFiles(&window);
    QObject::connect(&opener, &Opener::fileOpened, recent, &RecentFiles::add);
    QObject::connect(recent, &RecentFiles::chosen, &opener, &Opener::open);
    (new Command(owner, Menu::File, "recent", QObject::tr("Recent")))->setMenu<QMenu*>(recent);
    (new Command(owner, Menu::File, "examples", QObject::tr("Examples")))
        ->setMenu(examplesMenu(window, controller));
}

void addProblemCommands(QWidget& window, Controller& controller)
{
    const QObject* const owner =
        addSection(window, Menu::Problem,
                   {
                       {"edit",
                        QObject::tr("Edit the problem…"),
                        {Qt::CTRL | Qt::Key_P},
                        [&] { (new EditorDialog(controller, &window))->show(); }},
                       {"settings",
                        QObject::tr("Settings of the path and the checks…"),
                        {Qt::CTRL | Qt::Key_Comma},
                        [&] { askForSettings(window, controller); }},
                       {"compare",
                        QObject::tr("Run every built-in path…"),
                        {Qt::CTRL | Qt::Key_K},
                        [&] { (new ComparisonDialog(controller, &window))->open(); }},
                       {"sweep",
                        QObject::tr("Sweep over sizes…"),
                        {Qt::CTRL | Qt::Key_E},
                        [&] { (new SweepDialog(controller, &window))->show(); }},
                       {"shrink",
                        QObject::tr("Shrink the failure…"),
                        {Qt::CTRL | Qt::Key_M},
                        [&] { (new ShrinkDialog(controller, &window))->show(); }},
                   });
    for (Command* command : owner->findChildren<Command*>()) {
        command->setEnabled(false);
        QObject::connect(&controller, &Controller::opened, command,
                         [command] { command->setEnabled(true); });
    }
}

void addHelpCommands(QWidget& window, const QMenuBar& menus)
{
    addSection(window, Menu::Help,
               {
                   {"palette",
                    QObject::tr("Find a command…"),
                    {Qt::CTRL | Qt::SHIFT | Qt::Key_P},
                    [&] { (new CommandPalette(menus, &window))->open(); }},
                   {"keys",
                    QObject::tr("Keys"),
                    {Qt::Key_F1},
                    [&] { (new KeySheet(menus, &window))->open(); }},
                   {"about", QObject::tr("About convscope"), {}, [&] { showAbout(window); }},
               });
    addSection(window, Menu::File,
               {
                   {"quit", QObject::tr("Quit"), {Qt::CTRL | Qt::Key_Q}, [&] { window.close(); }},
               });
}

} // namespace convscope
