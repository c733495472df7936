#include "views/docks/Layouts.h"

#include "views/docks/Dock.h"

#include <QLayout>
#include <QMainWindow>

namespace convscope {
namespace {

constexpr double SideShare = 0.25;

Dock* dockIn(const QMainWindow& area, const QString& name)
{
    return area.findChild<Dock*>(name + "Dock");
}

} // namespace

const std::vector<DockLayout>& dockLayouts()
{
    static const std::vector<DockLayout> Layouts{
        {"debugging",
         "Layout for debugging",
         {},
         {{{{"input"}, 370}, {{"memory", "flow"}, 625}, {{"source", "notes"}, 572}},
          {{{"output"}, 420},
           {{"error", "histogram"}, 375},
           {{"mask", "stops"}, 325},
           {{"terms", "sum", "findings", "lanes"}, 455}}}},
        {"learning",
         "Layout for learning",
         "lesson",
         {{{{"input"}, 400}, {{"flow", "memory"}, 800}},
          {{{"output", "error", "histogram"}, 340},
           {{"terms", "sum", "mask"}, 460},
           {{"source", "lanes", "findings"}, 520}}}},
        {"comparing",
         "Layout for comparing",
         {},
         {{{{"beside"}, 1150}, {{"source", "memory", "terms", "sum", "input", "findings"}, 450}}}},
    };
    return Layouts;
}

void placeDocks(QMainWindow& area, const DockLayout& layout)
{
    QList<Dock*> unnamed = area.findChildren<Dock*>();
    for (Dock* dock : unnamed) {
        dock->setFloating(false);
        area.removeDockWidget(dock);
    }
    const auto shown = [&](const QString& name) {
        unnamed.removeOne(dockIn(area, name));
        dockIn(area, name)->show();
        return dockIn(area, name);
    };
    if (!layout.side.isEmpty())
        area.addDockWidget(Qt::LeftDockWidgetArea, shown(layout.side));
    // Qt splits only beside a dock that has no tabs yet, so rows come first, then places, then
    // tabs.
    for (const auto& row : layout.rows)
        area.addDockWidget(Qt::RightDockWidgetArea, shown(row[0].docks[0]), Qt::Vertical);
    for (const auto& row : layout.rows) {
        for (size_t i = 1; i < row.size(); ++i)
            area.splitDockWidget(shown(row[i - 1].docks[0]), shown(row[i].docks[0]),
                                 Qt::Horizontal);
        for (const DockLayout::Place& place : row) {
            for (const QString& name : place.docks.mid(1))
                area.tabifyDockWidget(shown(place.docks[0]), shown(name));
        }
    }
    const QString host = std::ranges::max(layout.rows[0], {}, &DockLayout::Place::width).docks[0];
    for (Dock* dock : unnamed)
        area.tabifyDockWidget(dockIn(area, host), dock);
    area.layout()->activate();
    for (const auto& row : layout.rows) {
        for (const DockLayout::Place& place : row)
            dockIn(area, place.docks[0])->raise();
    }
}

void sizeDocks(QMainWindow& area, const DockLayout& layout)
{
    const int sideWidth = layout.side.isEmpty() ? 0 : int(area.width() * SideShare);
    const int rowHeight = area.height() / int(layout.rows.size());
    for (const auto& row : layout.rows) {
        int total = 0;
        for (const DockLayout::Place& place : row)
            total += place.width;
        QList<QDockWidget*> docks;
        QList<int> widths;
        for (const DockLayout::Place& place : row) {
            docks.append(dockIn(area, place.docks[0]));
            widths.append((area.width() - sideWidth) * place.width / total);
        }
        area.resizeDocks(docks, widths, Qt::Horizontal);
        area.resizeDocks(docks, QList<int>(docks.size(), rowHeight), Qt::Vertical);
    }
    if (sideWidth > 0)
        area.resizeDocks({dockIn(area, layout.side)}, {sideWidth}, Qt::Horizontal);
    area.layout()->activate();
}

} // namespace convscope
