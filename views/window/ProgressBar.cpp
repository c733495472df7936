#include "views/window/ProgressBar.h"

#include "views/commands/Command.h"
#include "views/drawing/Theme.h"

#include <QGridLayout>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>

namespace convscope {

ProgressBar::ProgressBar(Controller& controller)
{
    setObjectName("panel");
    auto* const line = new QProgressBar;
    line->setFixedHeight(3);
    line->setTextVisible(false);
    QLabel* const activity = elidedLabel("text");
    QPushButton* const cancel = keyedButton("cancelSearch", tr("Cancel"), Qt::Key_C, Menu::Problem);
    activity->setObjectName("activity");
    auto* const grid = new QGridLayout(this);
    grid->setContentsMargins(11, 5, 11, 5);
    grid->addWidget(activity, 0, 0);
    grid->addWidget(line, 1, 0);
    grid->addWidget(cancel, 0, 1, 2, 1);
    grid->setColumnStretch(0, 1);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    hide();

    m_patience.setSingleShot(true);
    m_patience.setInterval(300);
    connect(&m_patience, &QTimer::timeout, this, &QWidget::show);
    const auto rest = [=, this] {
        line->reset();
        m_patience.stop();
        hide();
    };
    connect(cancel, &QPushButton::clicked, &controller, &Controller::cancel);
    connect(&controller, &Controller::loadingChanged, this, rest);
    connect(&controller, &Controller::searchEnded, this, rest);
    connect(&controller, &Controller::advanced, this, [=, this](const QString& text, int percent) {
        line->setRange(0, percent < 0 ? 0 : 100);
        line->setValue(std::max(line->value(), percent));
        activity->setText(text + "…");
        if (isHidden() && !m_patience.isActive())
            m_patience.start();
    });
}

} // namespace convscope
