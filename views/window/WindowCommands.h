// The commands that belong to no view.
#pragma once

class QMenuBar;
class QWidget;

namespace convscope {

class Controller;
class Opener;

/// Files, folders, the clipboard, recent files and examples.
void addOpeningCommands(QWidget& window, Controller& controller, Opener& opener);
/// The dialogs that work on the open problem.
void addProblemCommands(QWidget& window, Controller& controller);
/// The palette, the sheet of keys, the version, and quitting.
void addHelpCommands(QWidget& window, const QMenuBar& menus);

} // namespace convscope
