#include "views/panels/SourceView.h"

#include "views/commands/Command.h"
#include "views/drawing/Theme.h"
#include "views/panels/CodePane.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QScrollBar>

#include <QSpinBox>

namespace convscope {
namespace {

constexpr size_t MostVariables = 120;

} // namespace

SourceView::SourceView()
    : View(tr("Source"))
    , m_code(new CodePane)
    , m_variables(textWell("variables"))
    , m_file(new QComboBox)
    , m_lane(new QSpinBox)
{

    m_variables->setAccessibleName(tr("Variables"));

    m_variables->setUndoRedoEnabled(false);
    m_variables->setFont(theme::codeFont());
    m_variables->setMaximumHeight(58);
    m_variables->setMinimumHeight(24);
    m_variables->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
    m_file->setObjectName("file");
    m_file->setAccessibleName(tr("File"));
    m_file->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_file->setMaximumWidth(220);
    m_file->hide();
    m_lane->setObjectName("lane");
    m_lane->setAccessibleName(tr("Selected lane"));
    m_lane->setKeyboardTracking(false);
    m_lane->hide();
    header().addWidget(m_file);
    header().addSpacing(4);
    header().addWidget(m_lane);
    body().addWidget(m_code, 4);
    body().addWidget(m_variables, 1);
    connect(m_lane, &QSpinBox::valueChanged, this, &SourceView::requestLane);
    connect(m_file, &QComboBox::activated, this, &SourceView::showFile);
    connect(m_code, &CodePane::linePointed, this, [this](int line) {
        const bool real = line > 0 && m_file->count() > 0;
        point(real ? Pointee{.kind = Pointee::Line, .line = {line, m_file->currentIndex()}}
                   : Pointee());
    });
    connect(m_code, &CodePane::gutterClicked, this, &SourceView::toggleBreakpoint);
    connect(new Command(this, Menu::Debug, "toggleBreakpoint", tr("Set or remove a breakpoint"),
                        {Qt::Key_F9}),
            &QAction::triggered, this, [this] {
                catchUp();
                toggleBreakpoint(m_code->cursorLine());
            });
}

void SourceView::refresh()
{
    if (frame().run != m_run)
        showFiles();
    if (!frame().unit)
        return;
    // Setting a breakpoint or choosing a lane leaves the text where the user has put it.
    const bool moved = m_position != frame().selection.position;
    m_position = frame().selection.position;
    showFile(moved ? frame().step.line.file : m_file->currentIndex());
    if (moved)
        m_code->scrollToLine(frame().step.line.number);
    showVariables();
}

void SourceView::forgetColors()
{
    m_code->recolor();
}

void SourceView::showHighlight()
{
    std::vector<int> lit;
    for (const SourceLine& line : highlight().lines) {
        if (line.file == m_file->currentIndex())
            lit.push_back(line.number);
    }
    m_code->setLitLines(std::move(lit));
}

void SourceView::showFiles()
{
    const std::span<const SourceFile> files =
        frame().unit ? frame().run->program->info().sources : std::span<const SourceFile>();
    m_code->setFiles(files);
    m_code->setPlaceholderText(frame().unit ? QString() : noStepsMessage());
    m_run = frame().run;
    m_position.reset();
    m_file->clear();
    for (const SourceFile& file : files)
        m_file->addItem(qt(file.name) + " ▾");
    m_file->setVisible(files.size() > 1);
    setSubtitle(files.size() == 1 ? qt(files[0].name) : QString());
    m_lane->setVisible(!files.empty());
    m_variables->setVisible(!files.empty());
}

void SourceView::showFile(int file)
{
    m_file->setCurrentIndex(file);
    m_code->showFile(size_t(file));
    m_code->highlightLine(file == frame().step.line.file ? frame().step.line.number : 0);
    std::vector<CodePane::Marker> markers;
    for (const Breakpoint& breakpoint : frame().stops.breakpoints) {
        if (breakpoint.source->name == m_run->program->info().sources[size_t(file)].name)
            markers.push_back({breakpoint.line(), breakpoint.found == 0});
    }
    m_code->setMarkers(std::move(markers));
    showHighlight();
}

void SourceView::reveal(const std::string& file, int line)
{
    if (const SourceFile* const source = m_run ? sourceNamed(*m_run, file) : nullptr) {
        showFile(int(source - m_run->program->info().sources.data()));
        m_code->scrollToLine(line);
    }
}

void SourceView::showVariables()
{
    const QSignalBlocker blocker(m_lane);
    // Each of these lays the box out again, even if it changes nothing.
    if (const QString prefix = qt(m_run->program->info().laneNoun) + ' ';
        prefix != m_lane->prefix())
        m_lane->setPrefix(prefix);
    if (m_lane->maximum() != frame().stage().lanes - 1)
        m_lane->setMaximum(frame().stage().lanes - 1);
    if (m_lane->value() != frame().selection.lane)
        m_lane->setValue(frame().selection.lane);

    // A long vector goes last, so that it does not push the indices out of sight.
    std::vector<Variable> variables = frame().variables;
    variables.resize(std::min(variables.size(), MostVariables));
    std::ranges::stable_partition(
        variables, [](const Variable& variable) { return variable.values.size() <= 4; });
    QStringList texts;
    for (const Variable& variable : variables)
        texts.append(qt(variable.name + "=" + variableText(variable)));
    if (const size_t more = frame().variables.size() - variables.size(); more > 0)
        texts.append(tr("and %1 more").arg(more));
    const QString text = texts.join("  ");
    if (text == m_variables->toPlainText())
        return;
    const int scrolled = m_variables->verticalScrollBar()->value();
    m_variables->setPlainText(text);
    m_variables->verticalScrollBar()->setValue(scrolled);
}

void SourceView::toggleBreakpoint(int line)
{
    if (!hasFrame() || !frame().unit)
        return;
    const std::string file = m_run->program->info().sources[size_t(m_file->currentIndex())].name;
    Q_EMIT moveRequested([file, line](Session& session) { session.toggleBreakpoint(file, line); });
}

} // namespace convscope
