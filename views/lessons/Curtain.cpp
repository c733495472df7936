#include "views/lessons/Curtain.h"

#include "views/drawing/Theme.h"

#include <QEvent>
#include <QPainter>

namespace convscope {

Curtain::Curtain(QWidget& panel)
    : QLabel(tr("The lesson hides this for now.\nCtrl+J leaves the lesson."), &panel)
{
    setProperty("role", "muted");
    setAlignment(Qt::AlignCenter);
    setWordWrap(true);
    setGeometry(panel.rect());
    panel.installEventFilter(this);
    panel.setEnabled(false);
    show();
}

void Curtain::lift()
{
    parentWidget()->setEnabled(true);
    delete this;
}

bool Curtain::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() == QEvent::Resize || event->type() == QEvent::Show) {
        setGeometry(parentWidget()->rect());
        raise();
    }
    return false;
}

void Curtain::paintEvent(QPaintEvent* event)
{
    QPainter(this).fillRect(rect().adjusted(3, 0, -3, -3), theme::colors().panel);
    QLabel::paintEvent(event);
}

} // namespace convscope
