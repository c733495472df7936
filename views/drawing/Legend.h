#pragma once

#include "views/drawing/Colors.h"

#include <QWidget>

namespace convscope {

/// Says what a view's colours mean: ramps with their ends named, then swatches, wrapped as needed.
class Legend : public QWidget {
public:
    struct Bar {
        Ramp ramp;
        QString low;
        QString high;

        bool operator==(const Bar&) const = default;
    };
    struct Key {
        QString label;
        QRgb color = 0;
        Mark mark = Mark::None;
        bool outlined = false;

        bool operator==(const Key&) const = default;
    };

    static Bar barOf(const ValueScale& scale);
    static Key keyOf(const QString& label, const HeatCell& cell)
    {
        return {label, cell.color, cell.mark};
    }
    static Key outlineKey(const QString& label, QRgb color)
    {
        return {label, color, Mark::None, true};
    }

    Legend();

    void setEntries(std::vector<Bar> bars, std::vector<Key> keys);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    /// One box for each bar, then one for each key.
    std::vector<QRect> arrange() const;
    void fitHeight();

    std::vector<Bar> m_bars;
    std::vector<Key> m_keys;
};

} // namespace convscope
