#include "views/window/Choice.h"

#include <QStylePainter>

namespace convscope {

Choice::Choice(const QString& name)
{
    setObjectName(name.toLower());
    setAccessibleName(name);
    setMaxVisibleItems(40);
    setStyleSheet("QAbstractItemView { min-width: 260px; }");
    connect(this, &QComboBox::currentTextChanged, this, &QWidget::updateGeometry);
}

void Choice::paintEvent(QPaintEvent* /*event*/)
{
    QStylePainter painter(this);
    QStyleOptionComboBox option;
    initStyleOption(&option);
    option.currentText = caption(
        fontMetrics().elidedText(currentText(), Qt::ElideRight, width() - sizeFor(0).width() + 1));
    painter.drawComplexControl(QStyle::CC_ComboBox, option);
    painter.drawControl(QStyle::CE_ComboBoxLabel, option);
}

QString Choice::caption(const QString& value) const
{
    return QString("%1: %2 ▾").arg(accessibleName(), value);
}

QSize Choice::sizeFor(int value) const
{
    return {fontMetrics().horizontalAdvance(caption({})) + 30
                + std::min(value, fontMetrics().horizontalAdvance(currentText())),
            QComboBox::sizeHint().height()};
}

} // namespace convscope
