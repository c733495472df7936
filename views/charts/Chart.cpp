#include "views/charts/Chart.h"

#include "views/drawing/Theme.h"

#include <QKeyEvent>
#include <QLabel>
#include <QPainter>

#include <cmath>
#include <utility>

namespace convscope {
namespace {

constexpr QMarginsF ChartMargins{54, 7, 6, 17};

} // namespace

double ChartScale::operator()(double value) const
{
    return plot.bottom() - std::clamp((value - low) / (high - low), 0.0, 1.0) * plot.height();
}

QString decadeText(int exponent)
{
    return exponent >= -2 && exponent <= 3 ? QString::number(std::pow(10, exponent))
                                           : QString("1e%1").arg(exponent);
}

QLabel* readoutLabel(const char* name, int lines)
{
    QLabel* const label = plainLabel("small");
    label->setObjectName(name);
    label->setWordWrap(true);
    label->setAlignment(Qt::AlignTop);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    label->setFixedHeight(lines * QFontMetrics(theme::smallFont()).lineSpacing() + 1);
    return label;
}

Chart::Chart(const char* name, const QString& title)
{
    setObjectName(name);
    setAccessibleName(title);
    setMouseTracking(true);
    // If a click gave it the focus, the arrows would no longer step.
    setFocusPolicy(Qt::TabFocus);
    setMinimumSize(150, 70);
}

void Chart::setMessage(const QString& message)
{
    setColumns(0);
    m_message = message;
}

void Chart::setColumns(Index columns)
{
    m_columns = columns;
    m_marked.reset();
    forgetPicture();
    if (m_pointed >= columns)
        pointAt(std::nullopt);
}

void Chart::setMarked(std::optional<Index> column)
{
    if (std::exchange(m_marked, column) != column)
        update();
}

void Chart::forgetPicture()
{
    m_picture = {};
    update();
}

QRectF Chart::plot() const
{
    return QRectF(rect()).marginsRemoved(ChartMargins);
}

QRectF Chart::columnRect(Index column) const
{
    const QRectF room = plot();
    const double width = room.width() / double(m_columns);
    return {room.left() + double(column) * width, room.top(), width, room.height()};
}

void Chart::paintRule(QPainter& painter, double y, const QString& label) const
{
    painter.fillRect(QRectF(plot().left(), std::round(y), plot().width(), 1),
                     theme::colors().control);
    painter.setPen(theme::colors().muted);
    painter.drawText(QRectF(0, y - 8, plot().left() - 4, 16), Qt::AlignRight | Qt::AlignVCenter,
                     label);
}

void Chart::paintDecades(QPainter& painter, const ChartScale& scale) const
{
    const auto stride = int(std::ceil(17 * (scale.high - scale.low) / scale.plot.height()));
    for (auto exponent = int(std::ceil(scale.low)); exponent <= scale.high; exponent += stride)
        paintRule(painter, scale(exponent), decadeText(exponent));
}

void Chart::paintFootnote(QPainter& painter, double x, const QString& label) const
{
    const double room = painter.fontMetrics().horizontalAdvance(label);
    painter.setPen(theme::colors().muted);
    painter.drawText(QPointF(std::min(x - room / 2, width() - room), plot().bottom() + 14), label);
}

void Chart::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    if (m_columns == 0) {
        painter.setPen(theme::colors().muted);
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, m_message);
        return;
    }
    if (const QSize pixels = size() * devicePixelRatio(); m_picture.size() != pixels) {
        m_picture = QPixmap(pixels);
        m_picture.setDevicePixelRatio(devicePixelRatio());
        m_picture.fill(Qt::transparent);
        QPainter inner(&m_picture);
        inner.setFont(theme::smallFont());
        paintPicture(inner);
    }

    const auto shade = [&](Index column, QColor color) {
        const QRectF area = columnRect(column);
        color.setAlpha(area.width() < 3 ? 170 : 50);
        const double spare = std::max(0.0, 1.5 - area.width()) / 2;
        painter.fillRect(area.adjusted(-spare, 0, spare, 0), color);
    };
    if (m_pointed)
        shade(*m_pointed, theme::colors().muted);
    if (m_marked) {
        shade(*m_marked, theme::colors().selected);
        const QPointF tip(columnRect(*m_marked).center().x(), plot().top());
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(QColor(theme::colors().selected));
        painter.drawPolygon(QPolygonF{{tip, tip + QPointF(-5, -6), tip + QPointF(5, -6)}});
    }
    painter.drawPixmap(0, 0, m_picture);
    if (hasFocus()) {
        painter.setPen(theme::colors().blue);
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5));
    }
}

void Chart::pointAt(std::optional<Index> column)
{
    if (std::exchange(m_pointed, column) == column)
        return;
    update();
    Q_EMIT pointedChanged();
}

std::optional<Index> Chart::columnAt(const QPointF& point) const
{
    if (m_columns == 0 || point.x() < plot().left())
        return std::nullopt;
    // The right margin is the last column's, which may be thinner than a pixel.
    return std::min(Index((point.x() - plot().left()) / columnRect(0).width()), m_columns - 1);
}

std::optional<Index> Chart::columnAfter(const QKeyEvent& key) const
{
    const Index from = m_pointed.value_or(m_marked.value_or(0));
    const std::map<int, Index> targets{{Qt::Key_Left, from - 1}, {Qt::Key_Right, from + 1},
                                       {Qt::Key_Home, 0},        {Qt::Key_End, m_columns},
                                       {Qt::Key_Return, from},   {Qt::Key_Enter, from}};
    const auto target = targets.find(key.key());
    if (m_columns == 0 || target == targets.end() || (key.modifiers() & ~Qt::KeypadModifier))
        return std::nullopt;
    return std::clamp<Index>(target->second, 0, m_columns - 1);
}

bool Chart::event(QEvent* event)
{
    if (event->type() == QEvent::ShortcutOverride && columnAfter(*static_cast<QKeyEvent*>(event))) {
        event->accept();
        return true;
    }
    if (event->type() == QEvent::Leave || event->type() == QEvent::FocusOut)
        pointAt(std::nullopt);
    return QWidget::event(event);
}

void Chart::mouseMoveEvent(QMouseEvent* event)
{
    pointAt(columnAt(event->position()));
}

void Chart::mousePressEvent(QMouseEvent* event)
{
    pointAt(columnAt(event->position()));
    if (m_pointed && event->button() == Qt::LeftButton)
        Q_EMIT chosen(*m_pointed);
}

void Chart::keyPressEvent(QKeyEvent* event)
{
    const std::optional<Index> column = columnAfter(*event);
    if (!column)
        return QWidget::keyPressEvent(event);
    pointAt(column);
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        Q_EMIT chosen(*column);
}

} // namespace convscope
