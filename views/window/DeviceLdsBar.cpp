#include "views/window/DeviceLdsBar.h"

#include "views/commands/Command.h"
#include "views/drawing/Theme.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QTextDocument>

namespace convscope {

DeviceLdsBar::DeviceLdsBar(Controller& controller)
    : m_controller(controller)
    , m_task(controller.jobs(), Jobs::Errands)
    , m_button(keyedButton("readDeviceLds", tr("Read the device's LDS"), Qt::Key_G))
    , m_text(plainLabel("small"))
{
    m_text->setObjectName("deviceLds");
    m_text->setWordWrap(true);
    m_text->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    auto* const row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(m_button);
    row->addWidget(m_text, 1);

    connect(m_button, &QPushButton::clicked, this, &DeviceLdsBar::read);
    connect(&m_task, &Task::runningChanged, m_button, &QWidget::setDisabled);
    connect(&m_task, &Task::failed, this, &DeviceLdsBar::say);
    connect(&controller, &Controller::frameChanged, this, [this](const FramePointer& frame) {
        if (frame->run == m_run && frame->selection.position == m_position)
            return;
        m_run = frame->run;
        m_position = frame->selection.position;
        m_task.drop();
        m_button->setEnabled(true);
        m_button->show();
        say(tr("Runs the shader on the device again, to see what it holds at this barrier."));
    });
}

void DeviceLdsBar::say(const QString& text)
{
    // A text that is too long for the bar loses its end, which the tool tip has.
    m_text->setAlignment(Qt::AlignLeft | (m_button->isHidden() ? Qt::AlignTop : Qt::AlignVCenter));
    m_text->setText(text);
    m_text->setToolTip(Qt::convertFromPlainText(text, Qt::WhiteSpaceNormal));
}

void DeviceLdsBar::read()
{
    say(tr("Running the shader on the device…"));
    m_task.start([this, run = m_run, position = m_position, path = m_controller.path(),
                  &devices = m_controller.devices()](const Task::Link&) -> Finish {
        const auto lds =
            std::make_shared<const DeviceLds>(readDeviceLds(*run, position, path, devices));
        return [this, lds] {
            m_button->hide();
            say(qt(deviceLdsText(*lds)));
            Q_EMIT ldsRead(lds);
        };
    });
}

} // namespace convscope
