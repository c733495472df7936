#include "views/panels/SheetMap.h"

#include "problem/Backward.h"
#include "views/panels/View.h"

namespace convscope {
namespace {

Role roleOf(Subject subject)
{
    return subject == Subject::Input     ? Role::Input
           : subject == Subject::Weights ? Role::Weights
                                         : Role::Output;
}

QString sheetReadout(const Run& run, const SheetRequest& request, const GridPoint& cell)
{
    const Index element = request.sheet.element(cell);
    if (element < 0)
        return request.subject == Subject::Input ? QObject::tr("padding") : QString();
    const QString name = qt(elementText(run.data.problem, roleOf(request.subject), element));
    const QString number = qt(valueText(numberAt(run, request, element)));
    // By Metric.
    constexpr std::array Errors{"error %1 times the bound", "error %1", "relative error %1",
                                "error %1 ULP"};
    switch (request.subject) {
    case Subject::Input:
    case Subject::Weights:
        return name + " = " + number;
    case Subject::Variation:
        return QObject::tr("%1: %2 of the later runs differ from the first").arg(name, number);
    case Subject::Error:
        return outputToolTip(run, element) + '\n'
               + QString(Errors[size_t(request.metric)]).arg(number);
    case Subject::Replayed:
        return outputToolTip(run, element) + '\n' + QObject::tr("replayed %1").arg(number);
    default:
        return outputToolTip(run, element);
    }
}

} // namespace

Grid blankGrid(const GridPoint& size)
{
    return {size.row, size.column, [](GridPoint) { return HeatCell{theme::colors().well}; }};
}

SheetMap::SheetMap(const QString& name, View& view)
    : Heatmap(name)
    , m_store(view)
{
    connect(this, &Heatmap::clicked, this, [this](GridPoint cell) {
        if (const Index element = sheet().element(cell); element >= 0)
            Q_EMIT elementClicked(element);
    });
    connect(this, &Heatmap::hovered, &view, [this, &view](std::optional<GridPoint> cell) {
        const Index element = cell ? sheet().element(*cell) : -1;
        const Role role = roleOf(m_request.subject);
        const Pointee::Kind kind = role == Role::Input     ? Pointee::Input
                                   : role == Role::Weights ? Pointee::Weight
                                                           : Pointee::Output;
        view.point(element < 0 ? Pointee() : Pointee{kind, element});
    });
}

void SheetMap::showSheet(const std::shared_ptr<const Run>& run, const SheetRequest& request,
                         std::vector<SheetRequest> also)
{
    also.insert(also.begin(), request);
    m_store.want(run, std::move(also));
    PicturePointer picture = m_store.find(request);
    if (run == m_run && request == m_request && picture == m_picture)
        return;
    m_run = run;
    m_request = request;
    m_picture = std::move(picture);
    setGrid(m_picture ? Grid::ofShades(m_picture->shades, m_picture->colors(theme::ground()))
                      : blankGrid(sheet().size()),
            annotations());
    // By Subject.
    constexpr std::array Titles{"Actual",    "Reference", "Replay", "Error",
                                "Variation", "Input",     "Weights"};
    const Problem& problem = run->data.problem;
    // By Metric.
    constexpr std::array ErrorTitles{"Error over its bound", "Absolute error", "Relative error",
                                     "Error in ULPs"};
    setTitle(QString(request.subject == Subject::Error ? ErrorTitles[size_t(request.metric)]
                                                       : Titles[size_t(request.subject)])
             + ": "
             + (request.subject == Subject::Weights
                    ? tr("from %1").arg(qt(elementText(problem, Role::Weights, sheet().first)))
                    : planeText(problem, roleOf(request.subject), sheet().first)));
}

void SheetMap::clear()
{
    m_run.reset();
    m_picture.reset();
    m_store.want(nullptr, {});
    setGrid({});
    setDimmed(nullptr);
}

Annotations SheetMap::annotations() const
{
    const bool isFilter = m_request.subject == Subject::Weights;
    Annotations annotations{
        .number = [run = m_run, request = m_request](GridPoint cell) -> std::optional<double> {
            const Index element = request.sheet.element(cell);
            return element < 0 ? std::nullopt : std::optional(numberAt(*run, request, element));
        },
        .toolTip = [run = m_run, request = m_request](
                       GridPoint cell) { return sheetReadout(*run, request, cell); },
        .origin = sheet().padBefore,
        .axisNames = isFilter ? "" : "y\\x",
        .picture = m_picture,
        .stretched = m_run->data.problem.rank == 1 && !isFilter,
        .ruled = isFilter};
    if (sheet().planes > 1) {
        // Each channel is named over its middle tap.
        const Index period = annotations.columnPeriod = sheet().inner.column + 1;
        annotations.origin.column = sheet().inner.column / 2;
        annotations.columnLabel =
            [period, first = WeightIndex(m_run->data.problem).place(sheet().first).channel](
                Index column) { return QString::number(first + column / period); };
    }
    return annotations;
}

} // namespace convscope
