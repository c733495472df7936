#pragma once

#include "lessons/Shelf.h"
#include "views/window/Jobs.h"

#include <QWidget>

class QLabel;
class QListWidget;

namespace convscope {

class Command;

/// Every lesson, with its summary and whether it has been finished.
class LessonList final : public QWidget {
    Q_OBJECT

public:
    LessonList(Jobs& jobs, Command* openFile);

    /// Reads the teacher's folder again.
    void reload();
    static void markFinished(const lessons::Lesson& lesson);

Q_SIGNALS:
    void chosen(const QString& nameOrFile);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void fill(const lessons::Shelf& shelf);

    QListWidget* m_list;
    QLabel* m_count;
    QLabel* m_mistakes;
    Task m_reading;
};

} // namespace convscope
