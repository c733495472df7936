#include "views/panels/Banner.h"

#include "debugger/DiagnosisText.h"
#include "debugger/Report.h"
#include "views/commands/Command.h"
#include "views/drawing/Theme.h"

#include <QGridLayout>
#include <QLabel>
#include <QMessageBox>
#include <QPushButton>
#include <QStyle>

namespace convscope {

Banner::Banner()
    : View({})
    , m_headline(plainLabel("headline", tr("Nothing is open")))
    , m_ran(elidedLabel("muted"))
    , m_detail(plainLabel("text", tr("Open a case, a model, a trace or a shader, choose an "
                                     "example, or paste a problem.")))
    , m_remedies(new QWidget)
    , m_firstWrong(keyedButton("firstWrong", tr("Go to the first fault"), Qt::Key_F, Menu::Go))
    , m_details(keyedButton("details", tr("Details…"), Qt::Key_D, Menu::Problem))
{
    setObjectName("banner");
    m_headline->setObjectName("verdict");
    m_detail->setObjectName("verdictDetail");
    m_detail->setWordWrap(true);

    m_remedies->hide();
    connect(m_details, &QPushButton::clicked, this, [this] {
        auto* const box = new QMessageBox(QMessageBox::NoIcon, tr("Diagnosis"),
                                          qt(runText(*m_run)).trimmed(), QMessageBox::Close, this);
        box->setAttribute(Qt::WA_DeleteOnClose);
        box->setTextFormat(Qt::PlainText);
        box->setTextInteractionFlags(Qt::TextSelectableByMouse);
        box->setStyleSheet("QLabel#qt_msgbox_label { min-width: 760px; }");
        box->open();
    });
    auto* const grid = new QGridLayout;
    grid->setHorizontalSpacing(16);
    grid->setVerticalSpacing(1);
    grid->addWidget(m_headline, 0, 0);
    grid->addWidget(m_ran, 0, 1);
    grid->addWidget(m_detail, 1, 0, 1, 2);
    grid->addWidget(m_remedies, 0, 2, 2, 1);
    auto* const buttons = new QHBoxLayout(m_remedies);
    buttons->setContentsMargins({});
    buttons->addWidget(m_details);
    buttons->addWidget(m_firstWrong);
    grid->setColumnStretch(1, 1);
    body().addLayout(grid);
    connect(m_firstWrong, &QPushButton::clicked, this,
            [this] { Q_EMIT moveRequested([](Session& session) { session.selectFirstWrong(); }); });
}

void Banner::addButton(QPushButton* button)
{
    static_cast<QBoxLayout*>(m_remedies->layout())->insertWidget(1, button);
}

void Banner::setStale(bool stale)
{
    if (std::exchange(m_stale, stale) != stale && m_run)
        showRun();
}

void Banner::setConcealing(bool concealing)
{
    if (std::exchange(m_concealing, concealing) != concealing && m_run)
        showRun();
}

void Banner::setLoading(bool loading)
{
    if (!m_run)
        m_headline->setText(loading ? tr("Opening…") : tr("Nothing is open"));
}

void Banner::refresh()
{
    if (std::exchange(m_run, frame().run) != frame().run)
        showRun();
}

void Banner::showRun()
{
    const Run& run = *m_run;
    std::string detail =
        run.judgement.mismatches > 0 && !run.heldBack ? diagnosisSummary(run) : verdictDetail(run);
    if (m_concealing)
        detail = "The lesson hides the diagnosis and the findings for now.";
    const bool found = run.inspection.hasErrors() && !m_concealing;
    // A concealed finding must not pass for a clean run.
    const bool undecided = m_concealing && !run.heldBack && run.verdict() == Verdict::Match;
    if (found) {
        const Finding& first = run.inspection.findings.front();
        detail = first.text + (run.judgement.mismatches > 0 ? ' ' + detail : "");
    }
    for (const auto* notes : {&run.notes, &run.data.notes}) {
        for (const std::string& note : *notes)
            detail += ' ' + note;
    }
    std::string headline = verdictHeadline(run);
    if (found)
        headline += (run.judgement.mismatches == 0 ? ", but it has an error: " : ". Error: ")
                    + std::string(nameIn(FindingNames, run.inspection.findings.front().kind));
    m_headline->setText((m_stale        ? tr("Stale, from before the last edit. ")
                         : undecided    ? ""
                         : run.isGood() ? "✓ "
                         : run.verdict() == Verdict::Rounding ? "≈ "
                                                              : "✕ ")
                        + qt(headline));
    m_ran->setText(qt(runSummary(run)));
    m_detail->setText(qt(detail));
    m_firstWrong->setText(found         ? tr("Go to the finding")
                          : run.program ? tr("Go to first wrong step")
                                        : tr("Go to first wrong output"));
    m_remedies->setVisible(!run.isGood() && !m_concealing);
    const bool rounding = run.verdict() == Verdict::Rounding && !found;
    setProperty("state", m_stale || undecided ? "stale"
                         : run.isGood()       ? "good"
                         : rounding           ? "rounding"
                                              : "bad");
    for (QWidget* widget : findChildren<QWidget*>() + QWidgetList{this})
        style()->polish(widget);
    update();
}

} // namespace convscope
