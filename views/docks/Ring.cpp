#include "views/docks/Ring.h"

#include "views/drawing/Theme.h"

#include <QEvent>
#include <QPainter>

namespace convscope {

Ring::Ring(QWidget* home)
    : QWidget(home)
    , m_home(home)
{
    setObjectName("spotlight");
    setAttribute(Qt::WA_TransparentForMouseEvents);
    hide();
}

void Ring::surround(QWidget* target)
{
    parent()->removeEventFilter(this);
    setParent(target ? target : m_home);
    setVisible(target != nullptr);
    if (target) {
        target->installEventFilter(this);
        fit();
    }
}

void Ring::fit()
{
    setGeometry(parentWidget()->rect());
    // So that what is drawn inside does not repaint it.
    setMask(QRegion(rect()) - rect().adjusted(6, 6, -6, -6));
    raise();
}

bool Ring::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() == QEvent::Resize)
        fit();
    return false;
}

void Ring::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(QColor(theme::colors().selected), 2.5));
    painter.drawRoundedRect(QRectF(rect()).adjusted(1.25, 1.25, -1.25, -1.25), 6, 6);
}

} // namespace convscope
