#pragma once

#include "views/panels/View.h"

class QPlainTextEdit;
class QStackedWidget;
class QTreeWidget;

namespace convscope {

class Notes;
class Sharing;

/// The notes and bookmarks that go into a trace, and the machine that the run was made on.
class NotesView final : public View {
    Q_OBJECT

public:
    explicit NotesView(Sharing& sharing);

Q_SIGNALS:
    /// There is something new in it for the user to see.
    void wantsShowing();

private:
    void refresh() override;
    QWidget* makeNotesPage();
    void showNotebook();
    void showMachine();
    void addBookmark();
    void removeBookmark();

    Notes& m_notes;
    QStackedWidget* m_pages;
    QPlainTextEdit* m_text;
    QTreeWidget* m_bookmarks;
    QLabel* m_help;
    QPlainTextEdit* m_machine;
    /// What the widgets show.
    std::string m_shownNotes;
    std::vector<Bookmark> m_listed;
    std::weak_ptr<const Run> m_run;
};

} // namespace convscope
