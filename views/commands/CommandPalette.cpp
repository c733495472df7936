#include "views/commands/CommandPalette.h"

#include "views/drawing/Theme.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QTreeWidget>

namespace convscope {
namespace {

enum PaletteColumn : std::uint8_t { NameColumn, MenuColumn, KeysColumn, PaletteColumns };

/// Higher for words that begin the name's own words, and nothing unless every word is found.
std::optional<int> relevance(const MenuItem& item, const QStringList& words)
{
    const QString name = ' ' + item.name();
    const QString rest = item.menus.join(' ') + ' ' + keysOf(*item.action);
    int score = 0;
    for (const QString& word : words) {
        if (name.contains(' ' + word, Qt::CaseInsensitive))
            score += name.startsWith(' ' + word, Qt::CaseInsensitive) ? 3 : 2;
        else if (name.contains(word, Qt::CaseInsensitive))
            score += 1;
        else if (!rest.contains(word, Qt::CaseInsensitive))
            return std::nullopt;
    }
    return score;
}

} // namespace

CommandPalette::CommandPalette(const QMenuBar& menus, QWidget* window)
    : QDialog(window)
    , m_query(new QLineEdit)
    , m_list(new QTreeWidget)
    , m_items(itemsOf(menus))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Commands"));
    resize(760, 460);
    m_query->setObjectName("paletteQuery");
    m_query->setAccessibleName(tr("Command"));
    m_query->setPlaceholderText(tr("Type a command, an example, a panel or a recent file"));
    m_list->setObjectName("paletteList");
    m_list->setAccessibleName(tr("Commands"));
    m_list->setColumnCount(PaletteColumns);
    m_list->setHeaderHidden(true);
    m_list->setRootIsDecorated(false);
    m_list->setFocusPolicy(Qt::NoFocus);
    m_list->header()->setStretchLastSection(false);
    m_list->header()->setDefaultSectionSize(160);
    m_list->header()->setSectionResizeMode(NameColumn, QHeaderView::Stretch);
    auto* const column = new QVBoxLayout(this);
    column->addWidget(m_query);
    column->addWidget(m_list);

    connect(m_query, &QLineEdit::textChanged, this, &CommandPalette::showMatches);
    connect(m_query, &QLineEdit::returnPressed, this, &CommandPalette::runCurrent);
    connect(m_list, &QTreeWidget::itemClicked, this, &CommandPalette::runCurrent);
    showMatches();
}

void CommandPalette::showMatches()
{
    const QStringList words = m_query->text().split(' ', Qt::SkipEmptyParts);
    std::multimap<int, int, std::greater<>> ranked;
    for (int i = 0; i < std::ssize(m_items); ++i) {
        const MenuItem& item = m_items[size_t(i)];
        if (!item.action || !item.action->isEnabled())
            continue;
        if (const std::optional<int> score = relevance(item, words))
            ranked.emplace(*score, i);
    }
    m_list->clear();
    for (const auto& [score, index] : ranked) {
        const MenuItem& item = m_items[size_t(index)];
        auto* const row = new QTreeWidgetItem(
            m_list, {item.name(), item.menus.join(" › "), keysOf(*item.action)});
        row->setData(NameColumn, Qt::UserRole, index);
        row->setForeground(MenuColumn, QColor(theme::colors().muted));
    }
    if (ranked.empty())
        (new QTreeWidgetItem(m_list, {tr("Nothing matches. Try fewer letters.")}))->setFlags({});
    else
        m_list->setCurrentItem(m_list->topLevelItem(0));
}

void CommandPalette::runCurrent()
{
    const QTreeWidgetItem* const row = m_list->currentItem();
    if (!row || row->isDisabled())
        return;
    // A command may act on whatever had the keyboard, which gets it back once this has gone.
    if (QAction* const action = m_items[row->data(NameColumn, Qt::UserRole).toUInt()].action)
        connect(this, &QObject::destroyed, action, &QAction::trigger, Qt::QueuedConnection);
    accept();
}

void CommandPalette::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    if (key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp
        || key == Qt::Key_PageDown)
        static_cast<QObject*>(m_list)->event(event);
    else
        QDialog::keyPressEvent(event);
}

} // namespace convscope
