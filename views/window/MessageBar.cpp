#include "views/window/MessageBar.h"

#include "views/commands/Command.h"
#include "views/drawing/Theme.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace convscope {

MessageBar::MessageBar()
    : m_text(plainLabel("text"))
{
    setObjectName("message");
    m_text->setObjectName("messageText");
    m_text->setWordWrap(true);
    m_text->setMaximumHeight(160);
    m_text->setMinimumWidth(1);
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* const dismiss = keyedButton("dismiss", tr("Dismiss"), Qt::Key_Escape, Menu::Problem);
    connect(dismiss, &QPushButton::clicked, this, &QWidget::hide);
    auto* const row = new QHBoxLayout(this);
    row->setContentsMargins(11, 5, 5, 5);
    row->addWidget(m_text, 1);
    row->addWidget(dismiss);
    hide();
}

void MessageBar::showMessage(const QString& message)
{
    m_text->setText(message);
    show();
}

} // namespace convscope
