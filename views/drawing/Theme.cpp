#include "views/drawing/Theme.h"

#include <QApplication>
#include <QHeaderView>
#include <QLabel>
#include <QPainter>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QShortcut>
#include <QTableView>

namespace convscope {
namespace {

constexpr auto StyleSheet = R"(
QFrame#panel { background: #20242c; border-radius: 7px; }
QLabel[role="title"] { font-weight: bold; }
QLabel[role="muted"], QLabel[role="small"] { color: #949cab; }
QLabel[role="small"] { font-size: 11px; }
QLabel[role="well"] { background: #14161b; border-radius: 5px; padding: 5px 9px; }
QLabel[role="headline"] { font-size: 16px; font-weight: bold; }

QFrame#banner, QFrame#message { background: #20242c; border-radius: 7px; }
QFrame#banner[state="good"] { background: #17302a; }
QFrame#banner[state="bad"] { background: #3a1e21; }
QFrame#banner[state="good"] QLabel[role="headline"] { color: #5fd39b; }
QFrame#banner[state="bad"] QLabel[role="headline"] { color: #ff6b61; }
QFrame#banner[state="rounding"] { background: #3a3018; }
QFrame#banner[state="rounding"] QLabel[role="headline"] { color: #f0c05a; }
QFrame#banner[state="bad"] QPushButton { background: #722c2c; }
QFrame#banner[state="stale"] QLabel[role="headline"] { color: #949cab; }
QFrame#message { background: #453413; }
QLabel[role="notice"] { color: #ffd24d; }

QPushButton, QToolButton, QComboBox {
    background: #2e3440; border: 1px solid transparent; border-radius: 5px; padding: 5px 11px; }
QPushButton:hover, QToolButton:hover, QComboBox:hover { border-color: #566070; }
QPushButton:focus, QToolButton:focus, QComboBox:focus, QLineEdit:focus { border-color: #4a8cf0; }
QPushButton:disabled, QToolButton:disabled, QComboBox:disabled { color: #566070; }
QPushButton#saveTrace:enabled { background: #2f6fde; }
QPushButton[role="tab"] { background: none; color: #949cab; padding: 2px 6px; font-size: 12px; }
QPushButton[role="tab"]:checked { background: #2e3440; color: #e4e7ec; }
QPushButton[role="link"] { background: none; color: #8fb8ff; padding: 2px 0; font-size: 12px; }
QToolButton::menu-indicator { image: none; }
QComboBox::drop-down { border: none; width: 0; }
QLineEdit { background: #0f1115; border: 1px solid transparent; border-radius: 5px; padding: 5px 9px; }
QPlainTextEdit, QTableView, QListWidget, QAbstractScrollArea#channels { background: #20242c; border: none; }
QPlainTextEdit[role="well"] { background: #14161b; border-radius: 5px; }
QDialog QPlainTextEdit[role="well"] { background: #0f1115; border: 1px solid #2e3440; }
QTableView, QListWidget { selection-background-color: #3a4354; }
QComboBox#file, QLineEdit#laneFilter { padding: 1px 7px; font-size: 12px; }
QTableCornerButton::section, QHeaderView { background: #20242c; border: none; }
QHeaderView::section { background: #20242c; color: #949cab; border: none; padding: 1px 3px; }
QSplitter::handle { background: none; }
QProgressBar { background: none; border: none; }
QProgressBar::chunk { background: #4a8cf0; }
QScrollBar { background: #20242c; border: none; }
QScrollBar:vertical { width: 8px; }
QScrollBar:horizontal { height: 8px; }
QScrollBar::handle { background: #3a4354; border-radius: 4px; min-width: 24px; min-height: 24px; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; border: none; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
QToolTip { background: #0f1115; color: #e4e7ec; border: 1px solid #566070; padding: 4px; }
)";

class ElidedLabel final : public QLabel {
    void paintEvent(QPaintEvent* event) override
    {
        if (wordWrap())
            return QLabel::paintEvent(event);
        const QRect room = contentsRect().adjusted(std::max(indent(), 0), 0, 0, 0);
        QPainter(this).drawText(room, int(alignment()),
                                fontMetrics().elidedText(text(), Qt::ElideRight, room.width()));
    }
};

QLabel* asPlain(QLabel* label, const char* styleName)
{
    label->setTextFormat(Qt::PlainText);
    label->setProperty("role", styleName);
    return label;
}

} // namespace

void theme::apply(QApplication& application)
{
    QApplication::setStyle("Fusion");
    QPalette palette{QColor(Control), QColor(Window)};
    palette.setColor(QPalette::Base, Well);
    palette.setColor(QPalette::Highlight, Blue);
    palette.setColor(QPalette::PlaceholderText, Muted);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText})
        palette.setColor(role, Text);
    QApplication::setPalette(palette);
    QFont font = QApplication::font();
    font.setPixelSize(13);
    QApplication::setFont(font);
    application.setStyleSheet(StyleSheet);
}

QFont theme::fixedFont()
{
    QFont font(QStringList{"DejaVu Sans Mono", "monospace"});
    font.setStyleHint(QFont::Monospace);
    font.setPixelSize(12);
    return font;
}

QFont theme::codeFont()
{
    QFont font = fixedFont();
    font.setPixelSize(11);
    return font;
}

void theme::makeDense(QTableView& table)
{
    table.setFont(fixedFont());
    table.setShowGrid(false);
    table.setWordWrap(false);
    table.setTabKeyNavigation(false);
    table.setSelectionBehavior(QAbstractItemView::SelectRows);
    table.setSelectionMode(QAbstractItemView::SingleSelection);
    table.verticalHeader()->setMinimumSectionSize(19);
    table.verticalHeader()->setDefaultSectionSize(19);
    table.verticalHeader()->setHighlightSections(false);
    table.horizontalHeader()->setHighlightSections(false);
    table.horizontalHeader()->setTextElideMode(Qt::ElideRight);
}

QFont theme::smallFont()
{
    QFont font = QApplication::font();
    font.setPixelSize(11);
    return font;
}

QString qt(std::string_view utf8)
{
    return QString::fromUtf8(utf8.data(), std::ssize(utf8));
}

QLabel* plainLabel(const char* styleName, const QString& text)
{
    return asPlain(new QLabel(text), styleName);
}

QLabel* elidedLabel(const char* styleName)
{
    QLabel* const label = asPlain(new ElidedLabel, styleName);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return label;
}

QPushButton* keyedButton(const char* name, const QString& text, const QKeySequence& key)
{
    auto* const button = new QPushButton(text);
    button->setObjectName(name);
    button->setToolTip(key.toString(QKeySequence::NativeText));
    // If a click gave it the focus, then hiding it would hand the stepping keys to some field.
    button->setFocusPolicy(Qt::TabFocus);
    QObject::connect(new QShortcut(key, button), &QShortcut::activated, button,
                     &QPushButton::click);
    return button;
}

QPushButton* tabButton(const QString& text, bool chosen)
{
    auto* const button = new QPushButton(text);
    button->setProperty("role", "tab");
    button->setCheckable(true);
    button->setAutoExclusive(true);
    button->setChecked(chosen);
    return button;
}

QPushButton* dialogButton(const char* name, const QString& text)
{
    auto* const button = new QPushButton(text);
    button->setObjectName(name);
    button->setAutoDefault(false);
    return button;
}

QLabel* dialogTitle(const QString& text)
{
    QLabel* const label = plainLabel("title", text);
    label->setWordWrap(true);
    return label;
}

QPlainTextEdit* textWell(const char* name)
{
    auto* const well = new QPlainTextEdit;
    well->setObjectName(name);
    well->setProperty("role", "well");
    well->setReadOnly(true);
    well->setFont(theme::fixedFont());
    return well;
}

} // namespace convscope
