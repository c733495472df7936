#pragma once

#include "views/flow/FlowBoard.h"

namespace convscope {

/// One lane's part in a step, written large: "0.5 × 2 + 1 = 2", or where a value came from and went
/// to. Operands come down from their registers, meet, and the result goes back up.
class FlowStrip {
public:
    /// With no transfer, it says what the step does instead.
    FlowStrip(const Frame& frame, const Transfer* transfer, const FlowBoard& board,
              const QRectF& room);

    /// `progress` runs from 0, before the step, to 1.
    void paint(QPainter& painter, double progress) const;

private:
    /// A value, with the sign or the words that come before it.
    struct Term {
        QString sign;
        QString label;
        ValueLook look;
        /// Where it is on the board.
        QRectF home;
        QRectF signArea;
        QRectF chip;
    };

    void arrange();
    QRectF chipAt(size_t term, double progress) const;

    QRectF m_room;
    QString m_words;
    /// The last is the result.
    std::vector<Term> m_terms;
    bool m_computes;
};

/// How far along a part of a movement is that lasts from `start` to `end`, slowly at both.
double easedPart(double progress, double start, double end);
QRectF rectBetween(const QRectF& from, const QRectF& to, double share);

} // namespace convscope
