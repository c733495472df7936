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
    option.currentText = caption();
    painter.drawComplexControl(QStyle::CC_ComboBox, option);
    painter.drawControl(QStyle::CE_ComboBoxLabel, option);
}

QString Choice::caption() const
{
    return QString("%1: %2 ▾")
        .arg(accessibleName(), fontMetrics().elidedText(currentText(), Qt::ElideRight, 120));
}

QSize Choice::sizeHint() const
{
    return {fontMetrics().horizontalAdvance(caption()) + 30, QComboBox::sizeHint().height()};
}

} // namespace convscope
