#include "views/panels/ChannelGrid.h"

#include "views/drawing/Theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QScrollBar>
#include <QTextDocument>
#include <QToolTip>

#include <cmath>

namespace convscope {
namespace {

constexpr int CaptionHeight = 15;
constexpr int Margin = 3;
constexpr int NarrowestTile = 78;
constexpr Index MostChannels = 1 << 20; // what a scroll bar can reach

} // namespace

ChannelGrid::ChannelGrid()
{
    setObjectName("channels");
    setAccessibleName(tr("Output channels"));
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    setFocusPolicy(Qt::NoFocus);
}

void ChannelGrid::showFrame(FramePointer frame, Content content)
{
    const Plane selected = Plane::around(frame->selection.element, frame->problem().outputShape());
    const bool samePictures = m_frame && m_frame->run == frame->run && content == m_content
                              && selected.image == m_selected.image
                              && selected.depth == m_selected.depth;
    const bool sameChannel =
        m_frame && m_frame->run == frame->run && selected.channel == m_selected.channel;
    const bool sameElement = m_frame && m_frame->selection.element == frame->selection.element;
    m_frame = std::move(frame);
    m_content = content;
    m_selected = selected;

    const Position& position = m_frame->selection.position;
    const bool writing =
        m_frame->unit && position.stage == m_frame->run->program->info().lastStage();
    const auto isDone = [&](const OutputWrite& write) { return write.step <= position.step; };
    const std::pair progress(writing ? position.unit : -2,
                             writing ? std::ranges::count_if(m_frame->unit->outline.writes, isDone)
                                     : 0);
    if (std::exchange(m_progress, progress) == progress && samePictures && sameElement)
        return;
    if (!samePictures)
        m_thumbnails.clear();
    arrange();
    if (const QRect tile = tileRect(selected.channel);
        !sameChannel && !viewport()->rect().contains(tile))
        verticalScrollBar()->setValue(verticalScrollBar()->value() + tile.top());
    viewport()->update();
}

Plane ChannelGrid::planeOf(Index channel) const
{
    Plane plane = m_selected;
    plane.first += (channel - plane.channel) * volume(m_frame->problem().outputExtents());
    plane.channel = channel;
    return plane;
}

QRect ChannelGrid::tileRect(Index channel) const
{
    channel = std::min(channel, MostChannels);
    return {QPoint(int(channel % m_across) * m_tile.width(),
                   int(channel / m_across) * m_tile.height() - verticalScrollBar()->value()),
            m_tile};
}

QRectF ChannelGrid::pictureRect(Index channel) const
{
    return fitted({m_selected.rows, m_selected.columns},
                  tileRect(channel).adjusted(Margin, Margin, -Margin, -CaptionHeight - 1));
}

void ChannelGrid::arrange()
{
    if (!m_frame)
        return;
    // The fewest columns that show every channel, unless that makes them too small to read.
    const Index channels = std::min(m_frame->problem().filters, MostChannels);
    const double aspect =
        std::clamp(double(m_selected.rows) / double(m_selected.columns), 0.3, 1.0);
    const QSize room = viewport()->size();
    for (m_across = 1;; ++m_across) {
        const int width = std::max(room.width() / int(m_across), 2 * Margin + 1);
        const int natural = int(width * aspect) + CaptionHeight;
        const int share = room.height() / int(ceilDivide(channels, m_across));
        const bool fits = share >= natural * 9 / 10;
        m_tile = {width, fits ? std::min(natural, share) : natural};
        if (fits || room.width() / (m_across + 1) < NarrowestTile)
            break;
    }
    verticalScrollBar()->setRange(
        0, std::max(0, int(ceilDivide(channels, m_across)) * m_tile.height() - room.height()));
    verticalScrollBar()->setPageStep(room.height());
    verticalScrollBar()->setSingleStep(m_tile.height() / 3);
    verticalScrollBar()->setVisible(verticalScrollBar()->maximum() > 0);
}

ChannelGrid::Thumbnail& ChannelGrid::thumbnail(Index channel)
{
    const Plane plane = planeOf(channel);
    const auto [entry, isNew] = m_thumbnails.try_emplace(channel);
    Thumbnail& thumbnail = entry->second;
    const Judgement& judgement = m_frame->run->judgement; // the thumbnails go when the run does
    if (isNew) {
        const Tensor& values = m_content == Actual ? judgement.actual
                               : m_content == Replayed
                                   ? m_frame->run->diagnosis.explanations.at(0).replayed
                                   : judgement.reference.expected;
        if (m_content == Error) {
            thumbnail.color = [&, scale = ErrorScale(judgement, plane, Metric::OverBound)](
                                  Index output) { return scale.cell(judgement, output); };
        } else {
            thumbnail.color = [&, scale = scaleOf(judgement.reference.expected, plane)](
                                  Index output) { return scale.cell(values.at(output)); };
        }
        const auto rank = [&, plane, content = m_content](GridPoint cell) {
            const Index output = plane.element(cell);
            if (content == Error)
                return ErrorScale::rank(judgement, output);
            return content != Expected && judgement.isWrong(output) ? HUGE_VAL
                                                                    : std::abs(values.at(output));
        };
        thumbnail.raster.setGrid({plane.rows, plane.columns, {}, rank});
    }
    if (std::exchange(thumbnail.progress, m_progress) != m_progress) {
        thumbnail.raster.recolor([this, plane, &thumbnail](GridPoint cell) {
            const Index output = plane.element(cell);
            const HeatCell look = thumbnail.color(output);
            const bool pending =
                m_content != Expected && m_content != Replayed && m_frame->unit
                && !m_frame->isWritten(output, m_frame->run->program->writerOf(output));
            return pending ? HeatCell{blended(look.color, theme::colors().well, 0.72)} : look;
        });
    }
    return thumbnail;
}

void ChannelGrid::paintTile(QPainter& painter, Index channel)
{
    const QRectF picture = pictureRect(channel);
    thumbnail(channel).raster.paint(painter, picture, picture);
    if (channel == m_selected.channel) {
        const GridPoint cell = m_selected.cell(m_frame->selection.element);
        const QPointF middle(
            picture.x()
                + (double(cell.column) + 0.5) * picture.width() / double(m_selected.columns),
            picture.y() + (double(cell.row) + 0.5) * picture.height() / double(m_selected.rows));
        painter.setPen(QPen(QColor(theme::colors().selected), 1.5));
        painter.drawRect(picture.adjusted(-1, -1, 1, 1));
        painter.drawRect(QRectF(middle - QPointF(2, 2), QSizeF(4, 4)));
    }

    const Run& run = *m_frame->run;
    const Index wrong = run.heldBack ? 0 : run.judgement.mismatchesByFilter[size_t(channel)];
    const QString count = wrong > 0 ? "✕" + qt(countText(wrong)) : "";
    const QString name = run.data.filterNames.empty() ? tr("k %1").arg(channel)
                                                      : qt(run.data.filterNames[size_t(channel)]);
    const QRect tile = tileRect(channel);
    const QRect caption(tile.x() + Margin, int(picture.bottom()) + 1, tile.width() - 2 * Margin,
                        CaptionHeight);
    const int nameWidth = caption.width() - painter.fontMetrics().horizontalAdvance(count);
    painter.setPen(theme::colors().wrong);
    painter.drawText(caption, Qt::AlignRight | Qt::AlignVCenter, count);
    painter.setPen(theme::colors().muted);
    painter.drawText(caption,
                     (wrong > 0 ? Qt::AlignLeft : Qt::AlignHCenter) | Qt::AlignVCenter
                         | Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(name, Qt::ElideRight, nameWidth));
}

void ChannelGrid::paintEvent(QPaintEvent* /*event*/)
{
    if (!m_frame)
        return;
    QPainter painter(viewport());
    painter.setFont(theme::smallFont());
    const int top = verticalScrollBar()->value();
    const Index first = top / m_tile.height() * m_across;
    const Index end = std::min(m_frame->problem().filters,
                               ((top + viewport()->height()) / m_tile.height() + 1) * m_across);
    std::erase_if(m_thumbnails,
                  [&](const auto& entry) { return entry.first < first || entry.first >= end; });
    for (Index channel = first; channel < end; ++channel)
        paintTile(painter, channel);
}

void ChannelGrid::resizeEvent(QResizeEvent* /*event*/)
{
    arrange();
}

std::optional<Index> ChannelGrid::outputAt(const QPointF& point) const
{
    for (const auto& [channel, thumbnail] : m_thumbnails) {
        if (const std::optional<GridPoint> cell =
                thumbnail.raster.cellAt(pictureRect(channel), point))
            return planeOf(channel).element(*cell);
        // A click on the caption keeps the pixel, and changes only the channel.
        if (tileRect(channel).contains(point.toPoint()))
            return planeOf(channel).element(m_selected.cell(m_frame->selection.element));
    }
    return std::nullopt;
}

void ChannelGrid::mouseReleaseEvent(QMouseEvent* event)
{
    if (const std::optional<Index> output = outputAt(event->position());
        output && event->button() == Qt::LeftButton)
        Q_EMIT outputClicked(*output);
}

bool ChannelGrid::viewportEvent(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QAbstractScrollArea::viewportEvent(event);
    const auto& help = *static_cast<QHelpEvent*>(event);
    if (const std::optional<Index> output = outputAt(help.pos()))
        QToolTip::showText(help.globalPos(),
                           Qt::convertFromPlainText(outputToolTip(*m_frame->run, *output)), this);
    return true;
}

} // namespace convscope
