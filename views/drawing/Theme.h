#pragma once

#include <QBrush>
#include <QFont>

#include <string_view>

class QApplication;
class QKeySequence;
class QLabel;
class QPlainTextEdit;
class QPushButton;
class QTableView;

namespace convscope::theme {

inline constexpr QRgb Window = 0xff16181d;
inline constexpr QRgb Panel = 0xff20242c;
inline constexpr QRgb Well = 0xff14161b;
inline constexpr QRgb Control = 0xff2e3440;
inline constexpr QRgb Text = 0xffe4e7ec;
inline constexpr QRgb Muted = 0xff949cab;
inline constexpr QRgb Selected = 0xffffd24d;
inline constexpr QRgb Touched = 0xffffffff;
inline constexpr QRgb Watched = 0xff4fe0e6;
inline constexpr QRgb Wrong = 0xffff6b61;
inline constexpr QRgb Right = 0xff45b880;
inline constexpr QRgb Blue = 0xff4a8cf0;
inline constexpr QRgb Purple = 0xff9468d6;
inline constexpr QRgb Orange = 0xffe09a3e;
inline constexpr QRgb Hatch = 0xff566070;

void apply(QApplication& application);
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

/// A button that `key` presses at once, while it shows.
QPushButton* keyedButton(const char* name, const QString& text, const QKeySequence& key);
/// One of the exclusive buttons of its parent.
QPushButton* tabButton(const QString& text, bool chosen);
/// Return does not press it.
QPushButton* dialogButton(const char* name, const QString& text);
QLabel* dialogTitle(const QString& text);
/// Fixed-width text to read and to copy.
QPlainTextEdit* textWell(const char* name);

} // namespace convscope
