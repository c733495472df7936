#pragma once

#include "views/drawing/Heatmap.h"

class QLabel;

namespace convscope {

/// Several captioned heatmaps that share the largest cell size at which all of them fit.
class FoldBoard : public QWidget {
    Q_OBJECT

public:
    FoldBoard();

    void setCount(size_t count);
    Heatmap& heatmap(size_t index) { return *m_items[index].heatmap; }
    void setCaption(size_t index, const QString& caption);
    /// Shown while the count is 0.
    void setMessage(const QString& message);
    /// Call after the grids or captions have changed.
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
    };

    /// Each heatmap's place.
    std::vector<QRect> placed(const QSize& cell) const;

    std::vector<Item> m_items;
    size_t m_count = 0;
    QLabel* m_message;
};

} // namespace convscope
