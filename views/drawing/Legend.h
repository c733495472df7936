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
        /// In place of a swatch, in the colour.
        QString symbol;

        bool operator==(const Key&) const = default;
    };

    static Bar barOf(const ValueScale& scale, const QString& name = {});
    static Key keyOf(Special special);
    static Key keyOf(const QString& label, const HeatCell& cell)
    {
        return {label, cell.color, cell.mark};
    }
    static Key outlineKey(const QString& label, QRgb color)
    {
        return {label, color, Mark::None, true};
    }

    static Key symbolKey(const QString& label, const QString& symbol, QRgb color)
    {
        return {label, color, Mark::None, false, symbol};
    }

    Legend();

    void setEntries(std::vector<Bar> bars, std::vector<Key> keys);

    const std::vector<Key>& keys() const { return m_keys; }

    /// Wrapped to another width than its own.
    int heightAt(int width) const;
    void paintAt(QPainter& painter, int width) const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    /// One box for each bar, then one for each key.
    std::vector<QRect> arrange(int width) const;

    std::vector<Bar> m_bars;
    std::vector<Key> m_keys;
};

} // namespace convscope
