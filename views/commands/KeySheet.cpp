#include "views/commands/KeySheet.h"

#include "views/commands/MenuBar.h"
#include "views/drawing/Theme.h"

#include <QBoxLayout>
#include <QTextBrowser>

namespace convscope {
namespace {

struct KeyRow {
    QString heading;
    QString keys;
    QString meaning;
};

/// These are no commands: they are held down, or belong to whatever has the keyboard.
std::vector<KeyRow> otherKeys()
{
    const QString heatmap = KeySheet::tr("In a heatmap");
    return {
        {heatmap, KeySheet::tr("Arrows"), KeySheet::tr("Move the cursor")},
        {heatmap, KeySheet::tr("Return"), KeySheet::tr("Click the cell")},
        {heatmap, "+  −  0", KeySheet::tr("Zoom in, out, to fit")},
        {heatmap, KeySheet::tr("Menu"), KeySheet::tr("The cell's menu")},
        {heatmap, "Ctrl+Shift+S", KeySheet::tr("Save as PNG")},
        {heatmap, KeySheet::tr("X, held"), KeySheet::tr("Reference instead of actual")},
    };
}

} // namespace

KeySheet::KeySheet(const QMenuBar& menus, QWidget* window)
    : QDialog(window)
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Keys"));
    resize(QSize(1260, 720).boundedTo(window->size()));

    std::vector<KeyRow> rows;
    for (const MenuItem& item : itemsOf(menus)) {
        if (!item.action->shortcuts().isEmpty())
            rows.push_back({item.menus.front(), keysOf(*item.action), item.name()});
    }
    std::ranges::copy(otherKeys(), std::back_inserter(rows));

    constexpr size_t Columns = 3;
    const size_t height = (rows.size() + Columns - 1) / Columns;
    QString page = "<table width='100%'><tr>";
    for (size_t i = 0; i < rows.size(); ++i) {
        const auto& [heading, keys, meaning] = rows[i];
        if (i % height == 0)
            page += QString(i > 0 ? "</table></td>" : "") + "<td><table cellspacing='3'>";
        if (i % height == 0 || heading != rows[i - 1].heading)
            page += QString("<tr><td colspan='2'><h3>%1</h3></td></tr>").arg(heading);
        page += QString("<tr><td><nobr style='color: %1'>%2&nbsp;</nobr></td><td>%3</td></tr>")
                    .arg(QColor(theme::colors().blue).name(), keys.toHtmlEscaped(),
                         meaning.toHtmlEscaped());
    }
    auto* const text = new QTextBrowser;
    text->setObjectName("keySheet");
    text->setAccessibleName(windowTitle());
    text->setHtml(page + "</table></td></tr></table>");
    (new QVBoxLayout(this))->addWidget(text);
}

} // namespace convscope
