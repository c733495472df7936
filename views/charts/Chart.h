#pragma once

#include "tensor/Shape.h"

#include <QPixmap>
#include <QWidget>

#include <optional>

class QLabel;

namespace convscope {

/// Places values between two rows of pixels. Those beyond its ends go to the edges.
struct ChartScale {
    double low = 0;
    double high = 1;
    QRectF plot;

    double operator()(double value) const;
};

/// A row of equal columns that can be pointed at and chosen, with the mouse or the keys. Its
/// picture is kept until the data, the size or the theme changes, so a step only moves the marker.
class Chart : public QWidget {
    Q_OBJECT

public:
    /// Empties the chart, and shows a sentence in its place.
    void setMessage(const QString& message);
    /// The column that stands for the selection.
    void setMarked(std::optional<Index> column);
    void forgetPicture();

    Index columns() const { return m_columns; }
    std::optional<Index> marked() const { return m_marked; }
    std::optional<Index> pointed() const { return m_pointed; }
    QRectF columnRect(Index column) const;

Q_SIGNALS:
    void pointedChanged();
    void chosen(convscope::Index column);

protected:
    Chart(const char* name, const QString& title);

    void setColumns(Index columns);
    /// Without the margins that labels take.
    QRectF plot() const;
    virtual void paintPicture(QPainter& painter) const = 0;

    /// A line across the plot, with its value in the left margin.
    void paintRule(QPainter& painter, double y, const QString& label) const;
    /// A rule at every power of ten that has room, for a scale of exponents.
    void paintDecades(QPainter& painter, const ChartScale& scale) const;
    /// Below the plot, centred on `x`.
    void paintFootnote(QPainter& painter, double x, const QString& label) const;

    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void pointAt(std::optional<Index> column);
    std::optional<Index> columnAt(const QPointF& point) const;
    std::optional<Index> columnAfter(const QKeyEvent& key) const;

    Index m_columns = 0;
    std::optional<Index> m_marked;
    std::optional<Index> m_pointed;
    QString m_message;
    QPixmap m_picture;
};

/// "0.01", "100" or "1e-7".
QString decadeText(int exponent);
/// A few lines of small text below a chart, whose size does not change with them.
QLabel* readoutLabel(const char* name, int lines);

} // namespace convscope
