#pragma once

#include <QWidget>

namespace convscope {

/// A bright line round the edge of another widget, which draws the eye to it.
class Ring final : public QWidget {
public:
    /// It belongs to `home` while it surrounds nothing.
    explicit Ring(QWidget* home);

    /// Null hides it.
    void surround(QWidget* target);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void fit();

    QWidget* m_home;
};

} // namespace convscope
