#pragma once

#include "views/drawing/Heatmap.h"
#include "views/panels/PictureStore.h"
#include "views/panels/Planes.h"

namespace convscope {

/// A heatmap of one sheet of a run's tensors, or a plot if the problem is 1-D. Pointing at an
/// element tells its view. While a large sheet is being made it is blank, with its axes in place.
class SheetMap final : public Heatmap {
    Q_OBJECT

public:
    SheetMap(const QString& name, View& view);

    /// It does nothing if that is what it shows. `also` are made as well, for `store` to give.
    void showSheet(const std::shared_ptr<const Run>& run, const SheetRequest& request,
                   std::vector<SheetRequest> also = {});
    /// The next `showSheet` draws afresh.
    void forgetColors() { m_run.reset(); }
    /// Lets go of the run.
    void clear();

    const Sheet& sheet() const { return m_request.sheet; }
    /// Null while it is being made.
    const SheetPicture* picture() const { return m_picture.get(); }
    const PictureStore& store() const { return m_store; }

Q_SIGNALS:
    void elementClicked(convscope::Index element);

private:
    Annotations annotations() const;

    PictureStore m_store;
    std::shared_ptr<const Run> m_run;
    SheetRequest m_request;
    PicturePointer m_picture;
};

/// What stands for a picture until it has been made.
Grid blankGrid(const GridPoint& size);

} // namespace convscope
