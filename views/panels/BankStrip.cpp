#include "views/panels/BankStrip.h"

#include "views/drawing/Heatmap.h"
#include "views/drawing/Theme.h"

#include <QBoxLayout>
#include <QLabel>

namespace convscope {

BankStrip::BankStrip()
    : m_label(elidedLabel("small"))
    , m_banks(new Heatmap("banks"))
{

    m_banks->setFixedHeight(20);
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(3);
    column->addWidget(m_label);
    column->addWidget(m_banks);
}

void BankStrip::showFrame(const Frame& frame)
{
    const BankModel& model = frame.run->checks.banks;
    std::vector<int> loads = frame.banks;
    loads.resize(size_t(model.banks));
    const int degree = std::ranges::max(loads);
    const auto load = [loads](GridPoint cell) { return loads[size_t(cell.column)]; };
    m_banks->setGrid({1, model.banks,
                      [load](GridPoint cell) {
                          return HeatCell{load(cell) == 0   ? theme::colors().control
                                          : load(cell) == 1 ? theme::colors().right
                                                            : theme::colors().orange};
                      }},
                     {.toolTip =
                          [load](GridPoint cell) {
                              return tr("bank %1: %2 words").arg(cell.column).arg(load(cell));
                          },
                      .stretched = true,
                      .ruled = true});
    const QString state = degree == 0   ? tr("it does not use LDS")
                          : degree == 1 ? tr("no conflict")
                                        : tr("a %1-way conflict").arg(degree);
    m_label->setText(tr("banks hit by this step (a model with %1 banks, waves of %2): %3")
                         .arg(model.banks)
                         .arg(model.waveSize)
                         .arg(state));
}

} // namespace convscope
