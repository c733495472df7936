#include "views/window/PanelTabs.h"

#include "views/drawing/Theme.h"

#include <QBoxLayout>
#include <QButtonGroup>
#include <QPushButton>
#include <QStackedWidget>

namespace convscope {

PanelTabs::PanelTabs()
    : m_stack(new QStackedWidget)
    , m_tabs(new QHBoxLayout)
    , m_group(new QButtonGroup(this))
{
    setObjectName("panel");
    m_tabs->setContentsMargins(8, 0, 8, 5);
    m_tabs->setSpacing(2);
    m_tabs->addStretch();
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(m_stack, 1);
    column->addLayout(m_tabs);
}

QPushButton* PanelTabs::add(QWidget* view, const QString& name, const QString& text)
{
    QPushButton* const tab = tabButton(text, m_stack->count() == 0);
    tab->setObjectName(name);
    m_group->addButton(tab);
    view->layout()->setContentsMargins(11, 8, 11, 3);
    m_tabs->insertWidget(m_stack->addWidget(view), tab);
    connect(tab, &QPushButton::clicked, this, [this, view] { m_stack->setCurrentWidget(view); });
    return tab;
}

} // namespace convscope
