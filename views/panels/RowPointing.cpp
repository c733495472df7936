#include "views/panels/RowPointing.h"

#include <QHeaderView>
#include <QMouseEvent>
#include <QTableView>

namespace convscope {
namespace {

class RowPointing final : public QObject {
public:
    RowPointing(QTableView& table, std::function<void(std::optional<int>)> pointed)
        : QObject(&table)
        , m_table(table)
        , m_pointed(std::move(pointed))
    {
    }

    bool eventFilter(QObject* watched, QEvent* event) override
    {
        const QEvent::Type type = event->type();
        if (type == QEvent::MouseMove && watched != &m_table)
            tell(m_table.rowAt(static_cast<QMouseEvent*>(event)->pos().y()));
        else if (type == QEvent::KeyRelease && isUpOrDown(*static_cast<QKeyEvent*>(event)))
            tell(m_table.currentIndex().row());
        else if (type == QEvent::Leave || type == QEvent::FocusOut)
            tell(-1);
        return false;
    }

private:
    static bool isUpOrDown(const QKeyEvent& key)
    {
        return key.key() == Qt::Key_Up || key.key() == Qt::Key_Down;
    }
    void tell(int row) { m_pointed(row < 0 ? std::nullopt : std::optional(row)); }

    QTableView& m_table;
    std::function<void(std::optional<int>)> m_pointed;
};

} // namespace

void followPointedRow(QTableView& table, std::function<void(std::optional<int>)> pointed)
{
    auto* const filter = new RowPointing(table, std::move(pointed));
    table.installEventFilter(filter);
    for (QWidget* rows : {table.viewport(), table.verticalHeader()->viewport()}) {
        rows->setMouseTracking(true);
        rows->installEventFilter(filter);
    }
}

} // namespace convscope
