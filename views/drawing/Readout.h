// A few lines of plain text beside the pointer, which come and go with no delay. A window has one.
#pragma once

class QPoint;
class QString;
class QWidget;

namespace convscope {

/// `at` is in `over`. An empty text hides it.
void showReadout(QWidget& over, const QPoint& at, const QString& text);
/// Unless another widget has shown it since.
void hideReadout(QWidget& over);

} // namespace convscope
