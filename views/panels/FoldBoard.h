#pragma once

#include "views/drawing/Heatmap.h"

class QLabel;

namespace convscope {

/// Several captioned heatmaps that share the largest cell size at which all of them fit.
class FoldBoard : public QWidget {
    Q_OBJECT

public:
    /// `legend` goes into exported pictures.
    explicit FoldBoard(const Legend* legend);

    void setCount(size_t count);
    Heatmap& heatmap(size_t index) { return *m_items[index].heatmap; }
    /// A change of `note` moves nothing.
    void setCaption(size_t index, const QString& caption, const QString& note);
    /// Shown while the count is 0.
    void setMessage(const QString& message);
    /// Call after the grids or captions have changed. It does nothing if their sizes have not.
    void arrange();

Q_SIGNALS:
    void clicked(size_t index, convscope::GridPoint cell);
    void hovered(size_t index, std::optional<convscope::GridPoint> cell);
    void menuWanted(size_t index, QMenu* menu, convscope::GridPoint cell);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Item {
        QLabel* caption;
        Heatmap* heatmap;
        int captionWidth = 0;
    };
    /// All that an item's place depends on.
    struct Need {
        GridPoint cells;
        int captionWidth = 0;

        bool operator==(const Need&) const = default;
    };

    /// Each heatmap's place, given the room that each needs beside its cells.
    std::vector<QRect> placed(const QSize& cell, const std::vector<QSize>& borders) const;
    /// The largest at which all fit.
    QSize cellSize(const std::vector<QSize>& borders) const;

    const Legend* m_legend;
    std::vector<Need> m_needs;
    std::vector<Item> m_items;
    size_t m_count = 0;
    QLabel* m_message;
};

} // namespace convscope
