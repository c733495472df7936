#pragma once

#include "views/window/Controller.h"

#include <QWidget>

class QComboBox;
class QLineEdit;
class QMenu;

namespace convscope {

class Command;
class Opener;

/// Chooses the problem, its data, the path and the device. It always shows what is open: a choice
/// that fails goes back.
class Toolbar final : public QWidget {
    Q_OBJECT

public:
    /// Its buttons are for commands that `window` already has.
    Toolbar(Controller& controller, Opener& opener, QWidget* window);

private:
    Command* commandNamed(const char* name) const;
    void addButton(const char* command, const QString& text);
    QMenu* addMenu(const char* name, const QString& text, QMenu* menu);
    void addKeys(QComboBox* path);
    void showRun(const Run& run);
    void showDevices(const std::vector<DeviceInfo>& devices);
    void showDevice();
    void openDescriptor();
    void chooseData();
    void chooseDevice(int item);

    Controller& m_controller;
    Opener& m_opener;
    QLineEdit* m_descriptor;
    QComboBox* m_data;
    QComboBox* m_device;
};

} // namespace convscope
