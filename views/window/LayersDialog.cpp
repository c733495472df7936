#include "views/window/LayersDialog.h"

#include "debugger/Report.h"
#include "debugger/Suiting.h"
#include "problem/Backward.h"
#include "views/drawing/Theme.h"
#include "views/window/Choice.h"
#include "views/window/TaskBar.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTableWidget>

namespace convscope {
namespace {

/// In the order of the table's columns.
QStringList layerCells(const LayerCheck& check)
{
    const Layer& layer = check.layer;
    const auto shape = [&](Role role) {
        return layer.problem ? qt(shapeText(usersShape(*layer.problem, role))) : QString();
    };
    const QString input =
        layer.hasGeneratedInput ? LayersDialog::tr("generated") : LayersDialog::tr("its own");
    const QString verdict = !layer.problem           ? LayersDialog::tr("cannot be opened")
                            : !check.refusal.empty() ? LayersDialog::tr("not checked")
                                                     : qt(check.summary);
    return {qt(layer.name),      qt(layer.operation),
            shape(Role::Input),  shape(Role::Weights),
            shape(Role::Output), layer.problem ? input : QString(),
            qt(check.path),      verdict};
}

QString layerDetail(const LayerCheck& check)
{
    const Layer& layer = check.layer;
    QStringList lines;
    if (!layer.weightsName.empty())
        lines.append(LayersDialog::tr("Its weights are %1.").arg(qt(layer.weightsName)));
    if (layer.hasGeneratedInput)
        lines.append(LayersDialog::tr("Its input is generated: no layer before it is run."));
    if (!layer.problem)
        lines.append(qt(layer.refusal));
    else if (check.report.empty())
        lines << qt(problemSummary(*layer.problem)) << qt(check.refusal);
    return (lines << qt(check.report)).join('\n').trimmed();
}

} // namespace

LayersDialog::LayersDialog(Controller& controller, CaseRequest request, PathRequest path,
                           QWidget* parent)
    : QDialog(parent)
    , m_controller(controller)
    , m_request(std::move(request))
    , m_firstPath(std::move(path))
    , m_task(controller.jobs(), Jobs::Studies)
    , m_search(new QLineEdit)
    , m_path(new Choice(tr("Check")))
    , m_table(new QTableWidget(0, int(layerCells({}).size())))
    , m_detail(textWell("layerDetail", tr("The selected layer")))
    , m_status(plainLabel("title"))
    , m_checkAll(dialogButton("checkAll", tr("Check all")))
    , m_open(dialogButton("openLayer", tr("Open the layer")))
{
    layOut();
    if (const std::string own =
            m_firstPath.name + fileNameOf(m_firstPath.shader) + m_firstPath.command;
        !own.empty())
        m_path->addItem(qt(own), qt(own));
    m_path->addItem(tr("own output, if any"));
    for (const Path& builtIn : builtInPaths()) {
        if (builtIn.name != m_firstPath.name)
            m_path->addItem(qt(builtIn.name), qt(builtIn.name));
    }

    connect(m_search, &QLineEdit::textChanged, this, &LayersDialog::showMatches);
    connect(m_search, &QLineEdit::returnPressed, this, &LayersDialog::openChosen);
    connect(m_table, &QTableWidget::itemSelectionChanged, this, &LayersDialog::showChosen);
    connect(m_table, &QTableWidget::cellActivated, this, &LayersDialog::openChosen);
    connect(m_open, &QPushButton::clicked, this, &LayersDialog::openChosen);
    connect(m_checkAll, &QPushButton::clicked, this, &LayersDialog::checkAll);
    connect(&m_task, &Task::runningChanged, m_checkAll, &QWidget::setDisabled);
    connect(&m_task, &Task::failed, m_status, &QLabel::setText);
    connect(&m_task, &Task::failed, &controller, &Controller::failed);

    m_task.start([this, asked = m_request](const Task::Link& link) -> Finish {
        const std::vector<Layer> layers = listLayers(asked, {}, link.progress);
        return [this, layers, whole = link.progress("reading", 1)] {
            for (const Layer& layer : layers)
                showLayer({layer});
            m_status->setText((whole ? tr("Layers: %1") : tr("Layers read before Cancel: %1"))
                                  .arg(layers.size()));
            showMatches();
        };
    });
}

void LayersDialog::layOut()
{
    setWindowTitle(tr("Layers of %1").arg(qt(m_request.source)));
    resize(1120, 620);
    m_search->setObjectName("layerSearch");
    m_search->setAccessibleName(tr("Search"));
    m_search->setPlaceholderText(tr("Search names and shapes, as in layer2 3x3"));
    m_path->setToolTip(tr("What makes the output that is judged. At \"own output\", a layer that "
                          "has none runs on a built-in path."));
    m_table->setObjectName("layerList");
    m_table->setAccessibleName(tr("Layers"));
    theme::makeDense(*m_table);
    m_table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_table->setHorizontalHeaderLabels({tr("layer"), tr("operation"), tr("input"), tr("weights"),
                                        tr("output"), tr("input is"), tr("path"), tr("verdict")});
    m_table->verticalHeader()->hide();
    m_table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_table->horizontalHeader()->setMaximumSectionSize(340);
    m_table->horizontalHeader()->setStretchLastSection(true);
    m_table->setStyleSheet("QTableView::item { padding-right: 8px; }");
    m_status->setObjectName("layersStatus");
    m_status->setWordWrap(true);
    m_open->setEnabled(false);
    QPushButton* const close = dialogButton("closeLayers", tr("Close"));
    connect(close, &QPushButton::clicked, this, &QDialog::reject);

    auto* const top = new QHBoxLayout;
    top->addWidget(m_search, 1);
    top->addWidget(m_path);
    top->addWidget(m_checkAll);
    auto* const bottom = new QHBoxLayout;
    bottom->addWidget(m_status, 1);
    bottom->addWidget(m_open);
    bottom->addWidget(close);
    auto* const column = new QVBoxLayout(this);
    column->addLayout(top);
    column->addWidget(m_table, 5);
    column->addWidget(m_detail, 2);
    column->addWidget(new TaskBar(m_task));
    column->addLayout(bottom);
}

int LayersDialog::rowOf(const Layer& layer) const
{
    const auto same = [&](const LayerCheck& each) { return each.layer.name == layer.name; };
    return int(std::ranges::find_if(m_layers, same) - m_layers.begin());
}

void LayersDialog::showLayer(const LayerCheck& check)
{
    const int row = rowOf(check.layer);
    if (row == std::ssize(m_layers)) {
        m_layers.emplace_back();
        m_table->insertRow(row);
    }
    m_layers[size_t(row)] = check;
    const QStringList cells = layerCells(check);
    for (int column = 0; column < cells.size(); ++column)
        m_table->setItem(row, column, new QTableWidgetItem(cells[column]));
    const QRgb color = check.summary.empty() ? theme::colors().orange
                       : check.isBad         ? theme::colors().wrong
                                             : theme::colors().right;
    m_table->item(row, m_table->columnCount() - 1)->setForeground(QColor(color));
    if (row == m_table->currentRow())
        showChosen();
}

void LayersDialog::showMatches()
{
    const std::string words = m_search->text().toStdString();
    for (int row = 0; row < m_table->rowCount(); ++row)
        m_table->setRowHidden(row, !m_layers[size_t(row)].layer.matches(words));
    for (int row = 0; row < m_table->rowCount() && !chosen(); ++row) {
        if (!m_table->isRowHidden(row))
            m_table->selectRow(row);
    }
    showChosen();
}

const LayerCheck* LayersDialog::chosen() const
{
    const int row = m_table->currentRow();
    return row < 0 || m_table->isRowHidden(row) ? nullptr : &m_layers[size_t(row)];
}

void LayersDialog::showChosen()
{
    const LayerCheck* const check = chosen();
    m_open->setEnabled(check && check->layer.problem);
    m_detail->setPlainText(check ? layerDetail(*check) : tr("No layer has those words."));
}

PathRequest LayersDialog::chosenPath() const
{
    PathRequest path = withoutPath(m_controller.path());
    if (m_firstPath.isChosen() && m_path->currentIndex() == 0) {
        path.name = m_firstPath.name;
        path.shader = m_firstPath.shader;
        path.command = m_firstPath.command;
        path.defines = m_firstPath.defines;
    } else {
        path.name = m_path->currentData().toString().toStdString();
    }
    return path;
}

void LayersDialog::checkAll()
{
    for (const LayerCheck& check : m_layers)
        showLayer({check.layer});
    m_status->setText(tr("Checking…"));
    m_task.start([this, request = m_request, path = chosenPath(),
                  &devices = m_controller.devices()](const Task::Link& link) mutable -> Finish {
        path.progress = link.progress;
        const auto report = [&](const LayerCheck& check) {
            link.post([this, check] { showLayer(check); });
        };
        return [this, all = checkLayers(request, {}, path, devices, report)] {
            m_status->setText(qt(all.headline()));
            if (const LayerCheck* const bad = all.firstBad()) {
                if (m_table->isRowHidden(rowOf(bad->layer)))
                    m_search->clear();
                m_table->selectRow(rowOf(bad->layer));
            }
        };
    });
}

void LayersDialog::openChosen()
{
    const LayerCheck* const check = chosen();
    if (!check || !check->layer.problem)
        return;
    m_controller.open(check->layer.request, chosenPath());
    hide();
}

} // namespace convscope
