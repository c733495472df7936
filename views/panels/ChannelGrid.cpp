#include "views/panels/ChannelGrid.h"

#include "views/drawing/SignalPlot.h"
#include "views/panels/SheetMap.h"

#include <QPaintEvent>
#include <QPainter>
#include <QScrollBar>

namespace convscope {
namespace {

constexpr int CaptionHeight = 15;
constexpr int Margin = 3;
constexpr int NarrowestTile = 78;
constexpr int NarrowestSignalTile = 150;
constexpr Index MostChannels = 1 << 20; // what a scroll bar can reach

} // namespace

ChannelGrid::ChannelGrid(View& view, const Legend& legend)
    : m_view(view)
    , m_legend(legend)
    , m_store(view)
{
    setObjectName("channels");
    setAccessibleName(tr("Output channels"));
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    setFocusPolicy(Qt::TabFocus);
    setMinimumHeight(40);
    viewport()->setMouseTracking(true);
    viewport()->setFocusPolicy(Qt::NoFocus);
}

void ChannelGrid::showFrame(FramePointer frame, Content content)
{
    const FramePointer earlier = std::exchange(m_frame, std::move(frame));
    const Plane before = std::exchange(
        m_selected, Plane::around(m_frame->selection.element, m_frame->problem().outputShape()));
    const bool sameRun = earlier && earlier->run == m_frame->run;
    const auto orderOf = [](const Content& of) { return of.byError ? of.overview : nullptr; };
    const bool sameOrder = orderOf(content) == orderOf(m_content);
    const bool same = sameRun && content == m_content && before.image == m_selected.image
                      && before.depth == m_selected.depth;
    m_content = std::move(content);
    if (!same) {
        m_thumbnails.clear();
        viewport()->update();
    }
    if (!sameRun)
        m_cursor.reset();
    if (!sameOrder) {
        m_slots.clear();
        if (orderOf(m_content)) {
            m_slots.resize(m_content.overview->channelsByError.size());
            for (size_t slot = 0; slot < m_slots.size(); ++slot)
                m_slots[size_t(m_content.overview->channelsByError[slot])] = Index(slot);
        }
    }
    if (!same)
        arrange();
    if (!sameOrder && !m_slots.empty())
        scrollTo(channelIn(0));
    else if (!sameRun || !sameOrder || before.channel != m_selected.channel)
        scrollTo(m_selected.channel);
    if (sameRun && earlier->selection.element != m_frame->selection.element)
        viewport()->update(QRegion(tileRect(before.channel)) + tileRect(m_selected.channel));
    updateThumbnails();
}

void ChannelGrid::clear()
{
    m_frame.reset();
    m_content = {};
    m_slots.clear();
    m_thumbnails.clear();
    m_store.want(nullptr, {});
}

void ChannelGrid::forgetColors()
{
    m_thumbnails.clear();
}

void ChannelGrid::setLit(std::span<const Index> outputs)
{
    for (auto& [channel, thumbnail] : m_thumbnails) {
        std::vector<GridPoint> lit = sheetOf(channel).cellsOfSorted(outputs);
        if (lit != thumbnail.lit) {
            thumbnail.lit = std::move(lit);
            viewport()->update(tileRect(channel));
        }
    }
}

LegendEntries ChannelGrid::legendEntries() const
{
    LegendEntries entries;
    const auto selected = m_thumbnails.find(m_selected.channel);
    const Index scaled = selected != m_thumbnails.end() || m_thumbnails.empty()
                             ? m_selected.channel
                             : m_thumbnails.begin()->first;
    for (const auto& [channel, thumbnail] : m_thumbnails) {
        entries.add(thumbnail.picture.get(), outputChannelText(m_frame->problem(), channel),
                    channel == scaled);
    }
    // Errors have one scale, whose hot end the selected channel may have no use for.
    if (m_content.subject == Subject::Error && entries.bars.size() == 1
        && m_frame->run->judgement.mismatches > 0)
        entries.bars.push_back({Ramp::Hot, tr("wrong: 1"), "1e+06"});
    return entries;
}

Sheet ChannelGrid::sheetOf(Index channel) const
{
    Sheet sheet = Sheet::of(m_selected);
    sheet.first += (channel - m_selected.channel) * volume(m_frame->problem().outputExtents());
    return sheet;
}

Index ChannelGrid::channelIn(Index slot) const
{
    return m_slots.empty() ? slot : m_content.overview->channelsByError[size_t(slot)];
}

Index ChannelGrid::slotOf(Index channel) const
{
    return m_slots.empty() ? channel : m_slots[size_t(channel)];
}

QRect ChannelGrid::tileRect(Index channel) const
{
    const Index slot = std::min(slotOf(channel), MostChannels);
    return {QPoint(int(slot % m_across) * m_tile.width(),
                   int(slot / m_across) * m_tile.height() - verticalScrollBar()->value()),
            m_tile};
}

GridViewport ChannelGrid::viewportOf(Index channel) const
{
    return {.size = {m_selected.rows, m_selected.columns},
            .room = tileRect(channel).adjusted(Margin, Margin, -Margin, -CaptionHeight - 1),
            .stretched = m_frame->problem().rank == 1};
}

QRectF ChannelGrid::pictureRect(Index channel) const
{
    return viewportOf(channel).whole();
}

void ChannelGrid::arrange()
{
    // The fewest columns that show every channel, unless that makes them too small to read.
    const Index channels = std::min(m_frame->problem().filters, MostChannels);
    const double aspect =
        std::clamp(double(m_selected.rows) / double(m_selected.columns), 0.3, 1.0);
    const bool isSignal = m_frame->problem().rank == 1;
    const int narrowest = isSignal ? NarrowestSignalTile : NarrowestTile;
    const QSize room = viewport()->size();
    for (m_across = 1;; ++m_across) {
        const int width = std::max(room.width() / int(m_across), 2 * Margin + 1);
        const int natural = int(width * aspect) + CaptionHeight;
        const int share = room.height() / int(ceilDivide(channels, m_across));
        const bool fits = share >= natural * 8 / 10;
        m_tile = {width,
                  fits ? std::min(isSignal ? width / 2 + CaptionHeight : natural, share) : natural};
        if (fits || room.width() / (m_across + 1) < narrowest)
            break;
    }
    verticalScrollBar()->setRange(
        0, std::max(0, int(ceilDivide(channels, m_across)) * m_tile.height() - room.height()));
    verticalScrollBar()->setPageStep(room.height());
    verticalScrollBar()->setSingleStep(m_tile.height() / 3);
    verticalScrollBar()->setVisible(verticalScrollBar()->maximum() > 0);
}

void ChannelGrid::scrollTo(Index channel)
{
    if (const QRect tile = tileRect(channel); !viewport()->rect().contains(tile))
        verticalScrollBar()->setValue(verticalScrollBar()->value() + tile.top());
}

void ChannelGrid::updateThumbnails()
{
    const int top = verticalScrollBar()->value();
    const Index first = top / m_tile.height() * m_across;
    const Index end = std::min(m_frame->problem().filters,
                               ((top + viewport()->height()) / m_tile.height() + 1) * m_across);
    std::erase_if(m_thumbnails, [&](const auto& entry) {
        return slotOf(entry.first) < first || slotOf(entry.first) >= end;
    });
    std::vector<SheetRequest> wanted;
    for (const Subject subject : {m_content.subject, Subject::Writers, m_content.spare}) {
        for (Index slot = first; slot < end && (subject != Subject::Writers || m_content.dims);
             ++slot)
            wanted.push_back({subject, sheetOf(channelIn(slot))});
    }
    m_store.want(m_frame->run, std::move(wanted));

    for (Index slot = first; slot < end; ++slot) {
        const Index channel = channelIn(slot);
        const Sheet sheet = sheetOf(channel);
        const auto [entry, isNew] = m_thumbnails.try_emplace(channel);
        Thumbnail& thumbnail = entry->second;
        const PicturePointer picture = m_store.find({m_content.subject, sheet});
        const bool redrawn = std::exchange(thumbnail.picture, picture) != picture || isNew;
        if (redrawn) {
            thumbnail.raster.setGrid(
                picture ? Grid::ofShades(picture->shades, picture->colors(theme::ground()))
                        : blankGrid(sheet.size()));
        }
        thumbnail.writers = m_content.dims ? m_store.find({Subject::Writers, sheet}) : nullptr;
        const StoredSoFar stored = storedSoFar(*m_frame, thumbnail.writers.get());
        if (std::exchange(thumbnail.stored, stored) != stored || redrawn) {
            thumbnail.raster.setDimmed(notStored(m_frame, thumbnail.writers));
            viewport()->update(tileRect(channel));
        }
    }
}

void ChannelGrid::resizeEvent(QResizeEvent* /*event*/)
{
    if (m_frame) {
        arrange();
        updateThumbnails();
    }
}

void ChannelGrid::scrollContentsBy(int /*dx*/, int /*dy*/)
{
    viewport()->update();
    if (!m_frame)
        return;
    updateThumbnails();
    // The legend and the highlight are of the thumbnails in view.
    QMetaObject::invokeMethod(&m_view, &View::redraw, Qt::QueuedConnection);
}

void ChannelGrid::paintTile(QPainter& painter, Index channel, Thumbnail& thumbnail)
{
    const GridViewport place = viewportOf(channel);
    const QRectF area = place.whole();
    if (area.isEmpty())
        return;
    thumbnail.raster.paint(painter, area, area);
    if (thumbnail.picture && !thumbnail.picture->lines.empty()) {
        const SignalPlot plot(place, *thumbnail.picture);
        plot.paint(painter, thumbnail.raster);
        if (thumbnail.writers)
            plot.paintDimmed(painter, notStored(m_frame, thumbnail.writers));
    } else if (thumbnail.picture) {
        const SheetRequest& request = thumbnail.picture->request;
        if (hasRoomForNumbers(place)) {
            paintNumbers(painter, place, thumbnail.raster,
                         [&](GridPoint cell) -> std::optional<double> {
                             return numberAt(*m_frame->run, request, request.sheet.element(cell));
                         });
        }
        paintLoneCells(painter, place, thumbnail.raster.grid(), *thumbnail.picture);
    }
    const bool selected = channel == m_selected.channel;
    if (selected) {
        OutlineEdges({{m_selected.cell(m_frame->selection.element)}, theme::colors().selected})
            .paint(painter, place);
    }
    OutlineEdges({thumbnail.lit, theme::lit(), 1.5, true}).paint(painter, place);
    painter.setPen(channel == m_cursor ? QPen(QColor(theme::colors().text), 3)
                   : selected          ? QPen(QColor(theme::colors().selected), 2)
                                       : QPen(QColor(theme::colors().control), 1));
    painter.drawRect(area.adjusted(-1, -1, selected ? 1 : 0, selected ? 1 : 0));
}

void ChannelGrid::paintCaption(QPainter& painter, Index channel, const Thumbnail& thumbnail) const
{
    const Run& run = *m_frame->run;
    const Index everywhere = run.heldBack ? 0 : run.judgement.mismatchesByFilter[size_t(channel)];
    const bool counts =
        thumbnail.picture && (thumbnail.picture->errors || m_content.subject == Subject::Actual);
    const Index here = counts ? thumbnail.picture->wrong : everywhere;
    QString count = here > 0 ? "✕" + qt(countText(here)) : "";
    if (here == 0 && everywhere > 0 && m_content.overview) {
        count = "✕ "
                + outputImageText(run.data.problem,
                                  m_content.overview->worstOfChannel[size_t(channel)]);
    }
    const QString name = run.data.filterNames.empty() ? outputChannelText(run.data.problem, channel)
                                                      : qt(run.data.filterNames[size_t(channel)]);
    const QRect tile = tileRect(channel);
    const QRect caption(tile.x() + Margin, int(pictureRect(channel).bottom()) + 1,
                        tile.width() - 2 * Margin, CaptionHeight);
    const int nameWidth = caption.width() - painter.fontMetrics().horizontalAdvance(count);
    painter.setPen(theme::colors().wrong);
    painter.drawText(caption, Qt::AlignRight | Qt::AlignVCenter, count);
    painter.setPen(theme::colors().muted);
    painter.drawText(caption,
                     (count.isEmpty() ? Qt::AlignHCenter : Qt::AlignLeft) | Qt::AlignVCenter
                         | Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(name, Qt::ElideRight, nameWidth));
}

void ChannelGrid::paintEvent(QPaintEvent* event)
{
    QPainter painter(viewport());
    painter.setFont(theme::smallFont());
    for (auto& [channel, thumbnail] : m_thumbnails) {
        if (const QRect tile = tileRect(channel); event->region().intersects(tile)) {
            painter.setClipRect(tile);
            paintTile(painter, channel, thumbnail);
            paintCaption(painter, channel, thumbnail);
        }
    }
}

} // namespace convscope
