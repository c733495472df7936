// Where the docks stand for each kind of work.
#pragma once

#include <QStringList>

#include <vector>

class QMainWindow;

namespace convscope {

struct DockLayout {
    struct Place {
        /// They share the place as tabs, with the first in front.
        QStringList docks;
        /// Its share of the row, against its neighbours'.
        int width = 1;
    };

    QString name;
    QString title;
    /// A dock that has the whole height, to the left of the rows; or none.
    QString side;
    std::vector<std::vector<Place>> rows;
};

/// The first is the one that a new user sees.
const std::vector<DockLayout>& dockLayouts();

/// A dock that the layout does not name is closed, as a tab of the first row's widest place.
void placeDocks(QMainWindow& area, const DockLayout& layout);
/// Shares out the size that the area now has.
void sizeDocks(QMainWindow& area, const DockLayout& layout);

} // namespace convscope
