#pragma once

#include "views/drawing/Heatmap.h"
#include "views/panels/PictureStore.h"

namespace convscope {

/// The whole output with a cell for each plane, which shows the image and the channel that a wrong
/// output is in. A click goes to the plane's worst output.
class OverviewMap final : public Heatmap {
    Q_OBJECT

public:
    explicit OverviewMap(View& view);

    /// Returns null while it is being made.
    PicturePointer showRun(const std::shared_ptr<const Run>& run, Index selected);
    /// Lets go of the run.
    void clear();
    void forgetColors() { m_run.reset(); }

private:
    void showPicture();

    PictureStore m_store;
    std::shared_ptr<const Run> m_run;
    PicturePointer m_picture;
};

} // namespace convscope
