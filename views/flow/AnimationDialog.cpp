#include "views/flow/AnimationDialog.h"

#include "views/commands/Command.h"
#include "views/drawing/Theme.h"
#include "views/flow/Animation.h"
#include "views/window/TaskBar.h"

#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>

namespace convscope {

void AnimationDialog::offerIn(View& view, Controller& controller)
{
    auto* const command =
        new Command(&view, Menu::File, "exportAnimation", tr("Export an animation…"));
    QPushButton* const button = view.addHeaderButton("animate");
    button->setText(tr("Export…"));
    button->setAccessibleName(command->text());
    command->setEnabled(false);
    connect(button, &QPushButton::clicked, command, &QAction::trigger);
    connect(command, &QAction::triggered, &view,
            [&] { (new AnimationDialog(controller, view.window()))->show(); });
    connect(&controller, &Controller::frameChanged, command, [=](const FramePointer& frame) {
        command->setEnabled(frame->stepCount() > 0);
        button->setVisible(command->isEnabled());
    });
}

AnimationDialog::AnimationDialog(Controller& controller, QWidget* parent)
    : QDialog(parent)
    , m_frame(controller.frame())
    , m_counting(controller.jobs(), Jobs::Errands)
    , m_export(controller.jobs(), Jobs::Studies)
    , m_extent(new QComboBox)
    , m_speed(new QComboBox)
    , m_size(new QComboBox)
    , m_summary(plainLabel("muted"))
    , m_save(dialogButton("saveAnimation", tr("Save as a GIF…")))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Export an animation"));
    const Frame& frame = *m_frame;
    const QString phase = qt(frame.unit->outline.phaseAt(frame.selection.position.step)->name);
    const QString unit = qt(frame.run->program->info().unitNoun);
    m_extent->addItems({phase.isEmpty() ? tr("This phase") : tr("This phase: %1").arg(phase),
                        tr("All of %1").arg(qt(frame.unit->name)),
                        tr("The whole run, a %1 at a time").arg(unit)});
    for (const QSize size :
         {QSize(640, 360), UsualAnimationSize, QSize(1280, 720), QSize(1920, 1080)})
        m_size->addItem(tr("%1 × %2").arg(size.width()).arg(size.height()), size);
    m_size->setCurrentIndex(m_size->findData(UsualAnimationSize));
    for (Index i = 0; i < std::ranges::count(Paces, Pace::Steps, &Pace::stride); ++i)
        m_speed->addItem({});
    m_speed->setCurrentIndex(UsualPace);
    m_summary->setObjectName("animationSummary");
    m_summary->setWordWrap(true);
    m_summary->setAlignment(Qt::AlignTop);
    m_summary->setMinimumSize(420, 56);

    auto* const form = new QFormLayout(this);
    const auto addChoice = [&](const char* name, const QString& label, QComboBox* box) {
        box->setObjectName(name);
        box->setAccessibleName(label);
        form->addRow(label, box);
        connect(box, &QComboBox::currentIndexChanged, this, &AnimationDialog::summarise);
    };
    addChoice("animationExtent", tr("Show"), m_extent);
    addChoice("animationSpeed", tr("Speed"), m_speed);
    addChoice("animationSize", tr("Size"), m_size);
    QPushButton* const close = dialogButton("close", tr("Close"));
    auto* const buttons = new QHBoxLayout;
    buttons->addStretch();
    buttons->addWidget(m_save);
    buttons->addWidget(close);
    form->addRow(m_summary);
    form->addRow(new TaskBar(m_export));
    form->addRow(buttons);

    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_save, &QPushButton::clicked, this, &AnimationDialog::askWhereToSave);
    connect(&m_export, &Task::runningChanged, this, &AnimationDialog::summarise);
    for (Task* task : {&m_counting, &m_export})
        connect(task, &Task::failed, m_summary, &QLabel::setText);
    m_counting.start([this, held = m_frame](const Task::Link&) -> Finish {
        return [this, steps = busySteps(*held)] {
            m_busySteps = steps;
            summarise();
        };
    });
    summarise();
}

Extent AnimationDialog::extent() const
{
    return Extent(m_extent->currentIndex());
}

Storyboard AnimationDialog::storyboard() const
{
    return storyboardOf(*m_frame, *m_busySteps, extent(), Paces[size_t(m_speed->currentIndex())]);
}

void AnimationDialog::summarise()
{
    const std::string noun =
        extent() == Extent::Run ? m_frame->run->program->info().unitNoun : "step";
    for (int i = 0; i < m_speed->count(); ++i)
        m_speed->setItemText(i, qt(Paces[size_t(i)].text(noun)));
    const Storyboard board = m_busySteps ? storyboard() : Storyboard();
    m_summary->setText(m_busySteps ? qt(board.text()) : tr("Counting the steps…"));
    m_save->setEnabled(!board.positions.empty() && !m_export.isRunning());
}

void AnimationDialog::askWhereToSave()
{
    auto* const dialog =
        new QFileDialog(this, tr("Save the animation"), {}, tr("Animations (*.gif)"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix("gif");
    dialog->selectFile("animation.gif");
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& file) {
        m_export.start([this, file, held = m_frame, board = storyboard(),
                        size = m_size->currentData().toSize()](const Task::Link& link) -> Finish {
            const bool saved =
                exportAnimation(file.toStdString(), *held, board, size, link.progress);
            return [=, this] {
                m_summary->setText(saved ? tr("Saved %1.").arg(file)
                                         : tr("Cancelled. Nothing was written."));
            };
        });
    });
    dialog->open();
}

} // namespace convscope
