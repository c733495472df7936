#pragma once

#include "views/panels/View.h"

class QSpinBox;

namespace convscope {

class ChannelGrid;

/// The output, channel by channel. What the run has not stored yet at this step is dimmed.
class ChannelsView final : public View {
    Q_OBJECT

public:
    ChannelsView();

private:
    void refresh() override;
    QSpinBox* addAxisBox(const QString& name, size_t axis);

    ChannelGrid* m_grid;
    QSpinBox* m_image;
    QSpinBox* m_depth;
};

} // namespace convscope
