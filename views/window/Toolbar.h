#pragma once

#include "views/window/Controller.h"

#include <QWidget>

class QComboBox;
class QLineEdit;
class QMenu;

namespace convscope {

class Opener;

/// Chooses the problem, its data, the path and the device. It always shows what is open: a choice
/// that fails goes back.
class Toolbar final : public QWidget {
    Q_OBJECT

public:
    Toolbar(Controller& controller, Opener& opener);

private:
    /// It is enabled once something is open.
    void addButton(const char* name, const QString& text, const QKeySequence& key,
                   const std::function<void()>& act);
    QMenu* addMenu(const char* name, const QString& text);
    void addOpen();
    void addExamples();
    void showRun(const Run& run);
    void showDevices(const std::vector<DeviceInfo>& devices);
    void showDevice();
    void openDescriptor();
    void chooseData();
    void chooseDevice(int item);
    void askForSettings();

    Controller& m_controller;
    Opener& m_opener;
    QLineEdit* m_descriptor;
    QComboBox* m_data;
    QComboBox* m_device;
    std::vector<QWidget*> m_needRun;
};

} // namespace convscope
