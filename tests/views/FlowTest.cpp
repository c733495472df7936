#include "views/Driver.h"
#include "views/drawing/Theme.h"
#include "views/flow/Animation.h"
#include "views/flow/AnimationDialog.h"
#include "views/flow/FlowView.h"
#include "views/flow/GifWriter.h"
#include "views/panels/TimelineStrips.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QImageReader>
#include <QPainter>
#include <QPushButton>

namespace convscope {
namespace {

class FlowDriver : public Driver {
public:
    FlowDriver()
        : Driver(std::nullopt)
    {
        start({"mb1ic1ih6oc2kh2"}, {"direct"});
        showTab("Data flow");
    }

    FlowView& flow() { return find<FlowView>(); }

    void stepUntil(StepKind kind)
    {
        do
            press(Qt::Key_Right);
        while (frame().step.kind != kind);
    }

    QImage pictureAt(double progress)
    {
        QImage image(flow().canvas().size(), QImage::Format_RGB32);
        QPainter painter(&image);
        flow().scene()->paint(painter, progress);
        return image;
    }

    /// It does not wait for the export.
    void saveAs(const std::string& file)
    {
        QTest::mouseClick(&find<QAbstractButton>("saveAnimation"), Qt::LeftButton);
        auto* const chooser = find<AnimationDialog>().findChildren<QFileDialog*>().last();
        chooser->findChild<QLineEdit*>("fileNameEdit")->setText(qt(file));
        QTest::mouseClick(chooser->findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Save),
                          Qt::LeftButton);
    }

    Folder folder;
};

} // namespace

TEST_CASE_METHOD(FlowDriver, "a step's values cross to their registers, and then rest", "[views]")
{
    CHECK_FALSE(flow().isMoving());
    stepUntil(StepKind::Load);
    stepUntil(StepKind::Load);
    const Transfer own = *flow().scene()->movement().transferOf(frame().selection.lane);
    REQUIRE(own.sources[0].spot.is(Role::Input));
    const FlowBoard& board = flow().scene()->board();
    const QRectF to = board.cellOf(own.to).value();
    const QPoint corner = to.topLeft().toPoint() + QPoint(4, 4);
    const QRgb color = board.lookOf(own.sources[0].spot).cell.color;
    CHECK(pictureAt(0).pixel(corner) != color);
    CHECK(pictureAt(0.5) != pictureAt(0.6));
    waitUntil([this] { return !flow().isMoving(); });
    CHECK(flow().canvas().grab().toImage().pixel(corner) == color);

    const Spot other = Spot::slot(ValueKind::Input, own.lane == 0 ? 1 : 0, 0);
    click(flow().canvas(), flow().scene()->board().cellOf(other)->center());
    CHECK(frame().selection.lane == other.lane());
    CHECK_FALSE(flow().isMoving());

    QTest::keyClick(window.windowHandle(), Qt::Key_Right);
    waitUntil([this] { return flow().isMoving(); });
    const Transfer& product = *flow().scene()->movement().transferOf(other.lane());
    CHECK(product.sources.at(2).value.number.has_value());
    window.docks().reveal("memory");
    CHECK_FALSE(flow().isMoving());
}

TEST_CASE_METHOD(FlowDriver, "pointing at a value in the data flow names it and lights its lanes",
                 "[views]")
{
    QWidget& canvas = flow().canvas();
    const FlowBoard& board = flow().scene()->board();
    const Index weight = board.pageOf(Role::Weights).front();
    const QPoint inLane = board.laneRect(1).center().toPoint();
    const QPoint onWeight = board.cellOf(Spot::element(Role::Weights, weight))->center().toPoint();
    const QRgb before = canvas.grab().toImage().pixel(inLane);
    QTest::mouseMove(window.windowHandle(), canvas.mapTo(&window, onWeight));
    settle();
    CHECK_THAT(text("readout"), mentions(frame().wording->element(Role::Weights, weight) + " = "
                                         + valueText(frame().run->data.weights.at(weight))));
    CHECK(canvas.grab().toImage().pixel(inLane) != before);
}

TEST_CASE("the data flow has a place for every value that a built-in path moves", "[views]")
{
    for (const Path& path : builtInPaths()) {
        if (path.name.starts_with("gallery/"))
            continue;
        CAPTURE(path.name);
        const Case data = openCase(
            {.source = path.name == "depthwise" ? "g4mb1ic4ih4oc4kh3ph1" : "mb1ic4ih3oc4kh2",
             .flags = path.exampleFlags});
        Session session(std::make_shared<const Run>(runPath(
            data, {.name = std::string(path.name), .interpret = true}, validatedDevices())));
        session.selectOutput(0);
        const Position last = session.selection().position;
        FlowScene scene;
        scene.setSize({780, 320}, 1);
        QImage image(780, 320, QImage::Format_RGB32);
        Index placed = 0;
        for (Index step = last.step; step >= 0; step -= last.step / 12 + 1) {
            session.goTo({last.stage, last.unit, step});
            scene.setFrame(std::make_shared<const Frame>(session.frame()), false);
            QPainter painter(&image);
            scene.paint(painter, 0.5);
            const auto isPlaced = [&](const Transfer& transfer) {
                const std::optional<QRectF> cell = scene.board().cellOf(transfer.to);
                // The filler of a block of filters is no output.
                return transfer.to.index < 0
                       || (cell && QRectF(image.rect()).contains(*cell)
                           && scene.board().spotAt(cell->center()) == transfer.to);
            };
            CAPTURE(step);
            CHECK(std::ranges::all_of(scene.movement().transfers, isPlaced));
            placed += std::ssize(scene.movement().transfers);
        }
        CHECK(placed > 0);
    }
}

