#include "views/docks/Dock.h"

#include "views/drawing/Theme.h"
#include "views/panels/View.h"

#include <QBoxLayout>
#include <QLabel>
#include <QMouseEvent>
#include <QPainter>
#include <QPushButton>

namespace convscope {

Dock::Dock(const QString& name, QWidget* panel, QWidget* parent)
    : QDockWidget(panel->accessibleName(), parent)
    , m_maximise(new QPushButton)
{
    setObjectName(name + "Dock");
    m_maximise->setObjectName("maximise");
    m_maximise->setProperty("role", "tab");
    showAsMaximised(false);

    auto* const view = qobject_cast<View*>(panel);
    auto* const handle = new QWidget;
    auto* const row = new QHBoxLayout(handle);
    row->setContentsMargins(11, 6, 4, 0);
    row->setSpacing(0);
    row->addWidget(view ? view->takeHeader() : plainLabel("title", windowTitle()), 1);
    row->addWidget(m_maximise);
    setTitleBarWidget(handle);
    QSizePolicy policy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    policy.setRetainSizeWhenHidden(true);
    panel->setSizePolicy(policy);
    setWidget(panel);

    connect(panel, &QWidget::windowTitleChanged, this, &QWidget::setWindowTitle);
    connect(m_maximise, &QPushButton::clicked, this, &Dock::maximiseRequested);
}

bool Dock::isInFront() const
{
    // Qt keeps the docks of other tabs visible, but moves them out of the window.
    return !isHidden() && (isFloating() || geometry().right() >= 0);
}

void Dock::showAsMaximised(bool maximised)
{
    m_maximise->setText(maximised ? "❐" : "□");
    m_maximise->setAccessibleName(
        (maximised ? tr("Restore %1") : tr("Maximise %1")).arg(windowTitle()));
    m_maximise->setToolTip(maximised ? tr("Restore (F12)") : tr("Maximise (F12)"));
}

void Dock::takeFocus()
{
    for (QWidget* control : widget()->findChildren<QWidget*>()) {
        if (control->isVisible() && control->isEnabled() && control->focusPolicy() & Qt::TabFocus)
            return control->setFocus(Qt::TabFocusReason);
    }
    m_maximise->setFocus(Qt::TabFocusReason);
}

bool Dock::event(QEvent* event)
{
    if (event->type() == QEvent::MouseButtonDblClick && !isFloating()
        && titleBarWidget()->geometry().contains(static_cast<QMouseEvent*>(event)->pos())) {
        Q_EMIT maximiseRequested();
        return true;
    }
    if (widget() && (event->type() == QEvent::Move || event->type() == QEvent::Show)) {
        widget()->setVisible(isInFront());
        titleBarWidget()->setEnabled(isInFront());
    }
    return QDockWidget::event(event);
}

void Dock::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(theme::colors().panel));
    painter.drawRoundedRect(rect(), 7, 7);
}

} // namespace convscope
