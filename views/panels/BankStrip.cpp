#include "views/panels/BankStrip.h"

#include "views/drawing/Heatmap.h"
#include "views/drawing/Legend.h"

#include <QBoxLayout>
#include <QLabel>

namespace convscope {
namespace {

HeatCell bankCell(int words)
{
    if (words > 1)
        return {theme::colors().orange, Mark::Crossed};
    return {words == 0 ? theme::colors().control : theme::colors().right};
}

} // namespace

BankStrip::BankStrip()
    : m_label(elidedLabel("small"))
    , m_legend(new Legend)
    , m_banks(new Heatmap("banks"))
{
    m_banks->setAccessibleName(tr("Banks hit by this step"));
    m_banks->setLegend(m_legend);
    m_legend->setFixedWidth(132);
    auto* const heading = new QHBoxLayout;
    heading->addWidget(m_label, 1);
    heading->addWidget(m_legend);
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(heading);
    column->addWidget(m_banks, 1);
}

void BankStrip::showFrame(const Frame& frame)
{
    const BankModel& model = frame.run->checks.banks;
    std::vector<int> loads = frame.banks;
    loads.resize(size_t(model.banks));
    const int degree = std::ranges::max(loads);
    const QString state = degree == 0   ? tr("none")
                          : degree == 1 ? tr("no conflict")
                                        : tr("a %1-way conflict").arg(degree);
    m_label->setText(tr("banks hit: %1 (a model with %2 banks, waves of %3)")
                         .arg(state)
                         .arg(model.banks)
                         .arg(model.waveSize));
    if (std::exchange(m_loads, loads) == loads)
        return;
    const auto load = [loads](GridPoint cell) { return loads[size_t(cell.column)]; };
    m_banks->setGrid(
        {1, model.banks, [load](GridPoint cell) { return bankCell(load(cell)); }, load},
        {.number = load,
         .toolTip =
             [load](GridPoint cell) {
                 return tr("bank %1: %2 words").arg(cell.column).arg(load(cell));
             },
         .stretched = true,
         .ruled = true});
    m_legend->setEntries(
        {}, {Legend::keyOf(tr("1 word"), bankCell(1)), Legend::keyOf(tr("conflict"), bankCell(2))});
}

} // namespace convscope
