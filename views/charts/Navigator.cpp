#include "views/charts/Navigator.h"

#include "problem/Backward.h"
#include "views/commands/Command.h"
#include "views/drawing/Theme.h"

#include <QBoxLayout>
#include <QInputDialog>
#include <QKeyEvent>
#include <QLabel>
#include <QPushButton>
#include <QSpinBox>

#include <utility>

namespace convscope {
namespace {

struct NavigatorField {
    Dimension dimension;
    const char* name;
    const char* noun;
    const char* letter;
    Qt::Key key;
};

constexpr auto NavigatorFields = std::to_array<NavigatorField>({
    {Dimension::Image, "Image", "image", "n", Qt::Key_I},
    {Dimension::Group, "Group", "group", "g", Qt::Key_O},
    {Dimension::OutputChannel, "OutputChannel", "output channel", "k", Qt::Key_K},
    {Dimension::InputChannel, "InputChannel", "input channel", "c", Qt::Key_J},
    {Dimension::Depth, "Slice", "depth slice", "z", Qt::Key_Z},
});

constexpr int NavigatorHeight = 24;

/// It has no use for letters, so they stay the window's keys while it has the focus.
class CoordinateBox final : public QSpinBox {
    bool event(QEvent* event) override
    {
        if (event->type() == QEvent::ShortcutOverride) {
            const QString text = static_cast<QKeyEvent*>(event)->text();
            if (!text.isEmpty() && (text[0].isLetter() || text[0] == ' ')
                && !(static_cast<QKeyEvent*>(event)->modifiers() & Qt::ControlModifier))
                return false;
        }
        return QSpinBox::event(event);
    }
};

} // namespace

Navigator::Navigator(Jobs& jobs)
    : View({})
    , m_counting(jobs, Jobs::Errands)
    , m_mismatches(plainLabel("muted"))
{
    setObjectName("navigator");
    setAccessibleName(tr("Navigator"));
    setMaximumWidth(640);
    auto* const row = new QHBoxLayout;
    row->setSpacing(4);
    body().setContentsMargins({});
    body().addLayout(row);

    const auto [previous, next] = addPair("Mismatch", tr("mismatch"), Qt::Key_N, stepToMismatch);
    auto* const worst =
        new Command(this, Menu::Go, "worstMismatch", tr("Go to the worst mismatch"));
    m_mismatchCommands = {previous, next, worst};
    m_goTo = new Command(this, Menu::Go, "goToOutput", tr("Go to output…"), {Qt::CTRL | Qt::Key_G});
    connect(m_goTo, &QAction::triggered, this, &Navigator::askForOutput);
    connect(worst, &QAction::triggered, this, [this] {
        Q_EMIT moveRequested(
            [](Session& session) { session.selectOutput(session.run().judgement.worst); });
    });

    for (const NavigatorField& field : NavigatorFields) {
        const Dimension dimension = field.dimension;
        auto* const box = new CoordinateBox;
        box->setObjectName(QString("go") + field.name);
        box->setAccessibleName(qt(capitalised(field.noun)));
        box->setPrefix(QString(field.letter) + ' ');
        box->setKeyboardTracking(false);
        box->setWrapping(true);
        box->setFixedHeight(NavigatorHeight);
        box->setToolTip(tr("%1, counted from 0 (%2, Shift+%2)")
                            .arg(box->accessibleName(), QKeySequence(field.key).toString()));
        box->hide();
        row->addWidget(box);
        connect(box, &QSpinBox::valueChanged, this, [=, this](int value) {
            Q_EMIT moveRequested([=](Session& session) { moveAlong(session, dimension, value); });
        });
        m_fields.push_back({dimension, box,
                            addPair(field.name, field.noun, field.key,
                                    [dimension](Session& session, int direction) {
                                        stepAlong(session, dimension, direction);
                                    })});
    }

    m_mismatches->setObjectName("mismatchCount");
    m_mismatches->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    row->addSpacing(6);
    row->addWidget(m_mismatches);
    for (Command* command : {previous, next}) {
        QPushButton* const button = commandButton(command, command == next ? "▶" : "◀");
        connect(command, &QAction::enabledChanged, button, &QWidget::setVisible);
        button->setProperty("role", "tab");
        button->setFixedSize(NavigatorHeight, NavigatorHeight);
        row->addWidget(button);
    }
    for (Command* command : findChildren<Command*>())
        command->setEnabled(false);
}

std::array<Command*, 2> Navigator::addPair(const QString& name, const QString& noun, Qt::Key key,
                                           const std::function<void(Session&, int)>& step)
{
    const auto add = [&](int direction, const QString& prefix, const QString& text,
                         const QKeySequence& keys) {
        auto* const command = new Command(this, Menu::Go, prefix + name, text.arg(noun), {keys});
        connect(command, &QAction::triggered, this, [=, this] {
            Q_EMIT moveRequested([=](Session& session) { step(session, direction); });
        });
        return command;
    };
    Command* const next = add(1, "next", tr("Next %1"), key);
    return {add(-1, "previous", tr("Previous %1"), Qt::SHIFT | key), next};
}

void Navigator::askForOutput()
{
    const Problem& problem = frame().problem();
    auto* const dialog = new QInputDialog(window());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Go to output"));
    dialog->setLabelText(tr("%1 is %2. Type an index for each axis, or one for them all:")
                             .arg(qt(tensorName(problem, Role::Output)),
                                  qt(shapeText(usersShape(problem, Role::Output)))));
    dialog->setTextValue(qt(elementText(problem, Role::Output, frame().selection.element)));
    dialog->setOkButtonText(tr("Go"));
    connect(dialog, &QInputDialog::textValueSelected, this, [this](const QString& text) {
        Q_EMIT moveRequested([typed = text.trimmed().toStdString()](Session& session) {
            session.selectOutput(outputNamed(session.run().data.problem, typed));
        });
    });
    dialog->open();
}

void Navigator::refresh()
{
    const bool isNew = std::exchange(m_run, frame().run) != frame().run;
    for (const auto& [dimension, box, commands] : m_fields) {
        const Coordinate at = coordinateOf(frame(), dimension);
        const QSignalBlocker blocker(box);
        if (isNew) {
            box->setMaximum(int(std::min<Index>(at.count - 1, INT_MAX)));
            box->setSuffix(tr(" of %1").arg(at.count));
            box->setVisible(at.count > 1);
            for (Command* command : commands)
                command->setEnabled(at.count > 1);
        }
        if (box->value() != at.value)
            box->setValue(int(at.value));
    }
    if (isNew) {
        const bool hasWrong = !m_run->heldBack && m_run->judgement.mismatches > 0;
        m_goTo->setEnabled(true);
        for (Command* command : m_mismatchCommands)
            command->setEnabled(hasWrong);
        m_wrong.reset();
        m_counting.drop();
        if (hasWrong)
            m_counting.start([this, run = m_run](const Task::Link& /*link*/) -> Finish {
                return [this, wrong = std::make_shared<const MarkCounts>(run->judgement.wrong)] {
                    m_wrong = wrong;
                    showMismatches();
                };
            });
    }
    showMismatches();
}

void Navigator::showMismatches()
{
    if (frame().run != m_run)
        return;
    const Index total = m_run->judgement.mismatches;
    const QString all = qt(countText(total));
    const QString numbered = tr("mismatch %1 of %2");
    const std::optional<Index> number =
        m_wrong ? m_wrong->numberOf(frame().selection.element) : std::nullopt;
    m_mismatches->setText(m_run->heldBack ? tr("no output")
                          : number        ? numbered.arg(qt(countText(*number)), all)
                          : total == 0    ? tr("no mismatches")
                          : total == 1    ? tr("1 mismatch")
                                          : tr("%1 mismatches").arg(all));
    // The fields beside it stay under the pointer as the number grows.

    m_mismatches->setMinimumWidth(
        m_wrong ? m_mismatches->fontMetrics().horizontalAdvance(numbered.arg(all, all)) : 0);
}

} // namespace convscope
