#pragma once

#include <QImage>

class QWidget;

namespace convscope {

class Legend;

/// A widget with a title above it and a legend, if there is one, below. It has twice the pixels
/// each way, for slides and print.
QImage captionedPicture(QWidget& picture, const QString& title, const Legend* legend);

/// Asks for a file, and writes a PNG there, whole or not at all.
void askToExport(QWidget& owner, const QImage& image);

} // namespace convscope
