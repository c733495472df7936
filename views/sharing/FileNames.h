// Asking for a file's name, without holding up the event loop.
#pragma once

#include "debugger/Run.h"

#include <functional>

class QFileDialog;
class QString;
class QWidget;

namespace convscope {

using TakeFile = std::function<void(const std::string& file)>;

/// The trace that the run is from, or else a name made of its problem.
std::string usualTraceName(const Run& run);

/// Only files with the extension of `suggested` are listed, and a name without one gets it.
QFileDialog* askForNewFile(QWidget* parent, const QString& title, const std::string& suggested,
                           const TakeFile& take);
void askForTrace(QWidget* parent, const QString& title, const TakeFile& take);

} // namespace convscope
