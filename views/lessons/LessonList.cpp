#include "views/lessons/LessonList.h"

#include "views/commands/Command.h"
#include "views/drawing/Theme.h"

#include <QBoxLayout>
#include <QLabel>
#include <QListWidget>
#include <QPainter>
#include <QPushButton>
#include <QSettings>
#include <QStyledItemDelegate>

namespace convscope {
namespace {

constexpr auto FinishedLessonsKey = "lessons/finished";
constexpr qsizetype LongestMistakes = 600;

enum LessonItemRole : std::uint16_t { LessonSummary = Qt::UserRole, LessonSource, LessonFinished };

/// A number or a tick, beside a title over a summary.
class LessonDelegate final : public QStyledItemDelegate {
public:
    explicit LessonDelegate(QListWidget* list)
        : QStyledItemDelegate(list)
        , m_list(list)
    {
    }

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const QRect row(0, 0, m_list->viewport()->width(), 0);
        return {row.width(), placesIn(row, option.font, index).summary.bottom() + Margin + 1};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override
    {
        const theme::Colors& colors = theme::colors();
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        if (option.state & (QStyle::State_Selected | QStyle::State_MouseOver)) {
            painter->setPen(option.state & QStyle::State_HasFocus ? QPen(QColor(colors.blue))
                                                                  : QPen(Qt::NoPen));
            painter->setBrush(QColor(colors.control));
            painter->drawRoundedRect(QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
        }
        const auto [title, summary] = placesIn(option.rect, option.font, index);
        const bool finished = index.data(LessonFinished).toBool();
        painter->setFont(bold(option.font));
        painter->setPen(QColor(finished ? colors.right : colors.muted));
        painter->drawText(QRect(option.rect.left(), title.top(), Indent, title.height()),
                          Qt::AlignHCenter, finished ? "✓" : QString::number(index.row() + 1));
        painter->setPen(QColor(colors.text));
        painter->drawText(title, Qt::TextWordWrap, index.data().toString());
        painter->setFont(option.font);
        painter->setPen(QColor(colors.muted));
        painter->drawText(summary, Qt::TextWordWrap, index.data(LessonSummary).toString());
        painter->restore();
    }

private:
    static constexpr int Margin = 6;
    static constexpr int Indent = 32;

    struct Places {
        QRect title;
        QRect summary;
    };

    static QFont bold(QFont font)
    {
        font.setBold(true);
        return font;
    }

    static Places placesIn(const QRect& row, const QFont& font, const QModelIndex& index)
    {
        const auto below = [&](int top, const QFont& face, int role) {
            QRect place(row.left() + Indent, top, row.width() - Indent - Margin, 0);
            const QString text = index.data(role).toString();
            place.setHeight(
                QFontMetrics(face).boundingRect(place, Qt::TextWordWrap, text).height());
            return place;
        };
        const QRect title = below(row.top() + Margin, bold(font), Qt::DisplayRole);
        return {title, below(title.bottom() + 2, font, LessonSummary)};
    }

    QListWidget* m_list;
};

} // namespace

LessonList::LessonList(Jobs& jobs, Command* openFile)
    : m_list(new QListWidget)
    , m_count(plainLabel("muted"))
    , m_mistakes(plainLabel("notice"))
    , m_reading(jobs, Jobs::Errands)
{
    m_list->setObjectName("lessonList");
    m_list->setAccessibleName(tr("Lessons"));
    m_list->setItemDelegate(new LessonDelegate(m_list));
    m_list->setWordWrap(true);
    m_list->setResizeMode(QListView::Adjust);
    m_list->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->viewport()->setAttribute(Qt::WA_Hover);
    m_list->viewport()->setCursor(Qt::PointingHandCursor);
    m_count->setObjectName("lessonCount");
    m_mistakes->setObjectName("lessonMistakes");
    m_mistakes->setWordWrap(true);
    m_mistakes->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_mistakes->hide();
    setFocusProxy(m_list);

    auto* const footer = new QHBoxLayout;
    footer->addWidget(m_count, 1);
    footer->addWidget(commandButton(openFile, tr("Open a lesson…")));
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addWidget(m_list, 1);
    column->addWidget(m_mistakes);
    column->addLayout(footer);

    const auto choose = [this](const QModelIndex& index) {
        Q_EMIT chosen(index.data(LessonSource).toString());
    };
    connect(m_list, &QListWidget::clicked, this, choose);
    connect(m_list, &QListWidget::activated, this, choose);
}

void LessonList::showEvent(QShowEvent* /*event*/)
{
    reload();
}

void LessonList::reload()
{
    m_reading.start([this](const Task::Link&) -> Finish {
        return [this, shelf = lessons::readShelf(lessons::usersLessonFolder())] { fill(shelf); };
    });
}

void LessonList::markFinished(const lessons::Lesson& lesson)
{
    QSettings settings;
    QStringList finished = settings.value(FinishedLessonsKey).toStringList() << qt(lesson.source());
    finished.removeDuplicates();
    settings.setValue(FinishedLessonsKey, finished);
}

void LessonList::fill(const lessons::Shelf& shelf)
{
    const QStringList finished = QSettings().value(FinishedLessonsKey).toStringList();
    int count = 0;
    m_list->clear();
    for (const lessons::Lesson& lesson : shelf.lessons) {
        const bool isFinished = finished.contains(qt(lesson.source()));
        count += int(isFinished);
        auto* const item = new QListWidgetItem(qt(lesson.title), m_list);
        item->setData(LessonSummary, qt(lesson.summary));
        item->setData(LessonSource, qt(lesson.source()));
        item->setData(LessonFinished, isFinished);
        item->setData(Qt::AccessibleDescriptionRole,
                      (isFinished ? tr("Finished. ") : "") + qt(lesson.summary));
        if (!isFinished && !m_list->currentItem())
            m_list->setCurrentItem(item);
    }
    m_count->setText(tr("%1 of %2 finished").arg(count).arg(shelf.lessons.size()));
    QStringList mistakes;
    for (const std::string& mistake : shelf.mistakes)
        mistakes.append(qt(mistake));
    m_mistakes->setText(mistakes.join('\n').left(LongestMistakes));
    m_mistakes->setHidden(mistakes.isEmpty());
}

} // namespace convscope
