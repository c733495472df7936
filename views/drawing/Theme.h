#pragma once

#include <QBrush>
#include <QFont>

#include <string_view>

class QLabel;
class QPlainTextEdit;
class QPushButton;
class QTableView;

namespace convscope::theme {

struct Colors {
    QRgb window;
    QRgb panel;
    QRgb well;
    QRgb control;
    QRgb text;
    QRgb muted;
    QRgb selected;
    QRgb touched;
    QRgb watched;
    QRgb wrong;
    QRgb right;
    QRgb blue;
    QRgb purple;
    QRgb orange;
    QRgb hatch;
};

/// These three are for any thread. What they give changes with the theme, so it is not to be kept.
bool isDark();
const Colors& colors();
inline QRgb pick(QRgb dark, QRgb light)
{
    return isDark() ? dark : light;
}

/// Styles the application, before it has any widget.
void apply(bool dark);
void setDark(bool dark);

QFont fixedFont();
QFont codeFont();
QFont smallFont();
/// Short rows of fixed-width text, of which one is selected at a time.
void makeDense(QTableView& table);

} // namespace convscope::theme

namespace convscope {

QString qt(std::string_view utf8);

/// A label that never reads its text as markup, since the text may come from a user's file.
QLabel* plainLabel(const char* styleName, const QString& text = {});
/// A plain label that takes whatever width it is given, and ends in "…" if that is too little.
QLabel* elidedLabel(const char* styleName);

/// One of the exclusive buttons of its parent.
QPushButton* tabButton(const QString& text, bool chosen);
/// Return does not press it.
QPushButton* dialogButton(const char* name, const QString& text);
QLabel* dialogTitle(const QString& text);
/// Fixed-width text to read and to copy.
QPlainTextEdit* textWell(const char* name, const QString& accessibleName = {});

} // namespace convscope
