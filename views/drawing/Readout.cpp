#include "views/drawing/Readout.h"

#include "views/drawing/Theme.h"

#include <QLabel>
#include <QVariant>

namespace convscope {
namespace {

constexpr int ReadoutGap = 18;

QLabel* readoutOf(const QWidget& widget)
{
    return widget.window()->findChild<QLabel*>("readout", Qt::FindDirectChildrenOnly);
}

} // namespace

void showReadout(QWidget& over, const QPoint& at, const QString& text)
{
    if (text.isEmpty())
        return hideReadout(over);
    QWidget* const window = over.window();
    QLabel* readout = readoutOf(over);
    if (!readout) {
        readout = plainLabel("readout");
        readout->setObjectName("readout");
        readout->setParent(window);
        readout->setAttribute(Qt::WA_TransparentForMouseEvents);
        readout->setStyleSheet("background: palette(base); border: 1px solid gray; "
                               "border-radius: 4px; padding: 3px 5px; font-size: 12px;");
    }
    readout->setProperty("over", QVariant::fromValue<void*>(&over));
    readout->setText(text);
    readout->adjustSize();
    const QPoint pointer = over.mapTo(window, at);
    const auto beside = [](int point, int length, int room) {
        return point + ReadoutGap + length <= room ? point + ReadoutGap
                                                   : std::max(0, point - ReadoutGap - length);
    };
    readout->move(beside(pointer.x(), readout->width(), window->width()),
                  beside(pointer.y(), readout->height(), window->height()));
    readout->raise();
    readout->show();
}

void hideReadout(QWidget& over)
{
    if (QLabel* const readout = readoutOf(over);
        readout && readout->property("over").value<void*>() == &over)
        readout->hide();
}

} // namespace convscope
