#include "views/drawing/Heatmap.h"

#include "support/Catch.h"

#include <QApplication>
#include <QTest>

namespace convscope {

TEST_CASE("one bad cell in four million shows, can be clicked, and can be zoomed to", "[views]")
{
    constexpr QRgb Red = 0xffff0000;
    for (const GridPoint bad : {GridPoint{0, 0}, {1234, 777}, {2002, 2000}}) {
        Heatmap heatmap("test");
        std::optional<GridPoint> clicked;
        QObject::connect(&heatmap, &Heatmap::clicked, [&](GridPoint cell) { clicked = cell; });
        heatmap.resize(300, 280);
        heatmap.setGrid({2003, 2001,
                         [=](GridPoint cell) { return HeatCell{cell == bad ? Red : 0xff000000}; },
                         [=](GridPoint cell) { return cell == bad ? 1.0 : 0.0; }});
        const auto redPixels = [&] {
            const QImage image = heatmap.grab().toImage();
            std::vector<QPoint> found;
            for (int i = 0; i < image.width() * image.height(); ++i) {
                if (image.pixel(i % image.width(), i / image.width()) == Red)
                    found.emplace_back(i % image.width(), i / image.width());
            }
            return found;
        };
        const std::vector<QPoint> far = redPixels();
        REQUIRE_FALSE(far.empty());
        QTest::mouseClick(&heatmap, Qt::LeftButton, {}, far[0]);
        CHECK((clicked == bad));

        const QPointF at = heatmap.cellRect(bad).center();
        QWheelEvent wheel(at, at, {}, {0, 120 * 14}, {}, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(&heatmap, &wheel);
        CHECK(redPixels().size() > 20);
        QTest::keyClick(&heatmap, Qt::Key_0);
        CHECK(redPixels() == far);
    }
}

} // namespace convscope
