#include "views/drawing/Theme.h"

#include "views/drawing/StyleSheet.h"

#include <QApplication>
#include <QHeaderView>
#include <QLabel>
#include <QPainter>
#include <QPlainTextEdit>
#include <QProxyStyle>
#include <QPushButton>
#include <QTableView>

namespace convscope {
namespace {

constexpr theme::Colors DarkColors{.window = 0xff16181d,
                                   .panel = 0xff20242c,
                                   .well = 0xff14161b,
                                   .control = 0xff2e3440,
                                   .text = 0xffe4e7ec,
                                   .muted = 0xff949cab,
                                   .selected = 0xffffd24d,
                                   .touched = 0xffffffff,
                                   .watched = 0xff4fe0e6,
                                   .wrong = 0xffff6b61,
                                   .right = 0xff45b880,
                                   .blue = 0xff4a8cf0,
                                   .purple = 0xff9468d6,
                                   .orange = 0xffe09a3e,
                                   .hatch = 0xff566070};
constexpr theme::Colors LightColors{.window = 0xffe6e9ee,
                                    .panel = 0xffffffff,
                                    .well = 0xfff1f3f6,
                                    .control = 0xffd7dce4,
                                    .text = 0xff1b2028,
                                    .muted = 0xff586172,
                                    .selected = 0xffc77c00,
                                    .touched = 0xff000000,
                                    .watched = 0xff008b96,
                                    .wrong = 0xffc9261c,
                                    .right = 0xff1a8552,
                                    .blue = 0xff2563d0,
                                    .purple = 0xff7a45c4,
                                    .orange = 0xffb4620a,
                                    .hatch = 0xff9aa3b2};

/// Like Qt's palette, it is the application's. Threads that draw read it too.
std::atomic<bool> showsDark = true;

/// Tabs have no base line. A click on a button leaves the keyboard where it was, so that the keys
/// still step.
class PanelStyle final : public QProxyStyle {
public:
    using QProxyStyle::QProxyStyle;

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* data) const override
    {
        return hint == SH_Button_FocusPolicy ? int(Qt::TabFocus)
                                             : QProxyStyle::styleHint(hint, option, widget, data);
    }

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override
    {
        if (element != PE_FrameTabBarBase)
            QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
};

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

bool theme::isDark()
{
    return showsDark.load(std::memory_order_relaxed);
}

const theme::Colors& theme::colors()
{
    return isDark() ? DarkColors : LightColors;
}

void theme::apply(bool dark)
{
    QApplication::setStyle(new PanelStyle("Fusion"));
    QFont font = QApplication::font();
    font.setPixelSize(13);
    QApplication::setFont(font);
    setDark(dark);
}

void theme::setDark(bool dark)
{
    showsDark = dark;
    QPalette palette{QColor(colors().control), QColor(colors().window)};
    palette.setColor(QPalette::Base, colors().well);
    palette.setColor(QPalette::Highlight, colors().blue);
    palette.setColor(QPalette::PlaceholderText, colors().muted);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText})
        palette.setColor(role, colors().text);
    QApplication::setPalette(palette);
    qApp->setStyleSheet(styleSheet());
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

QPlainTextEdit* textWell(const char* name, const QString& accessibleName)
{
    auto* const well = new QPlainTextEdit;
    well->setObjectName(name);
    well->setProperty("role", "well");
    well->setAccessibleName(accessibleName);
    well->setReadOnly(true);
    well->setTabChangesFocus(true);
    well->setFont(theme::fixedFont());
    return well;
}

} // namespace convscope
