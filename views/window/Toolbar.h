#pragma once

#include "views/window/Controller.h"

#include <QWidget>

class QComboBox;
class QLineEdit;
class QPushButton;

namespace convscope {

/// Chooses the problem, its data, the path and the device. It always shows what is open: a choice
/// that fails goes back.
class Toolbar final : public QWidget {
    Q_OBJECT

public:
    explicit Toolbar(Controller& controller);

    /// A case file, a model, a trace or an example; or a picture or .npy file, as the open case's
    /// input.
    void openFile(const QString& file);
    void setDeviceAndChecks(const PathRequest& path);

private:
    QComboBox* addChoice(const QString& name);
    void addExamples();
    void showRun(const Run& run);
    void showDevices(const std::vector<DeviceInfo>& devices);
    PathRequest chosenPath() const;
    void openDescriptor();
    void chooseData();
    void askForFile(const QString& filter);
    void askForNode(const CaseRequest& request, const std::vector<ConvNode>& nodes);
    void askWhereToSave();
    void askForSettings();
    void comparePaths();

    Controller& m_controller;
    QLineEdit* m_descriptor;
    QComboBox* m_data = nullptr;
    QComboBox* m_path = nullptr;
    QComboBox* m_device = nullptr;
    QPushButton* m_settings;
    QPushButton* m_compare;
    QPushButton* m_save;
    /// The device and the checks that are asked for, and those that the open run was asked for.
    PathRequest m_asked;
    PathRequest m_running;
    std::vector<DeviceInfo> m_devices;
};

} // namespace convscope
