#pragma once

#include <QBrush>
#include <QFont>

#include <string_view>

class QApplication;
class QKeySequence;
class QLabel;
class QPushButton;

namespace convscope::theme {

inline constexpr QRgb Window = 0xff16181d;
inline constexpr QRgb Panel = 0xff20242c;
inline constexpr QRgb Well = 0xff14161b;
inline constexpr QRgb Control = 0xff2e3440;
inline constexpr QRgb Text = 0xffe4e7ec;
inline constexpr QRgb Muted = 0xff949cab;
inline constexpr QRgb Selected = 0xffffd24d;
inline constexpr QRgb Touched = 0xffffffff;
inline constexpr QRgb Wrong = 0xffff6b61;
inline constexpr QRgb Right = 0xff45b880;
inline constexpr QRgb Blue = 0xff4a8cf0;
inline constexpr QRgb Purple = 0xff9468d6;
inline constexpr QRgb Orange = 0xffe09a3e;
inline constexpr QRgb Hatch = 0xff566070;

void apply(QApplication& application);
QFont fixedFont();
QFont smallFont();

} // namespace convscope::theme

namespace convscope {

QString qt(std::string_view utf8);

/// A label that never reads its text as markup, since the text may come from a user's file.
QLabel* plainLabel(const char* styleName, const QString& text = {});

/// A button that `key` presses at once, while it shows.
QPushButton* keyedButton(const char* name, const QString& text, const QKeySequence& key);

} // namespace convscope
