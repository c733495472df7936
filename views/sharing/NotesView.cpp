#include "views/sharing/NotesView.h"

#include "debugger/traces/Again.h"
#include "debugger/traces/Outcome.h"
#include "debugger/traces/Packing.h"
#include "views/commands/Command.h"
#include "views/drawing/Theme.h"
#include "views/sharing/Notes.h"
#include "views/sharing/Sharing.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QStackedWidget>
#include <QTreeWidget>

namespace convscope {

NotesView::NotesView(Sharing& sharing)
    : View(tr("Notes"))
    , m_notes(sharing.notes())
    , m_pages(new QStackedWidget)
    , m_text(new QPlainTextEdit)
    , m_bookmarks(new QTreeWidget)
    , m_help(plainLabel("small"))
    , m_machine(textWell("machine"))
{
    addModes({tr("Notes"), tr("Machine")});
    m_machine->setAccessibleName(tr("The machine"));
    m_machine->setLineWrapMode(QPlainTextEdit::WidgetWidth);
    m_pages->addWidget(makeNotesPage());
    m_pages->addWidget(m_machine);
    auto* const mark =
        new Command(this, Menu::Go, "addBookmark", tr("Bookmark this step"), {Qt::Key_M});
    auto* const links = new QHBoxLayout;
    for (const auto& [command, text] : {std::pair(mark, tr("Bookmark")),
                                        {sharing.runAgainCommand(), tr("Run again here")},
                                        {sharing.compareCommand(), tr("Compare…")}}) {
        QPushButton* const link = commandButton(command, text);
        link->setProperty("role", "link");
        links->addWidget(link);
    }
    links->setSpacing(14);
    links->addStretch();
    body().addWidget(m_pages, 1);
    body().addLayout(links);

    connect(mark, &QAction::triggered, this, &NotesView::addBookmark);
    connect(&m_notes, &Notes::arrived, this, &NotesView::wantsShowing);
    connect(&m_notes, &Notes::changed, this, [this] {
        setWindowTitle(m_notes.isUnsaved() ? tr("Notes •") : tr("Notes"));
        setSubtitle(m_notes.isUnsaved() ? tr("unsaved") : QString());
        setFrame(framePointer());
    });
}

QWidget* NotesView::makeNotesPage()
{
    m_text->setObjectName("notesText");
    m_text->setAccessibleName(tr("Notes"));
    m_text->setProperty("role", "well");
    m_text->setFrameShape(QFrame::NoFrame);
    m_text->setTabChangesFocus(true);
    m_text->setMinimumHeight(36);
    m_text->setPlaceholderText(
        tr("What should the reader know? This goes into traces and reports."));
    m_bookmarks->setObjectName("bookmarks");
    m_bookmarks->setAccessibleName(tr("Bookmarks"));
    m_bookmarks->setColumnCount(2);
    m_bookmarks->setHeaderHidden(true);
    m_bookmarks->setRootIsDecorated(false);
    m_bookmarks->setUniformRowHeights(true);
    m_bookmarks->setFrameShape(QFrame::NoFrame);
    m_bookmarks->setMinimumHeight(36);
    m_bookmarks->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_bookmarks->header()->setSectionResizeMode(QHeaderView::Stretch);
    m_help->setWordWrap(true);

    const auto go = [this](const QModelIndex& index) {
        Q_EMIT moveRequested(moveToSelection(m_listed[size_t(index.row())].selection));
    };
    const auto rename = [this] { m_bookmarks->editItem(m_bookmarks->currentItem(), 0); };
    connect(m_bookmarks, &QTreeWidget::clicked, this, go);
    connect(m_bookmarks, &QTreeWidget::activated, this, go);
    connect(m_bookmarks, &QTreeWidget::doubleClicked, this, rename);
    m_bookmarks->setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(m_bookmarks->addAction(tr("Rename"), Qt::Key_F2), &QAction::triggered, this, rename);
    connect(m_bookmarks->addAction(tr("Remove"), QKeySequence::Delete), &QAction::triggered, this,
            &NotesView::removeBookmark);
    for (QAction* action : m_bookmarks->actions())
        action->setShortcutContext(Qt::WidgetShortcut);
    connect(m_bookmarks, &QTreeWidget::itemChanged, this, [this](QTreeWidgetItem* item) {
        m_listed[size_t(m_bookmarks->indexOfTopLevelItem(item))].text = item->text(0).toStdString();
        m_notes.edit({m_notes.notebook().notes, m_listed});
    });
    connect(m_text, &QPlainTextEdit::textChanged, this, [this] {
        m_shownNotes = m_text->toPlainText().toStdString();
        m_notes.edit({m_shownNotes, m_notes.notebook().bookmarks});
    });

    auto* const page = new QWidget;
    auto* const column = new QVBoxLayout(page);
    column->setContentsMargins({});
    column->setSpacing(4);
    column->addWidget(m_text, 1);
    column->addWidget(m_bookmarks, 1);
    column->addWidget(m_help);
    return page;
}

void NotesView::refresh()
{
    m_pages->setCurrentIndex(mode());
    if (m_run.lock() != frame().run) {
        m_run = frame().run;
        m_listed.clear();
        m_bookmarks->clear();
        showMachine();
    }
    showNotebook();
}

void NotesView::showNotebook()
{
    const Notebook& notebook = m_notes.notebook();
    if (m_shownNotes != notebook.notes) {
        const QSignalBlocker blocker(m_text);
        m_shownNotes = notebook.notes;
        m_text->setPlainText(qt(notebook.notes));
    }
    m_bookmarks->setHidden(notebook.bookmarks.empty());
    m_help->setText(notebook.bookmarks.empty()
                        ? tr("M bookmarks the step and the output that you are at.")
                        : tr("F2 renames one, and Delete removes it."));
    if (m_listed == notebook.bookmarks)
        return;
    m_listed = notebook.bookmarks;
    m_bookmarks->clear();
    for (const auto& [selection, text] : m_listed) {
        const QString place = qt(placeText(*frame().run, selection));
        auto* const item = new QTreeWidgetItem({qt(text), place});
        item->setFlags(item->flags() | Qt::ItemIsEditable);
        item->setToolTip(1, "<p>" + place.toHtmlEscaped());
        m_bookmarks->addTopLevelItem(item);
    }
}

void NotesView::showMachine()
{
    const Run& run = *frame().run;
    const Environment environment = environmentOf(run);
    QStringList lines{run.saved ? tr("The reporter's machine") : tr("This machine")};
    const auto add = [&](const QString& label, const std::string& value) {
        if (!value.empty())
            lines.append(label + ": " + qt(value));
    };
    for (const EnvironmentField& field : EnvironmentFields)
        add(qt(field.label), environment.*field.member);
    add(tr("Command"), run.command);
    if (run.saved) {
        const OutcomeWords words = outcomeWords(run.saved->result);
        add(tr("Verdict there"), words.verdict);
        add(tr("Causes there"), words.causes);
        add(tr("Errors there"), words.errors);
        add(tr("It cannot run again here"), whyNotAgain(run));
    }
    m_machine->setPlainText(lines.join('\n'));
}

void NotesView::addBookmark()
{
    if (!hasFrame())
        return;
    Notebook notebook = m_notes.notebook();
    std::vector<Bookmark>& bookmarks = notebook.bookmarks;
    const Index row =
        std::ranges::find(bookmarks, frame().selection, &Bookmark::selection) - bookmarks.begin();
    if (row == std::ssize(bookmarks) && bookmarks.size() < MostBookmarks) {
        bookmarks.push_back({frame().selection, frame().stepCount() > 0
                                                    ? fmt::format("{}:{}", frame().source().name,
                                                                  frame().step.line.number)
                                                    : "an output"});
        m_notes.edit(notebook);
    }
    Q_EMIT wantsShowing();
    m_bookmarks->setCurrentItem(m_bookmarks->topLevelItem(int(row)));
}

void NotesView::removeBookmark()
{
    const int row = m_bookmarks->currentIndex().row();
    if (row < 0)
        return;
    Notebook notebook = m_notes.notebook();
    notebook.bookmarks.erase(notebook.bookmarks.begin() + row);
    m_notes.edit(notebook);
    m_bookmarks->setCurrentItem(
        m_bookmarks->topLevelItem(std::min(row, m_bookmarks->topLevelItemCount() - 1)));
}

} // namespace convscope
