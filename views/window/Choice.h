#pragma once

#include <QComboBox>

namespace convscope {

/// A combo box that shows its name before its value.
class Choice : public QComboBox {
public:
    explicit Choice(const QString& name);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString caption() const;
};

} // namespace convscope
