#include "views/drawing/PictureExport.h"

#include "io/Files.h"
#include "tensor/InputError.h"
#include "views/drawing/Legend.h"

#include <QApplication>
#include <QBuffer>
#include <QFileDialog>
#include <QMessageBox>
#include <QPainter>
#include <QPointer>
#include <QThreadPool>

namespace convscope {
namespace {

constexpr int ExportScale = 2;
constexpr int ExportBorder = 12;
constexpr int ExportTitleHeight = 24;

void writePngOrSay(const QImage& image, const std::string& file, const QPointer<QWidget>& window)
{
    try {
        QBuffer png;
        png.open(QIODevice::WriteOnly);
        if (!image.save(&png, "PNG"))
            refuse("cannot make a PNG for {}", file);
        writeFile(file, {{png.data().constData(), size_t(png.size())}});
    } catch (const std::exception&) {
        QMetaObject::invokeMethod(qApp, [window, message = qt(currentErrorMessage())] {
            auto* const box = new QMessageBox(QMessageBox::Warning, QObject::tr("Not exported"),
                                              message, QMessageBox::Ok, window);
            box->setTextFormat(Qt::PlainText);
            box->setAttribute(Qt::WA_DeleteOnClose);
            box->open();
        });
    }
}

} // namespace

QImage captionedPicture(QWidget& picture, const QString& title, const Legend* legend)
{
    const int keyHeight = legend ? legend->heightAt(picture.width()) + ExportBorder / 2 : 0;
    const QSize size =
        picture.size() + QSize(2 * ExportBorder, 2 * ExportBorder + ExportTitleHeight + keyHeight);
    QImage image(size * ExportScale, QImage::Format_RGB32);
    image.setDevicePixelRatio(ExportScale);
    image.fill(theme::colors().panel);
    QPainter painter(&image);
    painter.setPen(theme::colors().text);
    painter.drawText(QRect(ExportBorder, ExportBorder, picture.width(), ExportTitleHeight),
                     Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(title, Qt::ElideRight, picture.width()));
    const QPoint corner(ExportBorder, ExportBorder + ExportTitleHeight);
    picture.render(&painter, corner, {}, QWidget::DrawChildren);
    if (legend) {
        painter.translate(corner + QPoint(0, picture.height() + ExportBorder / 2));
        legend->paintAt(painter, picture.width());
    }
    painter.end();
    return image;
}

void askToExport(QWidget& owner, const QImage& image)
{
    auto* const dialog = new QFileDialog(owner.window(), QObject::tr("Export as PNG"), {},
                                         QObject::tr("PNG (*.png)"));
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix("png");
    dialog->selectFile(owner.objectName().remove(' ') + ".png");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QFileDialog::fileSelected, dialog,
                     [image, window = QPointer(owner.window())](const QString& file) {
                         QThreadPool::globalInstance()->start(
                             [=] { writePngOrSay(image, file.toStdString(), window); });
                     });
    dialog->open();
}

} // namespace convscope
