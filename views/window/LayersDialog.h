#pragma once

#include "debugger/Layers.h"
#include "views/window/Controller.h"

#include <QDialog>

class QComboBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QTableWidget;

namespace convscope {

/// The convolutions of a model or a folder of captures: finds one, checks them all, and opens one.
/// Closing only hides it, so its verdicts are there to come back to.
class LayersDialog final : public QDialog {
    Q_OBJECT

public:
    /// `path`, if one is chosen, is what the layers run on at first.
    LayersDialog(Controller& controller, CaseRequest request, PathRequest path, QWidget* parent);

private:
    void layOut();
    /// Fills the layer's row, or adds one.
    void showLayer(const LayerCheck& check);
    void showMatches();
    void showChosen();
    /// Null if none is selected, or the search hides it.
    const LayerCheck* chosen() const;
    PathRequest chosenPath() const;
    int rowOf(const Layer& layer) const;
    void checkAll();
    void openChosen();

    Controller& m_controller;
    CaseRequest m_request;
    PathRequest m_firstPath;
    Task m_task;
    /// One for each row. The summary is empty until the layer has been checked.
    std::vector<LayerCheck> m_layers;
    QLineEdit* m_search;
    QComboBox* m_path;
    QTableWidget* m_table;
    QPlainTextEdit* m_detail;
    QLabel* m_status;
    QPushButton* m_checkAll;
    QPushButton* m_open;
};

} // namespace convscope
