#pragma once

#include <QLabel>

namespace convscope {

/// Hides a panel that would give an answer away, and keeps the keyboard from it.
class Curtain final : public QLabel {
    Q_OBJECT

public:
    explicit Curtain(QWidget& panel);

    /// It deletes the curtain.
    void lift();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
};

} // namespace convscope
