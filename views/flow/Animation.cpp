#include "views/flow/Animation.h"

#include "io/Descriptor.h"
#include "io/Files.h"
#include "tensor/InputError.h"
#include "views/drawing/Theme.h"
#include "views/flow/FlowScene.h"
#include "views/flow/GifWriter.h"

#include <QPainter>

namespace convscope {
namespace {

constexpr int SlideMargin = 12;
constexpr int SlideHeading = 32;
constexpr int SlideCaption = 50;

/// What stays around the scene for as long as a step is on show.
void paintSlide(QPainter& painter, const QSize& page, const Frame& frame, double done)
{
    const theme::Colors& colors = theme::colors();
    const int width = page.width() - 2 * SlideMargin;
    QFont font = theme::smallFont();
    font.setPixelSize(13);
    painter.setFont(font);
    painter.setPen(colors.muted);
    const QRect heading(SlideMargin, 0, width, SlideHeading);
    QRect position;
    painter.drawText(heading, Qt::AlignRight | Qt::AlignVCenter,
                     QObject::tr("%1, step %2 of %3")
                         .arg(qt(frame.unit->name), qt(countText(frame.selection.position.step)),
                              qt(countText(frame.stepCount()))),
                     &position);
    painter.setPen(colors.text);
    painter.drawText(heading, Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(
                         qt(fileNameOf(frame.run->path) + " on " + descriptorOf(frame.problem())),
                         Qt::ElideRight, width - position.width() - SlideMargin));
    font.setPixelSize(15);
    painter.setFont(font);
    painter.drawText(QRect(SlideMargin, page.height() - SlideCaption, width, SlideCaption - 6),
                     Qt::AlignCenter | Qt::TextWordWrap, qt(frame.narration));
    painter.fillRect(QRectF(0, page.height() - 3, page.width() * done, 3), QColor(colors.blue));
}

} // namespace

bool exportAnimation(const std::string& file, const Frame& frame, const Storyboard& storyboard,
                     const QSize& size, const Progress& progress)
{
    requireNotAnInput(file, frame.run->data);
    if (extensionOf(file) != ".gif")
        refuse("an animation is a GIF, so its name must end in .gif, and {} does not", file);
    if (storyboard.positions.empty())
        refuse("there is nothing to animate: no data moves there");

    // A larger picture is the same slide in more pixels, so its words stay as easy to read.
    const double ratio =
        std::max(1.0, std::min(double(size.width()) / UsualAnimationSize.width(),
                               double(size.height()) / UsualAnimationSize.height()));
    const QSize page = size / ratio;
    QImage slide(size, QImage::Format_ARGB32_Premultiplied);
    slide.setDevicePixelRatio(ratio);
    FlowScene scene;
    scene.setSize(page - QSize(2 * SlideMargin, SlideHeading + SlideCaption), ratio);
    GifWriter gif(size);
    Session session(frame.run);
    session.selectOutput(frame.selection.element);
    session.selectLane(frame.selection.lane);

    const std::vector<int>& moments = storyboard.milliseconds;
    const size_t count = storyboard.positions.size();
    for (size_t i = 0; i < count; ++i) {
        session.goTo(storyboard.positions[i]);
        const auto shown = std::make_shared<const Frame>(session.frame());
        const bool hasSteps = shown->stepCount() > 0;
        if (hasSteps)
            scene.setFrame(shown, storyboard.isContinuous && i > 0);
        slide.fill(theme::colors().panel);
        QPainter painter(&slide);
        paintSlide(painter, page, *shown, double(i + 1) / double(count));
        painter.end();
        for (size_t moment = 0; moment < moments.size(); ++moment) {
            if (progress && !progress("Drawing the animation", double(i) / double(count)))
                return false;
            QImage image = slide;
            painter.begin(&image);
            painter.translate(SlideMargin, SlideHeading);
            if (hasSteps)
                scene.paint(painter, double(moment + 1) / double(moments.size()));
            painter.end();
            gif.add(image, moments[moment]);
        }
    }
    writeFile(file, {gif.finish()});
    return true;
}

} // namespace convscope
