#include "views/beside/BesideView.h"

#include "views/beside/PairedOutputs.h"
#include "views/beside/PairedTermsModel.h"
#include "views/beside/SecondPathBar.h"
#include "views/commands/Command.h"
#include "views/drawing/Theme.h"
#include "views/panels/RowPointing.h"
#include "views/window/TaskBar.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>
#include <QTableView>
#include <QTimer>

namespace convscope {

BesideView::BesideView(Controller& controller)
    : View(tr("Side by side"))
    , m_second(new SecondPath(controller, this))
    , m_bar(new SecondPathBar(controller, *m_second))
    , m_message(plainLabel("muted", tr("Open a case, and then choose a second path above. It runs "
                                       "on the very same data, and is shown beside the main one.")))
    , m_outputs(new PairedOutputs(*this))
    , m_model(new PairedTermsModel(this))
    , m_table(new QTableView)
    , m_termsSummary(elidedLabel("muted"))
    , m_differing(new QCheckBox(tr("Only those that differ")))
{
    addCommands();
    m_message->setObjectName("besideMessage");
    m_message->setWordWrap(true);
    m_message->setAlignment(Qt::AlignCenter);
    m_results = makeResults();
    auto* const progress = new TaskBar(m_second->running());

    // In a small dock it scrolls, and nothing is left out.
    auto* const page = new QWidget;
    auto* const column = new QVBoxLayout(page);
    column->setContentsMargins({});
    column->addWidget(m_bar);
    column->addWidget(progress);
    column->addWidget(m_message, 1);
    column->addWidget(m_results, 1);
    auto* const scroller = new QScrollArea;
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setWidgetResizable(true);
    scroller->setWidget(page);
    page->setAutoFillBackground(false);
    scroller->viewport()->setAutoFillBackground(false);
    body().addWidget(scroller, 1);
    showPairing(nullptr);

    auto* const cancel = progress->findChild<QPushButton*>();
    cancel->setObjectName("cancelSecond");
    connect(cancel, &QPushButton::clicked, m_second, &SecondPath::cancel);
    connect(m_second, &SecondPath::paired, this, &BesideView::showPairing);
    connect(m_second, &SecondPath::emptied, this, [=, this](const QString& message) {
        progress->hide();
        m_message->setText(message);
        showPairing(nullptr);
    });
    connect(m_outputs, &PairedOutputs::outputChosen, this, &BesideView::requestOutput);
}

void BesideView::addCommands()
{
    auto* const compare =
        new Command(this, Menu::Problem, "runBeside", tr("Run a second path beside this one…"),
                    {Qt::CTRL | Qt::Key_B});
    connect(compare, &QAction::triggered, this, [this] {
        Q_EMIT roomWanted();
        // The list opens where its box is once the docks have moved.
        QTimer::singleShot(0, m_bar, &SecondPathBar::ask);
    });
    m_swap = new Command(this, Menu::Problem, "swapPaths", tr("Make the second path the main one"));
    connect(m_swap, &QAction::triggered, m_second, &SecondPath::swap);

    const auto addButton = [this](Command* command, const QString& text) {
        QPushButton* const button = commandButton(command, text);
        button->setProperty("role", "tab");
        header().addWidget(button);
        connect(command, &QAction::enabledChanged, button, &QWidget::setVisible);
    };
    for (const int direction : {-1, 1}) {
        auto* const command = direction > 0
                                  ? new Command(this, Menu::Go, "nextDifference",
                                                tr("Next difference between the paths"))
                                  : new Command(this, Menu::Go, "previousDifference",
                                                tr("Previous difference between the paths"));
        connect(command, &QAction::triggered, this, [=, this] { goToDifference(direction); });
        addButton(m_differenceCommands.emplace_back(command), direction > 0 ? "▶" : "◀");
    }
    addButton(m_swap, tr("Swap"));
}

QWidget* BesideView::makeResults()
{
    m_table->setObjectName("pairedTerms");
    m_table->setAccessibleName(tr("Both paths' terms"));
    m_table->setModel(m_model);
    m_table->setMinimumHeight(90);
    theme::makeDense(*m_table);
    m_table->verticalHeader()->hide();
    QHeaderView& columns = *m_table->horizontalHeader();
    columns.setDefaultAlignment(Qt::AlignLeft);
    columns.setDefaultSectionSize(170);
    columns.setSectionResizeMode(PairedTermsModel::First, QHeaderView::Stretch);
    columns.setSectionResizeMode(PairedTermsModel::Second, QHeaderView::Stretch);
    m_differing->setObjectName("differingTerms");
    m_termsSummary->setObjectName("pairedTermsSummary");

    auto* const heading = new QHBoxLayout;
    heading->setSpacing(8);
    heading->addWidget(plainLabel("title", tr("Terms")));
    heading->addWidget(m_termsSummary, 1);
    heading->addWidget(m_differing);
    auto* const results = new QWidget;
    results->setMinimumWidth(620);
    auto* const column = new QVBoxLayout(results);
    column->setContentsMargins(0, 4, 0, 0);
    column->setSpacing(2);
    column->addWidget(m_outputs, 4);
    column->addSpacing(4);
    column->addLayout(heading);
    column->addWidget(m_table, 1);

    const auto choose = [this](const QModelIndex& index) {
        const TermRow* const own = index.isValid() ? m_model->term(index.row()).sides[0] : nullptr;
        if (own && m_pairing->frames[0]->terms == frame().terms)
            requestEvent(own->loaded());
    };
    followPointedRow(*m_table, [this](std::optional<int> row) {
        const TermRow* const own = row ? m_model->term(*row).sides[0] : nullptr;
        point(
            own && own->factor.is(Role::Weights)
                ? Pointee{.kind = Pointee::Term, .term = {m_pairing->output(), own->factor.element}}
                : Pointee());
    });
    connect(m_table, &QTableView::clicked, this, choose);
    connect(m_table, &QTableView::activated, this, choose);
    connect(m_differing, &QCheckBox::toggled, this,
            [this](bool only) { m_model->setTerms(m_pairing, only); });
    return results;
}

void BesideView::refresh()
{
    m_second->follow(framePointer());
    m_outputs->setPairing(m_pairing);
}

void BesideView::forgetColors()
{
    m_outputs->forgetColors();
}

void BesideView::showHighlight()
{
    m_outputs->light(highlight().outputs);
}

void BesideView::showPairing(const PairingPointer& pairing)
{
    m_pairing = pairing;
    m_message->setVisible(!pairing);
    m_results->setVisible(pairing != nullptr);
    m_outputs->setPairing(pairing);
    m_model->setTerms(pairing, m_differing->isChecked());
    m_swap->setEnabled(m_second->path().has_value());
    m_termsSummary->setText(pairing ? qt(pairedTermsText(pairing->terms)) : QString());

    const RunDifference* const difference = pairing ? pairing->difference.get() : nullptr;
    const bool differs = difference && difference->differing > 0;
    for (Command* command : m_differenceCommands)
        command->setEnabled(differs);
    const std::optional<Index> number =
        differs ? difference->notable.numberOf(pairing->output()) : std::nullopt;
    setSubtitle(number
                    ? tr("difference %1 of %2")
                          .arg(qt(countText(*number)), qt(countText(difference->notable.total())))
                    : QString());
}

void BesideView::goToDifference(int direction)
{
    Q_EMIT moveRequested([pairing = m_pairing, direction](Session& session) {
        if (&session.run() == pairing->frames[0]->run.get())
            session.selectOutput(*nextMarked(pairing->difference->notable.marks(),
                                             session.selection().element, direction));
    });
}

} // namespace convscope
