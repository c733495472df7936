#include "views/panels/OverviewMap.h"

#include "views/panels/SheetMap.h"
#include "views/panels/View.h"

namespace convscope {

OverviewMap::OverviewMap(View& view)
    : Heatmap("overview")
    , m_store(view)
{
    setAccessibleName(tr("The worst error of each image and channel"));
    connect(this, &Heatmap::clicked, &view, [this, &view](GridPoint cell) {
        Q_EMIT view.moveRequested([cell, run = m_run](Session& session) {
            if (&session.run() == run.get())
                session.selectOutput(worstOutputAt(*run, cell));
        });
    });
}

PicturePointer OverviewMap::showRun(const std::shared_ptr<const Run>& run, Index selected)
{
    const SheetRequest request{Subject::Overview};
    m_store.want(run, {request});
    if (PicturePointer picture = m_store.find(request); run != m_run || picture != m_picture) {
        m_run = run;
        m_picture = std::move(picture);
        showPicture();
    }
    const GridPoint cell = overviewCellOf(run->data.problem, selected);
    setHome(cell);
    setOutlines({{{cell}, theme::colors().selected}});
    return m_picture;
}

void OverviewMap::clear()
{
    m_run.reset();
    m_picture.reset();
    m_store.want(nullptr, {});
    setGrid({});
}

void OverviewMap::showPicture()
{
    const Problem& problem = m_run->data.problem;
    const auto imageText = [run = m_run](Index row) {
        const Problem& held = run->data.problem;
        return outputImageText(held, firstOutputAt(held, {row, 0}));
    };
    const auto toolTip = [=, run = m_run, picture = m_picture](GridPoint cell) {
        const QString name =
            planeText(run->data.problem, Role::Output, firstOutputAt(run->data.problem, cell));
        return !picture ? name
               : picture->isWrong(cell)
                   ? tr("%1 has wrong outputs.\nClick for its worst.").arg(name)
                   : tr("%1 is all right").arg(name);
    };
    const GridPoint size = overviewSize(problem);
    setGrid(
        m_picture ? Grid::ofShades(m_picture->shades, m_picture->colors(theme::ground()))
                  : blankGrid(size),
        {.toolTip = toolTip,
         .rowLabel = size.row > 1 ? imageText : std::function<QString(Index)>(),
         .columnLabel =
             [run = m_run](Index channel) { return outputChannelText(run->data.problem, channel); },
         .picture = m_picture,
         .stretched = true,
         .ruled = true});
    setFixedHeight(int(std::clamp<Index>(19 + 12 * size.row, 31, 67)));
}

} // namespace convscope
