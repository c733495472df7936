// The places that a unit's values pass through, as cards from left to right: its part of the input
// and the weights, its LDS or scratch, the registers of the lanes that are running, and its
// outputs. A card holds grids, each of which takes no more cells than its pixels can show.
#pragma once

#include "picture/Patch.h"
#include "views/flow/FlowColors.h"

#include <QObject>
#include <QRectF>
#include <QRgb>

class QPainter;

namespace convscope {

/// By output. A shader is slow to name the unit that writes one, so the answers are kept.
using KnownWriters = std::unordered_map<Index, Index>;

class FlowBoard {
public:
    /// The frame has steps. Both it and the movement outlive the board.
    FlowBoard(const Frame& frame, const Movement& movement, const QRectF& room);
    FlowBoard(const FlowBoard&) = delete;
    FlowBoard& operator=(const FlowBoard&) = delete;

    /// As things stand after the step.
    void paint(QPainter& painter, KnownWriters& writers) const;

    const FlowColors& colors() const { return m_colors; }
    /// Absent if the spot is not on show.
    std::optional<QRectF> cellOf(const Spot& spot) const;
    /// Its cell, or else a point at the edge of the grid that would have it.
    QRectF placeOf(const Spot& spot) const;
    std::optional<Spot> spotAt(const QPointF& point) const;
    /// The unit's elements of a tensor that are on show.
    std::span<const Index> pageOf(Role role) const;
    ValueLook lookOf(const Spot& spot) const;
    /// With nothing in it.
    ValueLook blankLook(const Spot& spot) const;
    /// The rows of the lanes, across their whole card.
    QRectF lanesRect() const { return m_lanes; }
    QRectF laneRect(int lane) const;

private:
    struct Card {
        QString title;
        QRectF area;
    };
    struct Block {
        /// Of which only the kind and the owner count.
        Spot spot;
        QString caption;
        QRectF room;
        Patch patch;
        QRectF area;

        bool owns(const Spot& other) const
        {
            return other.kind == spot.kind && other.owner == spot.owner;
        }
    };
    /// A whole plane, to show where the unit is.
    struct Overview {
        Role role = Role::Input;
        QRectF area;
        Patch samples;
        ValueScale scale{false};
        QRectF footprint;
    };
    struct ShownFold {
        int buffer = 0;
        Fold fold;
    };

    static constexpr double CaptionHeight = 15;

    std::vector<ShownFold> shownFolds() const;
    QRectF addCard(const QString& title, const QRectF& area);
    void addOperands(QRectF room);
    void addMemory(QRectF room, const std::vector<ShownFold>& folds);
    void addLanes(QRectF room);
    void addOutputs(QRectF room);
    void addTemporaries(QRectF& room, bool written);
    void addBlock(const Spot& spot, const QString& caption, const QRectF& room, Patch patch);
    std::span<const Index> addTensor(Role role, std::span<const Index> elements, Index focus,
                                     const QRectF& room);
    void addOverview(Role role, std::span<const Index> page, Index focus, const QRectF& room);
    void scaleSums();

    ValueLook outputLook(Index output) const;
    ValueLook cellLook(const Spot& spot) const;
    void paintBlock(QPainter& painter, const Block& block) const;
    void paintOverview(QPainter& painter, const Overview& overview, KnownWriters& writers) const;
    void paintLanes(QPainter& painter) const;

    const Frame& m_frame;
    const Movement& m_movement;
    FlowColors m_colors;
    ValueScale m_outputScale{true};
    std::vector<Card> m_cards;
    std::vector<Block> m_blocks;
    std::vector<Overview> m_overviews;
    /// The cells of global scratch that the step uses. Nothing is known of the others.
    std::map<Spot, MovingValue> m_temporaries;
    QRectF m_lanes;
};

/// A value as one cell of a grid.
void paintFlowCell(QPainter& painter, const QRectF& area, const ValueLook& look);
/// A value as a rounded tile, with its number if that fits.
void paintChip(QPainter& painter, const QRectF& area, const ValueLook& look, QRgb edge,
               double edgeWidth = 1);
/// "x[0,2,20,1]", "lds[40]" or "thread 8".
QString spotText(const Frame& frame, const Spot& spot);

} // namespace convscope
