// The thumbnails' mouse and keys.
#include "views/panels/ChannelGrid.h"

#include "views/drawing/Annotations.h"
#include "views/drawing/GridKeys.h"
#include "views/drawing/PictureExport.h"
#include "views/drawing/Readout.h"

#include <QMenu>
#include <QMouseEvent>
#include <QScrollBar>

namespace convscope {

Index ChannelGrid::outputIn(Index channel) const
{
    return sheetOf(channel).element(m_selected.cell(m_frame->selection.element));
}

std::optional<Index> ChannelGrid::outputAt(const QPointF& point) const
{
    for (const auto& [channel, thumbnail] : m_thumbnails) {
        if (!tileRect(channel).contains(point.toPoint()))
            continue;
        if (thumbnail.picture && thumbnail.picture->lines.empty()) {
            if (const auto lone = loneCellAt(viewportOf(channel), *thumbnail.picture, point))
                return sheetOf(channel).element(*lone);
        }
        // The caption keeps the pixel, and changes only the channel.
        const std::optional<GridPoint> cell = thumbnail.raster.cellAt(pictureRect(channel), point);
        return cell ? sheetOf(channel).element(*cell) : outputIn(channel);
    }
    return std::nullopt;
}

void ChannelGrid::pointAt(std::optional<Index> output, const QPointF& where)
{
    const QString text = output ? outputToolTip(*m_frame->run, *output) : QString();
    setAccessibleDescription(text);
    showReadout(*viewport(), where.toPoint(), text);
    m_view.point(output ? Pointee{Pointee::Output, *output} : Pointee());
}

void ChannelGrid::moveCursor(Index slot)
{
    const Index channel = channelIn(std::clamp<Index>(slot, 0, m_frame->problem().filters - 1));
    m_cursor = channel;
    scrollTo(channel);
    pointAt(outputIn(channel), pictureRect(channel).center());
    viewport()->update();
}

void ChannelGrid::exportPicture()
{
    // By Subject.
    constexpr std::array Titles{"Actual", "Reference", "Replay", "Error"};
    const QString title = tr("%1: output channels %2")
                              .arg(Titles[size_t(m_content.subject)],
                                   outputImageText(m_frame->problem(), m_selected.first));
    askToExport(*this, captionedPicture(*viewport(), title, &m_legend));
}

void ChannelGrid::openMenu(std::optional<Index> output, const QPointF& where)
{
    auto* const menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (output) {
        menu->addAction(tr("Zoom into this channel\t+"), this,
                        [this, channel = m_frame->problem().filterOf(*output)] {
                            Q_EMIT enlargeRequested(channel);
                        });
    }
    menu->addAction(tr("Export as PNG…\tCtrl+Shift+S"), this, &ChannelGrid::exportPicture);
    menu->popup(viewport()->mapToGlobal(where.toPoint()));
}

std::function<void()> ChannelGrid::actionOf(const QKeyEvent& key)
{
    if (!m_frame)
        return nullptr;
    const Index channel = m_cursor.value_or(m_selected.channel);
    const auto go = [=, this](Index slots) {
        return [=, this] { moveCursor(slotOf(channel) + slots); };
    };
    switch (keyCommandOf(key)) {
    case GridKey::Left:
        return go(-1);
    case GridKey::Right:
        return go(1);
    case GridKey::Up:
        return go(-m_across);
    case GridKey::Down:
        return go(m_across);
    case GridKey::ZoomIn:
        return [=, this] { Q_EMIT enlargeRequested(channel); };
    case GridKey::Click:
        return [=, this] { Q_EMIT outputClicked(outputIn(channel)); };
    case GridKey::Menu:
        return [=, this] { openMenu(outputIn(channel), pictureRect(channel).center()); };
    case GridKey::Export:
        return [this] { exportPicture(); };
    case GridKey::Leave:
        return [this] { window()->setFocus(); };
    default:
        return nullptr;
    }
}

void ChannelGrid::keyPressEvent(QKeyEvent* event)
{
    if (const std::function<void()> action = actionOf(*event))
        action();
    else
        event->ignore();
}

void ChannelGrid::wheelEvent(QWheelEvent* event)
{
    const bool zooms =
        verticalScrollBar()->maximum() == 0 || event->modifiers().testFlag(Qt::ControlModifier);
    if (!zooms) {
        pointAt(std::nullopt);
        return QAbstractScrollArea::wheelEvent(event);
    }
    if (const std::optional<Index> output = outputAt(event->position());
        output && event->angleDelta().y() > 0)
        Q_EMIT enlargeRequested(m_frame->problem().filterOf(*output));
}

bool ChannelGrid::event(QEvent* event)
{
    const QEvent::Type type = event->type();
    if (type == QEvent::ShortcutOverride && actionOf(*static_cast<QKeyEvent*>(event))) {
        event->accept();
        return true;
    }
    if (type == QEvent::FocusIn && m_frame)
        moveCursor(slotOf(m_cursor.value_or(m_selected.channel)));
    if (type == QEvent::FocusOut || type == QEvent::Hide) {
        m_cursor.reset();
        pointAt(std::nullopt);
        viewport()->update();
    }
    return QAbstractScrollArea::event(event);
}

bool ChannelGrid::viewportEvent(QEvent* event)
{
    const QEvent::Type type = event->type();
    if (type == QEvent::Leave)
        pointAt(std::nullopt);
    if (type < QEvent::MouseButtonPress || type > QEvent::MouseMove || !m_frame)
        return QAbstractScrollArea::viewportEvent(event);
    const auto& mouse = *static_cast<QMouseEvent*>(event);
    const std::optional<Index> output = outputAt(mouse.position());
    const bool left = output && mouse.button() == Qt::LeftButton;
    if (type == QEvent::MouseMove)
        pointAt(output, mouse.position());
    else if (type == QEvent::MouseButtonPress && mouse.button() == Qt::RightButton)
        openMenu(output, mouse.position());
    else if (type == QEvent::MouseButtonRelease && left && isVisible())
        Q_EMIT outputClicked(*output);
    else if (type == QEvent::MouseButtonDblClick && left)
        Q_EMIT enlargeRequested(m_frame->problem().filterOf(*output));
    return true;
}

} // namespace convscope
