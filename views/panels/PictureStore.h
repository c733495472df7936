#pragma once

#include "debugger/SheetPicture.h"

#include <QObject>

namespace convscope {

class View;

/// It keeps its run alive.
using PicturePointer = std::shared_ptr<const SheetPicture>;

/// The pictures that a view draws. Small ones are made at once. Large ones are made off the UI
/// thread, the newest wishes first, and the view is redrawn as they arrive.
class PictureStore final : public QObject {
public:
    explicit PictureStore(View& view);

    /// In place of all earlier wishes.
    void want(const std::shared_ptr<const Run>& run, std::vector<SheetRequest> requests);
    /// Null until it has been made.
    PicturePointer find(const SheetRequest& request) const;

private:
    void keep(PicturePointer picture);
    void startWork();

    View& m_view;
    std::shared_ptr<const Run> m_run;
    std::vector<SheetRequest> m_wanted;
    std::map<SheetRequest, PicturePointer> m_pictures;
    Index m_keptBytes = 0;
    bool m_isWorking = false;
};

} // namespace convscope
