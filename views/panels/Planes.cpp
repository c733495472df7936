#include "views/panels/Planes.h"

#include "problem/Backward.h"
#include "views/drawing/SignalPlot.h"

#include <fmt/core.h>

namespace convscope {

QString outputToolTip(const Run& run, Index output)
{
    const Judgement& judgement = run.judgement;
    const std::string name = elementText(run.data.problem, Role::Output, output);
    const std::string expected = fmt::format(
        "expected {} ± {:.2g}", valueText(judgement.expected(output)), judgement.bound(output));
    if (run.heldBack)
        return qt(fmt::format("{} was not computed\n{}", name, expected));
    return qt(fmt::format(
        "{} is {}\nactual {}{}\n{}", name, judgement.isWrong(output) ? "wrong" : "right",
        valueText(judgement.actual.at(output)),
        isUnwritten(judgement, output) ? ", as an output that nothing wrote is" : "", expected));
}

QString planeText(const Problem& problem, Role role, Index element)
{
    const Shape at = usersCoordinates(problem, role, element);
    QStringList parts;
    for (size_t axis = 0; axis < at.size(); ++axis) {
        const bool drawn = axis + std::min<size_t>(problem.rank, 2) >= at.size();
        parts.append(drawn ? ":" : QString::number(at[axis]));
    }
    return qt(tensorName(problem, role)) + '[' + parts.join(',') + ']';
}

QString outputChannelText(const Problem& problem, Index channel)
{
    return QString(problem.gradient == Gradient::Data ? "c %1" : "k %1").arg(channel);
}

QString outputImageText(const Problem& problem, Index output)
{
    const Plane plane = Plane::around(output, problem.outputShape());
    QStringList parts;
    if (problem.batch > 1)
        parts << QString(problem.gradient == Gradient::Weights ? "c %1" : "n %1").arg(plane.image);
    if (problem.outputExtents()[0] > 1)
        parts << QString("z %1").arg(plane.depth);
    return parts.join(' ');
}

void LegendEntries::add(const Legend::Key& key)
{
    if (std::ranges::count(keys, key) == 0)
        keys.push_back(key);
}

void LegendEntries::add(const SheetPicture* picture, const QString& name, bool withScale)
{
    if (!picture)
        return;
    // By Subject.
    constexpr std::array LineNames{"actual", "reference",        "replay",
                                   "error",  "runs that differ", "input"};
    const auto number = [](double value) { return QString::number(value, 'g', 2); };
    const Subject subject = picture->request.subject;
    for (const SheetPicture::Line& line : picture->lines)
        add(Legend::symbolKey(LineNames[size_t(line.subject)], "━", signalColor(line.subject)));
    if (!picture->lines.empty()) {
        if (subject == Subject::Error && picture->request.metric == Metric::OverBound)
            add(Legend::symbolKey(QObject::tr("bound"), "╌", theme::colors().right));
        if (picture->wrong > 0)
            add(Legend::symbolKey(QObject::tr("wrong"), "✕", theme::colors().wrong));
    } else if (withScale && picture->errors) {
        const ErrorScale& scale = *picture->errors;
        bars.push_back({Ramp::Cool, QObject::tr("right: 0"), number(scale.right().high)});
        if (picture->wrong > 0)
            bars.push_back({Ramp::Hot,
                            QObject::tr("%1 wrong: %2")
                                .arg(qt(countText(picture->wrong)), number(scale.wrong().low)),
                            number(scale.wrong().high)});
    } else if (withScale && subject == Subject::Variation) {
        add(Legend::keyOf(QObject::tr("the same in every run"),
                          {rampColor(Ramp::Cool, 0, theme::ground())}));
        bars.push_back(
            {Ramp::Hot, QObject::tr("runs that differ: 1"), number(picture->scale.highest())});
    } else if (withScale) {
        bars.push_back(Legend::barOf(picture->scale, name));
    }
    for (const Special special : picture->specials)
        add(Legend::keyOf(special));
    if (!picture->loneCells.empty() && picture->lines.empty()) {
        add(Legend::symbolKey(picture->wrong > 0 ? QObject::tr("wrong") : QObject::tr("not finite"),
                              "◯", theme::colors().wrong));
    }
}

std::span<const OutputWrite> writesOn(const Frame& frame, const Sheet& sheet)
{
    if (!frame.unit)
        return {};
    const auto from = [&](Index element) {
        return std::ranges::lower_bound(frame.unit->outline.writes, element, {},
                                        &OutputWrite::element);
    };
    return {from(sheet.first), from(sheet.first + sheet.inner.row * sheet.inner.column)};
}

StoredSoFar storedSoFar(const Frame& frame, const SheetPicture* writers)
{
    if (!writers)
        return {};
    const Position& now = frame.selection.position;
    return {
        writers, now.stage, now.unit,
        std::ranges::count_if(writesOn(frame, writers->request.sheet),
                              [&](const OutputWrite& write) { return write.step <= now.step; })};
}

std::function<bool(GridPoint)> notStored(std::shared_ptr<const Frame> frame,
                                         std::shared_ptr<const SheetPicture> writers)
{
    if (!writers)
        return nullptr;
    return [frame = std::move(frame), writers = std::move(writers)](GridPoint cell) {
        return !frame->isWritten(writers->request.sheet.element(cell), writers->writerNear(cell));
    };
}

} // namespace convscope
