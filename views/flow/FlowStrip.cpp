#include "views/flow/FlowStrip.h"

#include "views/drawing/Theme.h"

#include <QPainter>

namespace convscope {
namespace {

/// Operands have come down by the first of these, and the result goes up from the second.
constexpr double OperandsDown = 0.4;
constexpr double ResultLeaves = 0.62;

QString restingWords(const Frame& frame)
{
    const Step& step = frame.step;
    if (step.kind == StepKind::Barrier)
        return QObject::tr("Barrier: no %1 goes on until all have come to it.")
            .arg(qt(frame.run->program->info().laneNoun));
    if (step.kind == StepKind::Scope)
        return QObject::tr("“%1” begins. No data moves in this step.").arg(qt(step.name));
    return step.kind > StepKind::Scope ? qt(frame.narration)
                                       : QObject::tr("No data moves in this step.");
}

QString operandLabel(const Frame& frame, const MovingValue& value)
{
    const bool summed = value.origin.kind == Origin::Computed
                        || (value.kind == ValueKind::Sum && value.origin.kind == Origin::Padding);
    if (!summed)
        return qt(frame.wording->origin(value.origin));
    return value.number ? QObject::tr("so far") : QObject::tr("earlier sum");
}

QFont stripFont(const QRectF& room)
{
    QFont font = theme::smallFont();
    font.setPixelSize(room.height() >= 60 ? 16 : 13);
    return font;
}

} // namespace

double easedPart(double progress, double start, double end)
{
    const double share = std::clamp((progress - start) / (end - start), 0.0, 1.0);
    return share * share * (3 - 2 * share);
}

QRectF rectBetween(const QRectF& from, const QRectF& to, double share)
{
    return {from.topLeft() + (to.topLeft() - from.topLeft()) * share,
            from.size() + (to.size() - from.size()) * share};
}

FlowStrip::FlowStrip(const Frame& frame, const Transfer* transfer, const FlowBoard& board,
                     const QRectF& room)
    : m_room(room)
    , m_computes(frame.step.kind == StepKind::Compute)
{
    if (!transfer) {
        m_words = restingWords(frame);
        return;
    }
    const auto place = [&](const Spot& spot) {
        return spot.kind == Spot::Register ? QObject::tr("register") : spotText(frame, spot);
    };
    const bool multiplies = transfer->factors > 0;
    for (size_t i = 0; i < transfer->sources.size(); ++i) {
        const auto& [spot, value, trail] = transfer->sources[i];
        m_terms.push_back({i == 0 ? qt(frame.wording->lane(transfer->lane) + ':')
                           : i < transfer->factors && i % 2 == 1 ? "×"
                           : multiplies                          ? "+"
                                                                 : ",",
                           m_computes ? operandLabel(frame, value) : place(spot),
                           board.colors().ofValue(value), board.placeOf(spot)});
    }
    const QString action = m_computes                          ? qt(frame.step.name)
                           : frame.step.kind == StepKind::Load ? QObject::tr("load")
                                                               : QObject::tr("store");
    m_terms.push_back({multiplies ? "=" : action + " →",
                       m_computes ? QObject::tr("now") : place(transfer->to),
                       board.colors().ofValue(transfer->result), board.placeOf(transfer->to)});
    arrange();
}

void FlowStrip::arrange()
{
    const QFontMetricsF signs(stripFont(m_room));
    const QFontMetricsF labels(theme::smallFont());
    const QSizeF chip(signs.height() * 4.2, std::round(signs.height() * 1.45));
    const auto signWidth = [&](const Term& term) {
        return signs.horizontalAdvance(term.sign) + 12;
    };
    const auto termWidth = [&](const Term& term) {
        return std::max(chip.width(), labels.horizontalAdvance(term.label));
    };
    const auto length = [&] {
        double total = 0;
        for (const Term& term : m_terms)
            total += signWidth(term) + termWidth(term);
        return total;
    };
    // Where it is too long the lane's name goes, then the labels, and then everything narrows.
    if (length() > m_room.width() && m_terms.size() > 1)
        m_terms[0].sign.clear();
    if (length() > m_room.width()) {
        for (Term& term : m_terms)
            term.label.clear();
    }
    const double squeeze = std::min(1.0, m_room.width() / length());
    double x = m_room.center().x() - length() * squeeze / 2;
    const double top =
        std::round(m_room.center().y() - (chip.height() + labels.height()) / 2) + 0.5;
    for (Term& term : m_terms) {
        term.signArea = {x, top, signWidth(term) * squeeze, chip.height()};
        x = term.signArea.right() + termWidth(term) * squeeze;
        const double width = std::round(chip.width() * squeeze);
        term.chip = {std::round((term.signArea.right() + x - width) / 2) + 0.5, top, width,
                     chip.height()};
    }
}

QRectF FlowStrip::chipAt(size_t term, double progress) const
{
    const Term& moving = m_terms[term];
    if (term + 1 < m_terms.size())
        return m_computes
                   ? rectBetween(moving.home, moving.chip, easedPart(progress, 0, OperandsDown))
                   : moving.chip;
    const QRectF seed(moving.chip.center(), QSizeF());
    return rectBetween(seed, moving.chip,
                       m_computes ? easedPart(progress, OperandsDown, ResultLeaves)
                                  : easedPart(progress, 0.7, 0.9));
}

void FlowStrip::paint(QPainter& painter, double progress) const
{
    const theme::Colors& colors = theme::colors();
    painter.setFont(stripFont(m_room));
    painter.setPen(colors.muted);
    painter.drawText(m_room, Qt::AlignCenter | Qt::TextWordWrap, m_words);
    for (const Term& term : m_terms) {
        painter.setPen(&term == m_terms.data() && m_terms.size() > 1 ? colors.selected
                                                                     : colors.text);
        painter.drawText(term.signArea, Qt::AlignCenter | Qt::TextDontClip, term.sign);
        paintChip(painter, term.chip, {{colors.well}, {}}, colors.control);
    }
    for (size_t i = 0; i < m_terms.size(); ++i) {
        if (const QRectF chip = chipAt(i, progress); !chip.isEmpty())
            paintChip(painter, chip, m_terms[i].look,
                      i + 1 == m_terms.size() || chip != m_terms[i].chip ? colors.selected
                                                                         : colors.hatch,
                      1.2);
    }
    painter.setFont(theme::smallFont());
    painter.setPen(colors.muted);
    for (const Term& term : m_terms)
        painter.drawText(term.chip.translated(0, term.chip.height() + 2),
                         Qt::AlignHCenter | Qt::AlignTop | Qt::TextDontClip, term.label);
    if (m_computes && !m_terms.empty() && progress > ResultLeaves && progress < 1) {
        const Term& result = m_terms.back();
        paintChip(painter,
                  rectBetween(result.chip, result.home, easedPart(progress, ResultLeaves, 0.97)),
                  result.look, colors.selected, 1.5);
    }
}

} // namespace convscope
