#include "views/panels/CodePane.h"

#include "debugger/Edits.h"
#include "views/drawing/Colors.h"

#include <QMouseEvent>
#include <QPainter>
#include <QRegularExpression>
#include <QTextBlock>

namespace convscope {
namespace {

constexpr size_t LongestLine = 2000;
constexpr int MarkerWidth = 14;

struct CodeRule {
    QRegularExpression pattern;
    QRgb dark;
    QRgb light;
};

/// Colours a line of C-like source or of SPIR-V. A later rule wins.
QList<QTextLayout::FormatRange> colorsOf(const QString& line)
{
    static const std::array<CodeRule, 5> Rules{{
        {QRegularExpression(
             R"(\b(for|if|else|while|do|switch|case|break|continue|return|const|constexpr|auto|void|struct|template|class|layout|uniform|buffer|cbuffer|(group)?shared|(u?int|float|half|bool|[iu]?vec)\d?|Op[A-Z]\w+)\b)"),
         0xff8fb8ff, 0xff1a52b8},
        {QRegularExpression(R"("[^"]*")"), 0xffd9b77a, 0xff8a5a00},
        {QRegularExpression(R"(#\w+)"), 0xffb692ec, 0xff7238c0},
        {QRegularExpression(R"(^ *(/\*|\* |\*/|; ).*|/\*.*?\*/)"), 0xff7fa58d, 0xff3d7552},
        {QRegularExpression("//.*"), 0xff7fa58d, 0xff3d7552},
    }};
    QList<QTextLayout::FormatRange> ranges;
    for (const auto& [pattern, dark, light] : Rules) {
        QTextCharFormat format;
        format.setForeground(QColor(theme::pick(dark, light)));
        for (const QRegularExpressionMatch& match : pattern.globalMatch(line))
            ranges.append({int(match.capturedStart()), int(match.capturedLength()), format});
    }
    return ranges;
}

/// With one block for each line, whatever characters the lines hold.
QString shownText(std::string_view source)
{
    QString text;
    for (const std::string_view line : sourceLines(source)) {
        QString shown = qt(line.substr(0, LongestLine));
        for (const char16_t breaking : {u'\r', u'\u2029', u'\ufdd0', u'\ufdd1'})
            shown.replace(QChar(breaking), ' ');
        text += shown + (line.size() > LongestLine ? "…\n" : "\n");
    }
    text.chop(1);
    return text;
}

} // namespace

CodePane::CodePane()
    : m_gutter(new QWidget(this))
{
    setObjectName("source");
    setAccessibleName(tr("Source"));
    setReadOnly(true);
    setFont(theme::codeFont());
    m_empty = newDocument({});
    setDocument(m_empty);
    m_gutter->setCursor(Qt::PointingHandCursor);
    m_gutter->setToolTip(tr("Click to set or remove a breakpoint (F9)"));
    m_gutter->installEventFilter(this);
    viewport()->setMouseTracking(true);
    connect(this, &QPlainTextEdit::updateRequest, m_gutter, qOverload<>(&QWidget::update));
    connect(this, &QPlainTextEdit::cursorPositionChanged, m_gutter, qOverload<>(&QWidget::update));
}

QTextDocument* CodePane::newDocument(const QString& text)
{
    auto* const document = new QTextDocument(this);
    document->setDocumentLayout(new QPlainTextDocumentLayout(document));
    document->setUndoRedoEnabled(false);
    document->setDefaultFont(font());
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    option.setTabStopDistance(4 * fontMetrics().horizontalAdvance(' '));
    document->setDefaultTextOption(option);
    document->setPlainText(text);
    return document;
}

void CodePane::setFiles(std::span<const SourceFile> files)
{
    highlightLine(0);
    setDocument(m_empty);
    qDeleteAll(m_documents);
    m_files = files;
    m_documents.assign(files.size(), nullptr);
    fitGutter();
}

void CodePane::showFile(size_t file)
{
    QTextDocument*& shown = m_documents[file];
    if (!shown)
        shown = newDocument(shownText(m_files[file].text));
    if (shown == document())
        return;
    highlightLine(0);
    setDocument(shown);
    fitGutter();
}

void CodePane::highlightLine(int line)
{
    if (std::exchange(m_line, line) != line) {
        viewport()->update();
        m_gutter->update();
    }
}

void CodePane::setLitLines(std::vector<int> lines)
{
    if (lines != m_lit) {
        m_lit = std::move(lines);
        viewport()->update();
    }
}

void CodePane::recolor()
{
    ++m_coloring;
    viewport()->update();
}

void CodePane::scrollToLine(int line)
{
    const QTextBlock block = document()->findBlockByNumber(line - 1);
    if (!block.isValid())
        return;
    const int margin = 2 * fontMetrics().height();
    const bool inView =
        std::ranges::count(visibleBlocks(), block) > 0
        && viewport()->rect().adjusted(0, margin, 0, -margin).contains(lineRect(line).center());
    if (textCursor().block() != block)
        setTextCursor(QTextCursor(block));
    if (!inView)
        centerCursor();
}

void CodePane::setMarkers(std::vector<Marker> markers)
{
    if (markers != m_markers) {
        m_markers = std::move(markers);
        m_gutter->update();
    }
}

std::vector<QTextBlock> CodePane::visibleBlocks() const
{
    std::vector<QTextBlock> blocks;
    for (QTextBlock block = firstVisibleBlock();
         block.isValid() && lineRect(block.blockNumber() + 1).top() < viewport()->height();
         block = block.next())
        blocks.push_back(block);
    return blocks;
}

QRect CodePane::lineRect(int line) const
{
    const QRectF block = blockBoundingGeometry(document()->findBlockByNumber(line - 1));
    return {0, int(block.top() + contentOffset().y()), m_gutter->width(), fontMetrics().height()};
}

void CodePane::fitGutter()
{
    const int digits = fontMetrics().horizontalAdvance(QString::number(std::max(blockCount(), 10)));
    const int width = m_files.empty() ? 0 : MarkerWidth + digits + 3;
    setViewportMargins(width, 0, 0, 0);
    m_gutter->setGeometry(contentsRect().x(), contentsRect().y(), width, viewport()->height());
}

void CodePane::resizeEvent(QResizeEvent* event)
{
    QPlainTextEdit::resizeEvent(event);
    fitGutter();
}

void CodePane::paintEvent(QPaintEvent* event)
{
    const std::vector<QTextBlock> blocks = visibleBlocks();
    for (QTextBlock block : blocks) {
        if (block.userState() == m_coloring || block.length() <= 1)
            continue;
        block.setUserState(m_coloring);
        block.layout()->setFormats(colorsOf(block.text()));
        document()->markContentsDirty(block.position(), block.length());
    }
    paintLineGrounds(blocks);
    QPlainTextEdit::paintEvent(event);
}

void CodePane::paintLineGrounds(const std::vector<QTextBlock>& blocks)
{
    QPainter painter(viewport());
    for (const QTextBlock& block : blocks) {
        const int line = block.blockNumber() + 1;
        const bool lit = std::ranges::count(m_lit, line) > 0;
        if (!lit && line != m_line)
            continue;
        const QRectF row(0, lineRect(line).top(), viewport()->width(),
                         blockBoundingRect(block).height());
        painter.fillRect(row,
                         line == m_line ? theme::pick(0xff4d431c, 0xfffff0b8) : theme::litGround());
        if (lit)
            painter.fillRect(QRectF(row.topLeft(), QSizeF(2, row.height())), theme::lit());
    }
}

bool CodePane::viewportEvent(QEvent* event)
{
    if (event->type() == QEvent::MouseMove) {
        const QPoint at = static_cast<QMouseEvent*>(event)->pos();
        Q_EMIT linePointed(cursorForPosition({0, at.y()}).blockNumber() + 1);
    } else if (event->type() == QEvent::Leave) {
        Q_EMIT linePointed(0);
    }
    return QPlainTextEdit::viewportEvent(event);
}

void CodePane::paintGutter()
{
    QPainter painter(m_gutter);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(font());
    for (const QTextBlock& block : visibleBlocks()) {
        const int line = block.blockNumber() + 1;
        const QRect row = lineRect(line);
        painter.setPen(line == m_line         ? theme::colors().selected
                       : line == cursorLine() ? theme::colors().text
                                              : theme::pick(0xff6b7486, 0xff7d8696));
        painter.drawText(row.adjusted(0, 0, -3, 0), Qt::AlignRight, QString::number(line));
        const auto marker = std::ranges::find(m_markers, line, &Marker::line);
        if (marker == m_markers.end())
            continue;
        painter.setPen(QPen(QColor(theme::colors().wrong), 1.5));
        painter.setBrush(marker->hollow ? QBrush() : QColor(theme::colors().wrong));
        painter.drawEllipse(QPointF(6, row.center().y() + 1), 4, 4);
    }
}

bool CodePane::eventFilter(QObject* watched, QEvent* event)
{
    if (watched != m_gutter)
        return QPlainTextEdit::eventFilter(watched, event);
    if (event->type() == QEvent::Paint) {
        paintGutter();
        return true;
    }
    if (event->type() != QEvent::MouseButtonPress && event->type() != QEvent::MouseButtonDblClick)
        return false;
    if (const auto& click = *static_cast<QMouseEvent*>(event); click.button() == Qt::LeftButton)
        Q_EMIT gutterClicked(cursorForPosition({0, click.pos().y()}).blockNumber() + 1);
    return true;
}

} // namespace convscope