TEST_CASE_METHOD(FlowDriver, "keys set the speed, and playback passes over idle steps", "[views]")
{
    CHECK(text("speedText") == "2 steps a second");
    for (int i = 0; i < 3; ++i)
        press(Qt::Key_Less);
    CHECK(text("speedText") == "a step in 2 seconds");
    for (int i = 0; i < 5; ++i)
        press(Qt::Key_Greater);
    CHECK(text("speedText") == "25 steps a second");

    const auto scopesPlayed = [this] {
        press(Qt::Key_Home);
        int scopes = 0;
        const auto counting = QObject::connect(
            &window.controller(), &Controller::frameChanged,
            [&](const FramePointer& shown) { scopes += shown->step.kind == StepKind::Scope; });
        press(Qt::Key_Space);
        waitUntil([this] { return position() >= Position{0, 0, 8}; });
        press(Qt::Key_Space);
        QObject::disconnect(counting);
        return scopes;
    };
    CHECK(scopesPlayed() == 0);
    click("dataOnly");
    CHECK(scopesPlayed() > 0);

    press(Qt::Key_End);
    press(Qt::Key_Space);
    CHECK(position().unit < frame().stage().units() - 1);
}

TEST_CASE_METHOD(FlowDriver, "the timeline says what is under the pointer, and stays put",
                 "[views]")
{
    const Position before = position();
    auto& strips = find<TimelineStrips>();
    QTest::mouseMove(window.windowHandle(),
                     strips.mapTo(&window, QPoint(2, int(strips.unitsRect().center().y()))));
    settle();
    CHECK_THAT(text("readout"), mentions("[0,0,0,0]"));
    CHECK_THAT(strips.readoutAt(strips.stepsRect().bottomRight()).toStdString(),
               mentions("in finish"));
    CHECK(position() == before);
}

TEST_CASE("a GIF reads back as the pictures that went into it", "[views]")
{
    QImage first(40, 30, QImage::Format_ARGB32_Premultiplied);
    first.fill(0xff20242c);
    QImage second = first;
    QPainter(&second).fillRect(7, 9, 5, 3, QColor(0xffffd24d));
    const std::vector<QImage> images{first, second, second, first};
    GifWriter gif(first.size());
    for (const QImage& image : images)
        gif.add(image, 120);
    const Folder folder;
    QImageReader reader(qt(folder.write("a.gif", gif.finish())));
    for (const QImage& image : images) {
        CHECK(reader.read().convertToFormat(image.format()) == image);
        CHECK(reader.nextImageDelay() == 120);
    }
    CHECK(reader.loopCount() == -1);
}

TEST_CASE_METHOD(FlowDriver, "an exported animation has the frames that the dialog promised",
                 "[views]")
{
    const Position before = position();
    click("animate");
    choose("animationSize", "640 × 360");
    choose("animationSpeed", "4 steps a second");
    CHECK(text("animationSummary") == "72 frames, lasting 3.0 seconds.");
    saveAs(folder / "slide");
    settle();
    CHECK_THAT(text("animationSummary"), mentions("Saved"));
    CHECK(position() == before);
    QImageReader reader(qt(folder / "slide.gif"));
    REQUIRE(reader.imageCount() == 72);
    CHECK(reader.size() == QSize(640, 360));
    int milliseconds = 0;
    int changes = 0;
    QImage previous;
    for (int i = 0; i < 72; ++i) {
        const QImage image = reader.read().copy();
        changes += image != std::exchange(previous, image);
        milliseconds += reader.nextImageDelay();
    }
    CHECK(milliseconds == 3000);
    CHECK(changes > 60);

    choose("animationExtent", "The whole run, a vector at a time");
    CHECK_THAT(text("animationSummary"), mentions(countText(frame().stage().units()) + " frames"));

    // The export cannot start until the queue is free, so the click on Cancel comes first.
    std::atomic<bool> held = true;
    window.controller().jobs().start(Jobs::Studies, [&held]() -> Finish {
        held.wait(true);
        return {};
    });
    saveAs(folder / "never.gif");
    QTest::mouseClick(find<AnimationDialog>().findChild<QAbstractButton*>("cancelTask"),
                      Qt::LeftButton);
    held = false;
    held.notify_one();
    settle();
    CHECK_THAT(text("animationSummary"), mentions("Cancelled"));
    CHECK_FALSE(std::filesystem::exists(folder / "never.gif"));
}

TEST_CASE_METHOD(FlowDriver, "an animation is never written over one of the case's files",
                 "[views]")
{
    const std::string file = folder.write("input.gif", "mine");
    Frame shown = frame();
    Run run = *shown.run;
    run.data.sourceFiles = {file};
    shown.run = std::make_shared<const Run>(run);
    const Storyboard board = storyboardOf(shown, busySteps(shown), Extent::Phase, Paces[5]);
    const auto refusal = [&](const std::string& name) {
        return refusalOf([&] { exportAnimation(name, shown, board, {640, 360}, {}); });
    };
    CHECK_THAT(refusal(file), mentions("input.gif"));
    CHECK(readFile(file).text() == "mine");
    CHECK_THAT(refusal(folder / "slide.mp4"), mentions("must end in .gif"));
}

} // namespace convscope
