#include "views/panels/SourceView.h"

#include "views/drawing/Theme.h"

#include <QBoxLayout>
#include <QPlainTextEdit>
#include <QRegularExpression>
#include <QScrollBar>
#include <QSpinBox>
#include <QSyntaxHighlighter>

namespace convscope {
namespace {

/// Colours C-like source whose lines start with their numbers. A later rule wins.
class Highlighter final : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

private:
    void highlightBlock(const QString& line) override
    {
        for (const auto& [pattern, color] : m_rules) {
            for (const QRegularExpressionMatch& match : pattern.globalMatch(line))
                setFormat(int(match.capturedStart()), int(match.capturedLength()), QColor(color));
        }
    }

    const std::array<std::pair<QRegularExpression, QRgb>, 5> m_rules{{
        {QRegularExpression(
             R"(\b(for|if|else|while|continue|return|const|constexpr|auto|void|int|uint|float|bool|[iu]?vec\d|shared|layout|template|class)\b)"),
         0xff8fb8ff},
        {QRegularExpression(R"("[^"]*")"), 0xffd9b77a},
        {QRegularExpression(R"(#\w+)"), theme::Purple},
        {QRegularExpression("//.*"), 0xff7fa58d},
        {QRegularExpression(R"(^ *\d+)"), 0xff6b7486},
    }};
};

QPlainTextEdit* textPane(const QString& name)
{
    auto* const pane = new QPlainTextEdit;
    pane->setObjectName(name);
    pane->setAccessibleName(name);
    pane->setReadOnly(true);
    pane->setUndoRedoEnabled(false);
    QFont font = theme::fixedFont();
    font.setPixelSize(11);
    pane->setFont(font);
    return pane;
}

} // namespace

SourceView::SourceView()
    : View(tr("Source"))
    , m_text(textPane("source"))
    , m_variables(textPane("variables"))
    , m_lane(new QSpinBox)
{
    new Highlighter(m_text->document());
    m_text->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_variables->setFixedHeight(66);
    m_lane->setObjectName("lane");
    m_lane->setKeyboardTracking(false);
    m_lane->hide();
    header().addWidget(m_lane);
    body().addWidget(m_text, 1);
    body().addWidget(m_variables);
    connect(m_lane, &QSpinBox::valueChanged, this, [this](int lane) {
        Q_EMIT moveRequested([lane](Session& session) { session.selectLane(lane); });
    });
}

void SourceView::refresh()
{
    const ProgramInfo* const info = frame().unit ? &frame().run->program->info() : nullptr;
    m_lane->setVisible(info != nullptr);
    m_variables->setVisible(info != nullptr);
    setSubtitle(info ? qt(frame().source().name) : QString());
    if (!info) {
        m_source.clear();
        m_text->setExtraSelections({});
        m_text->setPlaceholderText(noStepsMessage());
        return m_text->clear();
    }
    if (frame().source().text != m_source)
        showSource(frame().source().text);
    if (frame().step.line.number != m_line)
        showLine(frame().step.line.number);

    const QSignalBlocker blocker(m_lane);
    m_lane->setPrefix(qt(info->laneNoun) + ' ');
    m_lane->setMaximum(frame().stage().lanes - 1);
    m_lane->setValue(frame().selection.lane);

    // A long vector goes last, so that it does not push the indices out of sight.
    std::vector<Variable> variables = frame().variables;
    std::ranges::stable_partition(
        variables, [](const Variable& variable) { return variable.values.size() <= 4; });
    QStringList texts;
    for (const Variable& variable : variables)
        texts.append(qt(variable.name + "=" + variableText(variable)));
    const int scrolled = m_variables->verticalScrollBar()->value();
    m_variables->setPlainText(texts.join("  "));
    m_variables->verticalScrollBar()->setValue(scrolled);
}

void SourceView::showSource(const std::string& source)
{
    m_source = source;
    m_line = -1;
    QStringList lines = qt(source).split('\n');
    for (int i = 0; i < lines.size(); ++i)
        lines[i] = QString::number(i + 1).rightJustified(3) + ' ' + lines[i];
    m_text->setPlainText(lines.join('\n'));
}

void SourceView::showLine(int line)
{
    m_line = line;
    const QTextBlock block = m_text->document()->findBlockByNumber(line - 1);
    if (!block.isValid())
        return m_text->setExtraSelections({});
    QTextEdit::ExtraSelection current{QTextCursor(block), {}};
    current.format.setBackground(QColor(0xff4d431c));
    current.format.setProperty(QTextFormat::FullWidthSelection, true);
    m_text->setExtraSelections({current});
    const int margin = 2 * m_text->fontMetrics().height();
    const bool inView = m_text->viewport()
                            ->rect()
                            .adjusted(0, margin, 0, -margin)
                            .contains(QPoint(1, m_text->cursorRect(current.cursor).center().y()));
    m_text->setTextCursor(current.cursor);
    if (!inView)
        m_text->centerCursor();
}

} // namespace convscope
