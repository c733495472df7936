#include "views/panels/ChannelsView.h"

#include "views/panels/ChannelGrid.h"

#include <QBoxLayout>
#include <QSpinBox>

namespace convscope {

ChannelsView::ChannelsView()
    : View(tr("Output"))
    , m_grid(new ChannelGrid)
    , m_image(addAxisBox(tr("image"), 0))
    , m_depth(addAxisBox(tr("depth"), 2))
{
    addModes({tr("Actual"), tr("Reference"), tr("Replay"), tr("Error")});
    setModeVisible(ChannelGrid::Replayed, false);
    cycleModesWith(Qt::Key_V);
    auto* const boxes = new QHBoxLayout;
    boxes->addWidget(m_image);
    boxes->addWidget(m_depth);
    boxes->addStretch();
    body().addWidget(m_grid, 1);
    body().addLayout(boxes);
    connect(m_grid, &ChannelGrid::outputClicked, this, &ChannelsView::requestOutput);
}

QSpinBox* ChannelsView::addAxisBox(const QString& name, size_t axis)
{
    auto* const box = new QSpinBox(this);
    box->setObjectName(name);
    box->setPrefix(name + ' ');
    box->setKeyboardTracking(false);
    box->hide();
    connect(box, &QSpinBox::valueChanged, this, [this, axis](int value) {
        const auto shape = frame().problem().outputShape();
        auto at = coordinatesOf(frame().selection.element, shape);
        at[axis] = value;
        requestOutput(elementAt(at, shape));
    });
    return box;
}

void ChannelsView::refresh()
{
    const Problem& problem = frame().problem();
    const Plane plane = Plane::around(frame().selection.element, problem.outputShape());
    const auto show = [](QSpinBox& box, Index value, Index count) {
        const QSignalBlocker blocker(box);
        box.setMaximum(int(std::min<Index>(count - 1, INT32_MAX)));
        box.setValue(int(value));
        box.setVisible(count > 1);
    };
    show(*m_image, plane.image, problem.batch);
    show(*m_depth, plane.depth, problem.outputExtents()[0]);
    setModeVisible(ChannelGrid::Replayed, !frame().run->diagnosis.explanations.empty());
    m_grid->showFrame(framePointer(), ChannelGrid::Content(mode()));
}

} // namespace convscope
