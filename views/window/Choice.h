#pragma once

#include <QComboBox>

namespace convscope {

/// A combo box that shows its name before its value.
class Choice : public QComboBox {
public:
    explicit Choice(const QString& name);

    QSize sizeHint() const override { return sizeFor(150); }
    QSize minimumSizeHint() const override { return sizeFor(45); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString caption(const QString& value) const;
    /// With no more than this many pixels for the value.
    QSize sizeFor(int value) const;
};

} // namespace convscope
