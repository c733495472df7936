#pragma once

#include "debugger/Playback.h"
#include "views/window/Controller.h"

#include <QDialog>

class QComboBox;

namespace convscope {

/// Asks what to animate of the position that it was opened at, and writes the GIF.
class AnimationDialog final : public QDialog {
    Q_OBJECT

public:
    /// The controller's frame has steps.
    AnimationDialog(Controller& controller, QWidget* parent);

    /// Gives `view` the command that opens the dialog, and a button for it.
    static void offerIn(View& view, Controller& controller);

private:
    Extent extent() const;
    Storyboard storyboard() const;
    void summarise();
    void askWhereToSave();

    FramePointer m_frame;
    /// Absent until they have been counted.
    std::optional<std::vector<Index>> m_busySteps;
    Task m_counting;
    Task m_export;
    QComboBox* m_extent;
    QComboBox* m_speed;
    QComboBox* m_size;
    QLabel* m_summary;
    QPushButton* m_save;
};

} // namespace convscope
